"""Checks what was read, and accepts it for scoring if it passes."""
