"""The rubric: what counts, what mistakes cost, and the lock that freezes both."""
