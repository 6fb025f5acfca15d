"""Dagster assets and their checks: a module for each stage."""
