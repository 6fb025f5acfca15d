"""The HTML report: one file, made from the warehouse alone."""
