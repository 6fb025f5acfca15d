"""Finds the input files of an evaluation folder."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from fourcounts.base import settings_file
from fourcounts.base.files import is_settling
from fourcounts.base.project import Project
from fourcounts.base.text import listing, printable
from fourcounts.expectations.custom import OwnSuite, read_suites
from fourcounts.ingest import readers
from fourcounts.ingest.settings import SourceSettings
from fourcounts.rubric.draws import read_draws
from fourcounts.store.manifest import SHEET, Kind

# Editors' and downloads' leftovers, and notes. Any other file is read or refused, never skipped.
_IGNORED_STARTS = (".", "~$")
_IGNORED_ENDS = ("~", ".bak", ".crdownload", ".md", ".part", ".partial", ".swp", ".tmp", ".wal")
_IGNORED_NAMES = ("__macosx", "__pycache__", "_success", "desktop.ini", "readme.txt", "thumbs.db")


@dataclass(frozen=True)
class Source:
    """One file or data frame."""

    kind: Kind
    name: str  # of the reference version or the model
    part: str  # of the batch or the shard
    origin: object
    shown: str
    settings: SourceSettings
    holds_references: bool = False  # predictions that share a sheet with the answers
    problem: str | None = None
    is_settling: bool = False  # perhaps half written, and so left as it was last read
    suites: tuple[OwnSuite, ...] = ()  # all of the folder's, since a file may hold any model

    @property
    def path(self) -> Path | None:
        return self.origin if isinstance(self.origin, Path) else None

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.name}/{self.part}"


def shown_file(name: str, path: str) -> str:
    """A file's path, with the model or version that it is read for unless the path says so."""
    return path if f"/{name}" in f"/{path}" else f"{path} ({name})"


def read_settings(project: Project) -> SourceSettings:
    exists = project.sources.exists()
    return settings_file.load(SourceSettings, project.sources) if exists else SourceSettings()


def discover(project: Project, settle_seconds: float = 0) -> list[Source]:
    settings = read_settings(project)
    references = list(_sources(project, "references", settings))
    answer_files = {_identity(source.origin) for source in references}
    by_key = defaultdict(list)
    references += _sheets(project, answer_files, {source.name for source in references})
    for source in (*references, *_sources(project, "annotations", settings)):
        by_key[source.key].append(source)
    for source in _sources(project, "predictions", settings):
        holds_references = _identity(source.origin) in answer_files
        by_key[source.key].append(replace(source, holds_references=holds_references))
    suites = read_suites(project.suites)
    return [
        replace(
            source,
            suites=suites,
            is_settling=bool(source.path and is_settling(source.path, settle_seconds)),
        )
        for source in map(_only, by_key.values())
    ]


def sheet_paths(project: Project) -> list[tuple[str, str, str]]:
    """The reference version, the name among its batches and the path of each labeller's sheet."""
    return [
        (draw.reference, f"{SHEET}{draw.split}-{each.number}", each.sheet)
        for draw in read_draws(project.draws)
        for each in draw.rounds
        if each.sheet
    ]


def _sheets(project: Project, taken: set[str], versions: set[str]) -> list[Source]:
    """A sheet has the columns that it was written with, whatever sources.yaml says."""
    return [
        Source("references", name, part, path, printable(shown), SourceSettings())
        for name, part, shown in sheet_paths(project)
        if name in versions
        and (path := project.resolve(shown)).is_file()
        and _identity(path) not in taken
    ]


def _identity(path: object) -> str:
    """The same for every way to reach a file, links included."""
    return os.path.realpath(str(path))


def _only(rivals: list[Source]) -> Source:
    if len(rivals) == 1:
        return rivals[0]
    files = listing(source.shown for source in rivals)
    return replace(rivals[0], problem=f"{files}: these files have the same name. Keep one.")


def _sources(project: Project, kind: Kind, settings: SourceSettings) -> Iterator[Source]:
    placed = {
        name: project.resolve(entry.path)
        for name, entry in settings.entries(kind).items()
        if entry.path
    }
    found = [(_name(path), path) for path in _visible(project.root / kind)]
    unplaced = [(name, path) for name, path in found if path not in placed.values()]
    for name, top in (*placed.items(), *unplaced):
        for part, path in files_in(top) if top.is_dir() else [(name, top)]:
            shown = printable(Path(os.path.relpath(path, project.root)).as_posix())
            problem = None
            if not path.is_file():
                problem = f"{shown}: there is no such file. Correct its path, or remove the entry."
            yield Source(kind, name, part, path, shown, settings, problem=problem)


def files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each batch or shard, with its name."""
    for path in _visible(folder):
        if path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):  # no loops
            yield from ((f"{_name(path)}/{part}", file) for part, file in files_in(path))
        else:
            yield _name(path), path


def _visible(folder: Path) -> list[Path]:
    return [
        path
        for path in (sorted(folder.iterdir()) if folder.is_dir() else [])
        if not path.name.startswith(_IGNORED_STARTS)
        and not path.name.lower().endswith(_IGNORED_ENDS)
        and not (path.name.startswith("#") and path.name.endswith("#"))
        and path.name.lower() not in _IGNORED_NAMES
    ]


def _name(path: Path) -> str:
    return printable(path.name if path.is_dir() else readers.name_of(path) or path.stem)
