"""The store: immutable Parquet objects, and the one manifest that says which are current."""
