"""Opens the published warehouse for reading, without ever blocking a run."""

import shutil
import tempfile
from pathlib import Path

import duckdb

from fourcounts.database import Connection, connect
from fourcounts.errors import InputError
from fourcounts.project import Project
from fourcounts.sql import literal


def open_warehouse(project: Project) -> Connection:
    """Rebuilds the file from the store first if it is gone, damaged, or from another folder."""
    has_store = (project.store / "manifest.json").exists()
    if not has_store and not project.warehouse.exists():
        raise InputError(f"Nothing has been run in {project.root} yet. Run `fourcounts run`.")
    try:
        con = _attach(project.warehouse)
        location = con.execute("SELECT location FROM internal.store").fetchall()
        if location == [(str(project.store),)] or not has_store:
            return con
        con.close()
    except (duckdb.Error, OSError) as error:
        if not has_store:
            raise InputError(f"{project.warehouse} cannot be opened: {error}") from None

    from fourcounts.store.store import writing
    from fourcounts.warehouse.publish import publish

    with writing(project) as store:
        publish(store, project)
    return _attach(project.warehouse)


def _attach(path: Path) -> Connection:
    # Attached to a new connection, since one opened on the path could show a file since replaced.
    con = connect()
    try:
        con.execute(f"ATTACH {literal(str(path))} AS warehouse (TYPE duckdb, READ_ONLY)")
    except duckdb.IOException:
        # A client that opened the file for writing locks out all others, but not a copy.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            copy = shutil.copyfile(path, Path(folder) / path.name)
            con.execute(f"ATTACH {literal(str(copy))} AS warehouse (TYPE duckdb, READ_ONLY)")
    con.execute("USE warehouse")
    return con
