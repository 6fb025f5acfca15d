"""A URL or a glob that is given in place of a file, where there is no evaluation folder."""

import os
import re
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from fourcounts.base import globs
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.ingest import fetching, readers
from fourcounts.ingest.discovery import Source, files_in, part_of
from fourcounts.ingest.settings import Location, SourceSettings
from fourcounts.store.manifest import Kind


@dataclass(frozen=True)
class File:
    part: str  # the batch or the shard; empty where the file is all of its source
    path: Path
    shown: str


@dataclass(frozen=True)
class Gathered:
    """The files behind it. Like a folder, it is one reference version or one model."""

    location: Location = field(compare=False)
    text: str
    files: tuple[File, ...] = field(compare=False)

    def __str__(self) -> str:
        return self.location.shown

    def is_dir(self) -> bool:
        return bool(self.files[0].part)

    def resolve(self) -> "Gathered":
        return self


Given = Path | Gathered


def gather(text: str | os.PathLike[str], stack: ExitStack) -> Given:
    """A plain path stays one. What is downloaded lasts as long as the stack."""
    if not isinstance(text, str) or not text.strip() or os.path.lexists(text):
        return Path(text)
    location = Location(path=text)
    if location.is_remote:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="fourcounts-")))
        files = [
            File(item.name and part_of(item.name), folder / item.file, location.show(item.name))
            for item in fetching.download(location, folder)
        ]
    elif (matched := Project(Path.cwd()).matches(text)) is None:
        return Path(text)
    else:
        files = [File(part_of(name), path, globs.split(text)[0] + name) for name, path in matched]
    if not files:
        raise InputError(f"{text}: no file matches. Correct the pattern.")
    if len({file.part for file in files}) < len(files):
        raise InputError(f"{location.shown}: two of its files differ only by suffix. Keep one.")
    return Gathered(location, text, tuple(files))


def files_of(given: Given) -> list[File]:
    if isinstance(given, Gathered):
        return list(given.files)
    found = files_in(given) if given.is_dir() else [("", given)]
    return [File(part, path, str(path)) for part, path in found]


def named_path(given: Given) -> Path:
    """A path whose last steps name it: for a glob, the folder before its first wildcard."""
    if isinstance(given, Path):
        return given.resolve()
    if not given.location.is_remote:
        return Path(globs.split(given.text)[0]).resolve()
    path = re.sub(r"^\S*?://([^/]*@)?|[${}]", "", str(given))
    return Path(globs.split(path)[0] if given.is_dir() else path.partition("?")[0])


def name_of(given: Given) -> str:
    """The model's or the reference version's."""
    if given.is_dir():
        return named_path(given).name
    path = given if isinstance(given, Path) else named_path(given)
    return readers.name_of(path) or path.stem


def sources_in(
    references: tuple[str, Given], predictions: Mapping[str, Given], settings: SourceSettings
) -> list[Source]:
    """Each file of a reference version and of some models, for scoring in memory."""
    answers = {_identity(references[1], file) for file in files_of(references[1])}
    found = sources_of("references", *references, settings)
    for name, given in predictions.items():
        own = zip(files_of(given), sources_of("predictions", name, given, settings), strict=True)
        found += [replace(s, holds_references=_identity(given, f) in answers) for f, s in own]
    return found


def sources_of(kind: Kind, name: str, given: Given, settings: SourceSettings) -> list[Source]:
    return [Source(kind, name, f.part or name, f.path, f.shown, settings) for f in files_of(given)]


def _identity(given: Given, file: File) -> object:
    if isinstance(given, Gathered) and given.location.is_remote:
        return file.shown
    found = file.path.stat()
    return found.st_dev, found.st_ino
