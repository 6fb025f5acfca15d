"""Comparisons, rankings and gates: which model to ship."""
