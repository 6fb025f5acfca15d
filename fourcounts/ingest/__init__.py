"""From the user's files to checked rows in the store."""
