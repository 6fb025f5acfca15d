"""warehouse.duckdb: its tables, how it is built from the store, and how commands read it."""
