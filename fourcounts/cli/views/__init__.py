"""Prints results and messages."""
