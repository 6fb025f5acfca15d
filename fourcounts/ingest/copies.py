"""The store's copies of remote sources, and what was last seen of each source.

Commands that only read look here, and so need neither a network nor credentials.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from fourcounts.base.files import replacing, sha256_of, signature
from fourcounts.base.project import Project
from fourcounts.ingest.settings import Location, read_settings
from fourcounts.remote.calls import Call

_INDEX = "index.json"


class Item(BaseModel):
    """One object, or one batch of a query's rows."""

    name: str  # within its source; empty where it is all of it
    version: str  # changes with its content
    file: str  # the copy, named by its version
    sha256: str | None = None
    signature: str | None = None


Lister = Callable[[Project, Location, Path | None, Call], list[Item]]
"""All that a source holds now, or else a fault. Given a folder, it adds the copies that lack."""


class Index(BaseModel):
    items: list[Item] = []  # as they were last seen, even if there is a problem now
    problem: str | None = None


def folder_of(project: Project, location: Location) -> Path:
    return project.copies / location.key


def read(folder: Path) -> Index:
    try:
        return Index.model_validate_json((folder / _INDEX).read_bytes())
    except (FileNotFoundError, ValidationError):
        return Index(problem="it has not been read yet. Run `fourcounts run`.")


def sound(folder: Path) -> Index:
    """The index, after deleting each copy that is no longer what was downloaded."""
    index = read(folder)
    for item in index.items:
        path = folder / item.file
        if signature(path) != item.signature and sha256_of(path) != item.sha256:
            path.unlink(missing_ok=True)
    return index


def indexed(folder: Path, items: list[Item], before: Index) -> Index:
    known = {(item.file, item.signature): item.sha256 for item in before.items}
    for item in items:
        item.signature = signature(folder / item.file)
        item.sha256 = known.get((item.file, item.signature)) or sha256_of(folder / item.file)
    return Index(items=items)


def save(folder: Path, index: Index) -> None:
    """After a fault, what was downloaded stays for the next try."""
    path, text = folder / _INDEX, index.model_dump_json().encode()
    if not path.exists() or path.read_bytes() != text:
        with replacing(path) as temporary:
            temporary.write_bytes(text)
    if not index.problem:
        for unused in {*folder.iterdir()} - {path, *(folder / item.file for item in index.items)}:
            unused.unlink(missing_ok=True)


def prune(project: Project) -> None:
    """Deletes the copies of sources that sources.yaml no longer has."""
    if project.copies.exists():
        kept = {folder_of(project, location) for location in read_settings(project).remote()}
        for folder in {*project.copies.iterdir()} - kept:
            shutil.rmtree(folder, ignore_errors=True)
