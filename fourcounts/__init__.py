"""Scorecards for classifiers and LLM judges."""
