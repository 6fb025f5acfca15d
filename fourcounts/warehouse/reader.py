"""Opens the published warehouse for reading, without ever blocking a run."""

import os
import shutil
import tempfile
from pathlib import Path

import duckdb

from fourcounts.database import Connection, connect
from fourcounts.errors import InputError, StoreError
from fourcounts.files import signature
from fourcounts.project import Project
from fourcounts.scoring import plan
from fourcounts.sql import literal
from fourcounts.store.manifest import Manifest
from fourcounts.store.objects import Objects
from fourcounts.store.store import Store, read_manifest, writing
from fourcounts.warehouse import publish
from fourcounts.warehouse.build import build


def open_warehouse(project: Project) -> Connection:
    """Rebuilds the file from the store first if it is gone, damaged, or from another folder."""
    try:
        manifest = read_manifest(project)
    except StoreError:
        return _without_store(project)
    try:
        con = _attach(project)
        location = con.execute("SELECT location FROM internal.store").fetchall()
    except (duckdb.Error, OSError):
        return _rebuilt(project, manifest)
    if location != [(str(project.store),)]:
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
        return _attach(project)
    except (duckdb.Error, OSError) as error:
        if project.store.exists():
            read_manifest(project)  # raises what is wrong with the store
        raise InputError(f"{project.warehouse} cannot be opened: {error}") from None


def _rebuilt(project: Project, manifest: Manifest) -> Connection:
    if not manifest.history and not manifest.published.signature:
        raise InputError(f"Nothing has been run in {project.root} yet. Run `fourcounts run`.")
    if not all(os.access(folder, os.W_OK) for folder in (project.store, project.store.parent)):
        return _in_memory(project, manifest)
    with writing(project) as store:
        publish.publish(store, project)
    return _attach(project)


def _was_written_to(project: Project, manifest: Manifest) -> bool:
    """By size and time of writing alone, which a change of owner or permissions leaves."""
    then, now = manifest.published.signature or "", signature(project.warehouse) or ""
    return then.split(":")[:2] != now.split(":")[:2]


def _in_memory(project: Project, manifest: Manifest) -> Connection:
    con = connect()
    store = Store(manifest, con, Objects(con, project.store / "objects", durable=False))
    con.execute("ATTACH ':memory:' AS warehouse")
    build(store, plan.current_inputs(manifest), str(project.store))
    return con


def _attach(project: Project) -> Connection:
    # Attached to a new connection, since one opened on the path could show a file since replaced.
    con, path = connect(), project.warehouse
    # A client that writes locks out all others, and its log may be another file's.
    if publish.write_ahead_log(project).exists() or not _attaches(con, path):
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
