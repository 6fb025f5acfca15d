"""Finds the input files of an evaluation folder. It calls nobody: see `fetching` for that."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from fourcounts.base import globs
from fourcounts.base.files import is_settling
from fourcounts.base.project import Project
from fourcounts.base.text import listing, printable
from fourcounts.expectations.custom import OwnSuite, read_suites
from fourcounts.ingest import copies, readers
from fourcounts.ingest.settings import Location, SourceSettings, read_settings
from fourcounts.rubric.draws import read_draws
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import SHEET, Kind

SHEET_SUFFIXES = (".xlsx", ".csv")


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
    address: str | None = None  # tells remote objects and queries apart; `origin` is a copy
    is_unreachable: bool = False  # it then stands for all of a remote source

    @property
    def news(self) -> str:
        """What to call it among the things that no run has seen."""
        return self.shown + " (not read)" * self.is_unreachable

    @property
    def path(self) -> Path | None:
        return self.origin if isinstance(self.origin, Path) else None

    @property
    def entry(self) -> str:
        """Changes when sources.yaml points its name at another place or query."""
        entry = self.settings.entries(self.kind).get(self.name) or Location()
        return fingerprint(entry.shown, entry.query, entry.batch)

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.name}/{self.part}"


def shown_file(name: str, path: str) -> str:
    """A file's path, with the model or version that it is read for unless the path says so."""
    return path if f"/{name}" in f"/{path}" else f"{path} ({name})"


def discover(project: Project, settle_seconds: float = 0) -> list[Source]:
    settings = read_settings(project)
    references = list(_sources(project, "references", settings))
    answer_files = {_identity(source) for source in references}
    for entry in settings.references.values():  # whether or not they can be reached now
        answer_files |= {_address(entry, item.name) for item in _index(project, entry).items}
    by_key = defaultdict(list)
    references += _sheets(project, answer_files, {source.name for source in references})
    for source in (*references, *_sources(project, "annotations", settings)):
        by_key[source.key].append(source)
    for source in _sources(project, "predictions", settings):
        holds_references = not source.is_unreachable and _identity(source) in answer_files
        by_key[source.key].append(replace(source, holds_references=holds_references))
    suites = read_suites(project.suites)
    return [
        replace(
            source,
            suites=suites,
            is_settling=bool(
                source.path and not source.address and is_settling(source.path, settle_seconds)
            ),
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
    """A sheet has the columns that it was written with, whatever sources.yaml says.

    One that was saved again beside itself, in the other format, counts too.
    """
    own = sheet_paths(project)
    twins = [
        (name, part + suffix, twin)
        for name, part, shown in own
        for suffix in SHEET_SUFFIXES
        if (twin := PurePosixPath(shown).with_suffix(suffix).as_posix()) not in {s for *_, s in own}
    ]
    return [
        Source("references", name, part, path, printable(shown), SourceSettings())
        for name, part, shown in own + twins
        if name in versions
        and (path := project.resolve(shown)).is_file()
        and os.path.realpath(path) not in taken
    ]


def _identity(source: Source) -> str:
    """The same for every way to reach a file, links included."""
    return source.address or os.path.realpath(str(source.origin))


def _only(rivals: list[Source]) -> Source:
    if len(rivals) == 1:
        return rivals[0]
    files = listing(source.shown for source in rivals)
    return replace(rivals[0], problem=f"{files}: these files have the same name. Keep one.")


def _sources(project: Project, kind: Kind, settings: SourceSettings) -> Iterator[Source]:
    placed: dict[str, Path] = {}
    files: list[tuple[str, str, Path]] = []
    for name, entry in settings.entries(kind).items():
        if entry.is_remote:
            yield from _copied(project, kind, name, settings)
        elif matched := project.matches(entry.path or ""):
            files += [(name, part_of(relative), path) for relative, path in matched]
        elif entry.path:
            placed[name] = project.resolve(entry.path)
    taken = {path for _, _, path in files}
    found = [(_name(path), path) for path in _visible(project.root / kind)]
    unplaced = [(name, path) for name, path in found if path not in placed.values()]
    for name, top in (*placed.items(), *unplaced):
        own = files_in(top) if top.is_dir() else [(name, top)]
        files += [(name, part, path) for part, path in own if name in placed or path not in taken]
    for name, part, path in files:
        shown = printable(Path(os.path.relpath(path, project.root)).as_posix())
        problem = None
        if not path.is_file():
            problem = f"{shown}: there is no such file. Correct its path, or remove the entry."
        yield Source(kind, name, part, path, shown, settings, problem=problem)


def _copied(project: Project, kind: Kind, name: str, settings: SourceSettings) -> Iterator[Source]:
    entry = settings.entries(kind)[name]
    folder, index = copies.folder_of(project, entry), _index(project, entry)
    whole = Source(kind, name, "", None, printable(entry.shown), settings)
    if entry.database:
        whole = replace(whole, shown=printable(f"{kind}/{name} in {entry.shown}"))
    if index.problem:
        yield replace(whole, problem=f"{whole.shown}: {index.problem}", is_unreachable=True)
        return
    for item in index.items:
        if not item.name:
            part, shown = name, whole.shown
        elif entry.database:
            part = printable(item.name)
            shown = printable(f"{kind}/{name}/{part} in {entry.shown}")
        else:
            part, shown = part_of(item.name), entry.show(item.name)
        address = _address(entry, item.name)
        yield replace(whole, part=part, origin=folder / item.file, shown=shown, address=address)


def _index(project: Project, entry: Location) -> copies.Index:
    return copies.read(copies.folder_of(project, entry)) if entry.is_remote else copies.Index()


def _address(entry: Location, name: str) -> str:
    """The same for every entry that reaches an object, or asks a query."""
    if entry.database:
        return fingerprint(entry.database, entry.query)
    return fingerprint(f"{entry.top}/{name}" if name else entry.path)


def files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each batch or shard, with its name."""
    for path in _visible(folder):
        if path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):  # no loops
            yield from ((f"{_name(path)}/{part}", file) for part, file in files_in(path))
        else:
            yield _name(path), path


def _visible(folder: Path) -> list[Path]:
    found = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in found if not globs.is_ignored(path.name)]


def part_of(relative: str) -> str:
    """The name of a batch or a shard, from its file's path within a source."""
    folders, slash, name = relative.rpartition("/")
    return printable(folders + slash + (readers.name_of(Path(name)) or Path(name).stem))


def _name(path: Path) -> str:
    return printable(path.name if path.is_dir() else readers.name_of(path) or path.stem)
