"""The keys of sources.yaml: where inputs are, how to read them, and where results go."""

import difflib
import fnmatch
import re
from collections.abc import Collection, Iterator
from typing import Any, Literal

from pydantic import Field

from fourcounts.base import globs, settings_file
from fourcounts.base.project import Project
from fourcounts.base.settings_file import Problem, Section, Text, Words
from fourcounts.base.text import column_key, fold, printable
from fourcounts.ingest.readers.options import ReaderOptions
from fourcounts.remote import secrets
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import KINDS, Kind

# Columns with a meaning of their own. A slip in one of these names would go unnoticed.
ROLES = {
    "references": ("item_id", "label", "split", "unanswerable"),
    "annotations": ("item_id", "label", "split", "unanswerable"),
    "predictions": ("item_id", "label", "score", "confidence", "model", "trial"),
}


def matches(key: str, name: str) -> bool:
    """Only * and ? are wildcards, so that `m[1]` is a name."""
    return fnmatch.fnmatchcase(name, key.replace("[", "[[]"))


class FixedThreshold(Section):
    fixed: float


class Extraction(Section):
    json_field: Text | None = Field(default=None, alias="json")
    """The field of a JSON reply that holds the label, as in verdict.label."""
    pattern: str | None = None
    """A regular expression. Its first group, or else all of it, is the label."""
    match: Literal["only", "first", "last"] = "only"
    """Which to take where a reply gives several different answers. `only` takes none."""


class Place(Section):
    """A path or a database. `${NAME}` in either stands for an environment variable."""

    path: Text | None = None
    """A file, a folder or a glob: a URL, or relative to the evaluation folder."""
    storage_options: dict[Text, Any] = Field(default={})
    """For fsspec's driver of that URL, as in {endpoint_url: ..., key: "${KEY}"}."""
    database: Text | None = None
    """A SQLAlchemy URL, as in "postgresql://user:${PASSWORD}@host/name"."""
    timeout: float | None = Field(default=None, gt=0, le=86_400)
    """Seconds to wait: by default 60 for a store's answer, and 300 for a database's."""

    @property
    def is_remote(self) -> bool:
        path = self.path or ""
        return bool(self.database or "://" in path or secrets.VARIABLE.search(path))

    @property
    def shown(self) -> str:
        return secrets.masked(self.database or self.path or "")

    @property
    def seconds(self) -> float:
        return self.timeout or (300 if self.database else 60)

    def problems(self) -> Iterator[Problem]:
        if self.path and self.database:
            yield ("database",), "give `path` or `database`, not both."
        if self.storage_options and not (self.path and self.is_remote):
            yield ("storage_options",), "these are for a `path` that is a URL. Remove them."


class Location(Place):
    query: Text | None = None
    """With `database`: one SELECT, which is run read-only."""
    batch: Text | None = None
    """The query's column that names each row's batch or shard, such as its day."""

    @property
    def key(self) -> str:
        """The same for entries that read the same thing. No variable is filled in for it."""
        return fingerprint(self.path, self.storage_options, self.database, self.query, self.batch)

    @property
    def top(self) -> str:
        """The path up to its first wildcard."""
        return globs.split(self.path or "")[0].rstrip("/")

    def show(self, name: str) -> str:
        """What to call one of its objects."""
        return printable(f"{secrets.masked(self.top)}/{name}" if name else self.shown)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if self.database and not self.query:
            yield ("database",), "add `query`, a SELECT of the rows to read."
        for key in ("query", "batch"):
            if getattr(self, key) and not self.database:
                yield (key,), "this needs `database`, a SQLAlchemy URL. Add it."


class Target(Place):
    schema_name: Text | None = Field(default=None, alias="schema")
    """With `database`: the schema to publish into. Default: fourcounts."""
    include: Words = Field(default=[])
    """Item-level tables to publish too, as in [outcomes, failures]."""

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if not (self.path or self.database):
            yield (), "give `database` or `path`."
        if self.schema_name and not self.database:
            yield ("schema",), "this needs `database`, a SQLAlchemy URL. Add it."


class Reading(ReaderOptions, Location):
    columns: dict[Text, Text] = Field(default={})
    """The file's own name for each column, as in {item_id: Filing}."""
    aliases: dict[Text, Text] = Field(default={})
    """Other spellings of labels, as in {SFH: single_family}."""
    one_hot: dict[Text, Text] = Field(default={})
    """In place of a column of labels, each label's column of yes and no, as in {cat: is_cat}."""
    splits: dict[Text, Literal["dev", "validation", "test"]] = Field(default={})
    """What the values of the references' split column mean, as in {train: dev, eval: test}."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, where a number such as 1,500 could be read in two ways."""


class PredictionReading(Reading):
    blank: Literal["abstained", "missing"] = "abstained"
    """What an empty answer means."""
    extract: Extraction | None = None
    """How to take the label from a longer reply."""
    threshold: FixedThreshold | None = None
    """This model's own threshold."""


class SourceSettings(Section):
    references: dict[Text, Reading] = Field(default={})
    """By version name, or a glob over names."""
    predictions: dict[Text, PredictionReading] = Field(default={})
    """By model name, or a glob over names."""

    annotations: dict[Text, Reading] = Field(default={})
    """By version name, or a glob over names."""

    publish: list[Target] = Field(default=[])
    """Where each run mirrors the result tables."""

    def remote(self) -> list[Location]:
        """Each source that is not a file of this machine, once."""
        entries = (entry for kind in KINDS for entry in self.entries(kind).values())
        return list({entry.key: entry for entry in entries if entry.is_remote}.values())

    def local_paths(self) -> list[str]:
        entries = (entry for kind in KINDS for entry in self.entries(kind).values())
        return [entry.path for entry in entries if entry.path and not entry.is_remote]

    def entries(self, kind: Kind) -> dict[str, Reading]:
        return dict(getattr(self, kind))

    def reading(self, kind: Kind, *names: str) -> PredictionReading:
        """All that applies to the names: globs in file order, then exact keys. Later ones win."""
        entries = self.entries(kind)
        globs = [
            entry
            for key, entry in entries.items()
            if not (entry.path or entry.database) and any(matches(key, name) for name in names)
        ]
        merged: dict[str, Any] = {}
        where = set(Location.model_fields)
        for entry in (*globs, *(entries[name] for name in names if name in entries)):
            for key, value in entry.model_dump(exclude_unset=True, exclude=where).items():
                merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
        return PredictionReading.model_validate(merged)

    def unused(self, kind: Kind, names: Collection[str]) -> list[str]:
        return [key for key in self.entries(kind) if not any(matches(key, name) for name in names)]

    def problems(self) -> Iterator[Problem]:
        for i, target in enumerate(self.publish):
            yield from ((("publish", i, *at), problem) for at, problem in target.problems())
        for kind in KINDS:
            for name, entry in self.entries(kind).items():
                if (entry.path or entry.database) and "*" in name:
                    key = "path" if entry.path else "database"
                    yield (kind, name), f"a glob cannot have a `{key}`. Give the entry one name."
                yield from (((kind, name, *at), problem) for at, problem in entry.problems())
                yield from _column_problems((kind, name, "columns"), entry, ROLES[kind])
                if isinstance(entry, PredictionReading) and entry.extract:
                    yield from _extraction_problems((kind, name, "extract"), entry.extract)
                targets: dict[str, str] = {}
                for alias, label in entry.aliases.items():
                    if targets.setdefault(fold(alias), fold(label)) != fold(label):
                        yield (
                            (kind, name, "aliases", alias),
                            "this alias has two meanings. Keep one.",
                        )


def read_settings(project: Project) -> SourceSettings:
    exists = project.sources.exists()
    return settings_file.load(SourceSettings, project.sources) if exists else SourceSettings()


def _extraction_problems(at: settings_file.Location, extraction: Extraction) -> Iterator[Problem]:
    if not extraction.json_field and not extraction.pattern:
        yield at, "give `json`, `pattern` or both."
    try:
        re.compile(extraction.pattern or "")
    except re.error as error:
        yield (*at, "pattern"), f"not a regular expression ({error}). Put it in single quotes."


def _column_problems(
    at: settings_file.Location, entry: Reading, roles: tuple[str, ...]
) -> Iterator[Problem]:
    seen = set()
    for name in entry.columns:
        key = column_key(name)
        alike = [role for role in roles if abs(len(role) - len(key)) <= 1]
        if key in seen:
            yield (*at, name), "this column is named twice (case and spacing aside). Keep one."
        elif key not in roles and (near := difflib.get_close_matches(key, alike, 1, 0.8)):
            yield (*at, name), f"did you mean `{near[0]}`? If not, choose a name less like it."
        seen.add(key)
