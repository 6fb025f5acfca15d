"""What a user can ask for. The commands and the Python interface both call these."""
