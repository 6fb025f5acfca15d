"""Dagster definitions, and the runner that drives the assets in process."""
