"""Opens a warehouse that may have moved, been damaged or been written to."""

import os

import duckdb

from fourcounts.base.database import Connection, connect
from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.files import signature
from fourcounts.base.project import Project
from fourcounts.build.changing import changing
from fourcounts.build.declared.outputs import holdings_of
from fourcounts.build.stage import Build
from fourcounts.build.stages import STAGES
from fourcounts.sql import identifier
from fourcounts.store.fingerprints import code
from fourcounts.store.manifest import Manifest
from fourcounts.store.objects import Objects
from fourcounts.store.store import Store, read_manifest
from fourcounts.warehouse import catalog, publish
from fourcounts.warehouse.attaching import attach
from fourcounts.warehouse.build import Warehouse


def open_checked(project: Project) -> Connection:
    """Rebuilds the file first if it is gone, damaged, or from another folder or release."""
    try:
        manifest = read_manifest(project)
    except StoreError:
        return _without_store(project)
    try:
        con = attach(project)
        origin = con.execute("FROM internal.store").fetchall()
    except (duckdb.Error, OSError):
        return _rebuilt(project, manifest)
    if origin != [(str(project.store), code())]:
        con.close()
        return _rebuilt(project, manifest)
    if _was_written_to(project, manifest) and not publish.is_behind(manifest, project):
        con.close()
        return _in_memory(project, manifest)
    Objects(con, project.store / "objects", durable=False).require(manifest.published.objects)
    return con


def _without_store(project: Project) -> Connection:
    """The result tables need no store, and the file may have been copied alone."""
    try:
        return _with_every_column(attach(project))
    except (duckdb.Error, OSError) as error:
        if project.store.exists():
            read_manifest(project)  # raises what is wrong with the store
        raise InputError(f"{project.warehouse} cannot be opened: {error}") from None


def _with_every_column(con: Connection) -> Connection:
    """An earlier release's file cannot be rebuilt without its store. What it lacks is NULL."""
    found = "SELECT table_name, list(column_name) FROM duckdb_columns WHERE schema_name = 'main'"
    has = dict(con.execute(f"{found} GROUP BY table_name").fetchall())
    for table in catalog.tables().values():
        lacking = [c for c in table.columns if c.name not in has.get(table.name, ())]
        if lacking and not table.is_view:
            added = ", ".join(f"NULL::{c.type} AS {identifier(c.name)}" for c in lacking)
            rows = f", * FROM warehouse.main.{table.name}" if table.name in has else " LIMIT 0"
            con.execute(f"CREATE TEMP VIEW {table.name} AS SELECT {added}{rows}")
    return con


def _rebuilt(project: Project, manifest: Manifest) -> Connection:
    if not manifest.history and not manifest.published.signature:
        raise InputError(f"Nothing has been run in {project.root} yet. Run `fourcounts run`.")
    if not all(os.access(folder, os.W_OK) for folder in (project.store, project.store.parent)):
        return _in_memory(project, manifest)
    with changing(project) as store:
        store.manifest.published.fingerprint = ""
    return attach(project)


def _was_written_to(project: Project, manifest: Manifest) -> bool:
    """By size and time of writing alone, which a change of owner or permissions leaves."""
    then, now = manifest.published.signature or "", signature(project.warehouse) or ""
    return then.split(":")[:2] != now.split(":")[:2]


def _in_memory(project: Project, manifest: Manifest) -> Connection:
    con = connect()
    store = Store(manifest, con, Objects(con, project.store / "objects", durable=False))
    holdings = holdings_of(Build(STAGES, manifest, project))
    Warehouse(store, holdings, str(project.store)).make_all_with_comments()
    return con
