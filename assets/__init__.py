"""The stages as Dagster's assets and checks."""
