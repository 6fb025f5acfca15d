"""Opens the store: a manifest, its objects, and a connection to compute in."""

import contextlib
import functools
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import filelock
from pydantic import ValidationError

from fourcounts import sql
from fourcounts.database import Connection, connect
from fourcounts.errors import StoreError
from fourcounts.files import replacing
from fourcounts.project import Project
from fourcounts.rubric.model import Rubric
from fourcounts.store.manifest import FORMAT, Manifest
from fourcounts.store.objects import Objects

Progress = Callable[[str], None]


def quiet(_: str) -> None:
    """Progress that nobody watches."""


@dataclass
class Store:
    manifest: Manifest
    con: Connection
    objects: Objects
    progress: Progress = quiet
    path: Path | None = None  # of the manifest; without one, nothing outlives the process

    def __post_init__(self) -> None:
        self.run("macros")

    @property
    def rubric(self) -> Rubric:
        return self.manifest.in_force.rubric

    def run(self, name: str, /, **context: Any) -> Connection:
        """Executes `sql/<name>.sql`."""
        return self.con.execute(sql.render(name, **context))

    def commit(self) -> None:
        if not self.path:
            return
        data = self.manifest.model_dump_json(exclude_defaults=True).encode()
        if not self.path.exists() or self.path.read_bytes() != data:
            with replacing(self.path) as temporary:
                temporary.write_bytes(data)


def in_memory() -> Store:
    con = connect()
    return Store(Manifest(format=FORMAT), con, Objects(con, None, durable=False))


@contextlib.contextmanager
def writing(project: Project, progress: Progress = quiet) -> Iterator[Store]:
    """The store, for one writer at a time. Changes last once they are committed."""
    with locked(project, progress), connect(spill=project.store / "spill") as con:
        objects = Objects(con, project.store / "objects", durable=True)
        yield Store(read_manifest(project), con, objects, progress, _manifest_path(project))


@contextlib.contextmanager
def locked(project: Project, progress: Progress = quiet) -> Iterator[None]:
    """Waits for other writers. A thread that holds the lock may take it again."""
    try:
        (project.store / "objects").mkdir(parents=True, exist_ok=True)
        lock = _lock(project.store / "lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            progress("Waiting for another run to finish")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except (OSError, duckdb.IOException) as error:
        raise StoreError(
            f"Cannot use {project.store.parent}: {error}. Check the disk's free space and the "
            "folder's permissions, then run again. What was published before is unchanged."
        ) from error
    except duckdb.OutOfMemoryException as error:
        raise StoreError(
            "There is not enough memory. Close other programs, or score fewer models at once with "
            "--model, then run again. What was published before is unchanged."
        ) from error


def read_manifest(project: Project) -> Manifest:
    path = _manifest_path(project)
    if not path.exists():
        if project.warehouse.exists():
            raise StoreError(
                f"{path} is missing, and publishing without it would erase the history in "
                f"{project.warehouse.name}. Restore warehouse/ from a backup, or move it aside to "
                "start again from the input files. Nothing was changed."
            )
        return Manifest(format=FORMAT)
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise StoreError(
                f"{path} has format {data['format']}, and this fourcounts reads up to {FORMAT}. "
                "Upgrade fourcounts. Nothing was changed."
            )
        return Manifest.model_validate(data)
    except (json.JSONDecodeError, UnicodeDecodeError, ValidationError, KeyError, TypeError):
        raise StoreError(
            f"{path} is damaged. Restore warehouse/ from a backup, or move it aside to start "
            "again from the input files, without the history. Nothing was changed."
        ) from None


def _manifest_path(project: Project) -> Path:
    return project.store / "manifest.json"


@functools.cache
def _lock(path: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(path)
