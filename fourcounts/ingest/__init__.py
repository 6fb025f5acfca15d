"""From the user's files to rows in the store."""
