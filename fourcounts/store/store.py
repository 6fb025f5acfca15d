"""Opens the store: a manifest, its objects, and a connection to compute in."""

import contextlib
import errno
import functools
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
from pydantic import ValidationError

from fourcounts.base.database import Connection, connect
from fourcounts.base.errors import StoreError
from fourcounts.base.files import TEMPORARY, replacing, sync_folder
from fourcounts.base.graph import Graph
from fourcounts.base.project import Project
from fourcounts.rubric.model import Rubric
from fourcounts.store import faults
from fourcounts.store.manifest import FORMAT, Kind, Manifest, Part
from fourcounts.store.objects import Objects

Progress = Callable[[str], None]
WAITING = "Waiting for another run to finish"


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
        self.graph = Graph(self.con)
        self.run("statements/macros")

    @property
    def rubric(self) -> Rubric:
        return self.manifest.in_force.rubric

    def run(self, name: str, /, **context: Any) -> Connection:
        """Executes `sql/<name>.sql`, once all that it reads is made."""
        return self.graph.query(name, **context)

    def supply(self, name: str, parts: Iterable[Part], kind: Kind) -> None:
        """Makes the stored rows of at least one part a source for SQL."""
        self.graph.provide(name, self.objects.scan((part.object for part in parts), kind))

    def commit(self) -> None:
        if not self.path:
            return
        folder = self.path.parent
        if not os.access(folder, os.W_OK):
            raise PermissionError(errno.EACCES, "The folder is read-only")
        self.objects.sync()
        _write(self.path, self.manifest.model_dump_json(exclude_defaults=True).encode())


def in_memory() -> Store:
    con = connect()
    return Store(Manifest(format=FORMAT), con, Objects(con, None, durable=False))


@contextlib.contextmanager
def writing(project: Project, progress: Progress = quiet) -> Iterator[Store]:
    """The store, for one writer at a time. Changes last once they are committed."""
    with locked(project, progress), connect(spill=project.spill) as con:
        objects = Objects(con, project.store / "objects", durable=True)
        yield Store(read_manifest(project), con, objects, progress, project.manifest)


@contextlib.contextmanager
def locked(project: Project, progress: Progress = quiet) -> Iterator[None]:
    """Waits for other writers. A thread that holds the lock may take it again.

    A read-only store is not locked: it can be computed from, and refuses every commit.
    """
    with faults.explained(project):
        if project.store.is_dir() and not os.access(project.store, os.W_OK):
            yield
            return
        (project.store / "objects").mkdir(parents=True, exist_ok=True)
        lock = _lock(project.store / "lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            progress(WAITING)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def is_locked(project: Project) -> bool:
    """Whether a writer is at work."""
    try:
        with filelock.FileLock(project.store / "lock", blocking=False):
            return False
    except filelock.Timeout:
        return True


def clear_leftovers(project: Project) -> None:
    """Deletes what a killed process was writing. The caller holds the lock."""
    shutil.rmtree(project.spill, ignore_errors=True)
    folders = (project.store / "objects", project.store, project.store.parent, project.dagster_home)
    for folder in folders:
        for leftover in folder.glob(f"{TEMPORARY}*"):
            with contextlib.suppress(OSError):
                leftover.unlink()


def back_up_manifest(project: Project) -> None:
    """Comes before objects are deleted, so that the copy never names one that is gone."""
    _write(_backup_path(project), project.manifest.read_bytes())


def read_manifest(project: Project) -> Manifest:
    path = project.manifest
    if not path.exists():
        if project.warehouse.exists() or any(project.store.glob("objects/*.parquet")):
            raise _unusable(project, "missing")
        return Manifest(format=FORMAT)
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise StoreError(
                f"{path} has format {data['format']}, and this fourcounts reads up to {FORMAT}. "
                "Upgrade fourcounts. Nothing was changed."
            )
        return Manifest.model_validate(data | {"format": FORMAT})
    except (json.JSONDecodeError, UnicodeDecodeError, ValidationError, KeyError, TypeError):
        raise _unusable(project, "damaged") from None


def _unusable(project: Project, state: str) -> StoreError:
    backup = _backup_path(project)
    advice = (
        f"Copy {backup.name}, which lies beside it and dates from the last publication, over it."
        if backup.exists()
        else "Restore warehouse/ from a backup, or move it aside to start again from the input "
        "files, without the history."
    )
    return StoreError(f"{project.manifest} is {state}. {advice} Nothing was changed.")


def _write(path: Path, data: bytes) -> None:
    if not path.exists() or path.read_bytes() != data:
        with replacing(path) as temporary:
            temporary.write_bytes(data)
        sync_folder(path.parent)


def _backup_path(project: Project) -> Path:
    return project.store / "manifest.backup.json"


@functools.cache
def _lock(path: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(path)
