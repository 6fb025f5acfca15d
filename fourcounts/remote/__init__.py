"""Reaches object stores and databases. No secret leaves this package, and no call waits for ever.

fsspec, SQLAlchemy and the drivers are imported only when a call is made.
"""
