"""Synthetic data and drivers that the tests and the benchmarks share."""
