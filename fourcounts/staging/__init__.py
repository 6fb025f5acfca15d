"""Stored rows as the rubric sees them: the tables and views that checks and scores start from."""
