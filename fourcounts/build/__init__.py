"""The stages from files to scorecards, and all that is derived from their list."""
