"""Attaches the warehouse's file, without ever blocking a run."""

import shutil
import tempfile
from pathlib import Path

import duckdb

from fourcounts.base.database import Connection, connect
from fourcounts.base.project import Project
from fourcounts.sql import literal


def attach(project: Project) -> Connection:
    # Attached to a new connection, since one opened on the path could show a file since replaced.
    con, path = connect(), project.warehouse
    # A client that writes locks out all others, and its log may be another file's.
    if project.warehouse_log.exists() or not _attaches(con, path):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            con.execute(_attachment(shutil.copyfile(path, Path(folder) / path.name)))
    con.execute("USE warehouse")
    return con


def _attaches(con: Connection, path: Path) -> bool:
    try:
        con.execute(_attachment(path))
    except duckdb.Error:
        return False
    return True


def _attachment(path: Path) -> str:
    return f"ATTACH {literal(str(path))} AS warehouse (TYPE duckdb, READ_ONLY)"
