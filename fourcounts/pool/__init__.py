"""Few labels: which items to label, and what the labels say of the whole pool."""
