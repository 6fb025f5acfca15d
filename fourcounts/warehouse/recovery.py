"""Opens a warehouse that may have moved, been damaged or been written to."""

import os

import duckdb

from fourcounts.base.database import Connection, connect
from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.files import signature
from fourcounts.base.project import Project
from fourcounts.scoring import plan
from fourcounts.store.manifest import Manifest
from fourcounts.store.objects import Objects
from fourcounts.store.store import Store, read_manifest, writing
from fourcounts.warehouse import publish
from fourcounts.warehouse.attaching import attach
from fourcounts.warehouse.build import build


def open_checked(project: Project) -> Connection:
    """Rebuilds the file from the store first if it is gone, damaged, or from another folder."""
    try:
        manifest = read_manifest(project)
    except StoreError:
        return _without_store(project)
    try:
        con = attach(project)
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
        return attach(project)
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
    return attach(project)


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
