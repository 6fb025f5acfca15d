"""Scores models against references. Python chooses what to run; `sql/scoring/` does the sums."""
