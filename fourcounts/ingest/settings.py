"""The keys of sources.yaml: where files are, and how to read them."""

import difflib
import fnmatch
import re
from collections.abc import Collection, Iterator
from typing import Any, Literal

from pydantic import Field

from fourcounts.base.settings_file import Location, Problem, Section, Text
from fourcounts.base.text import column_key, fold
from fourcounts.ingest.readers.options import ReaderOptions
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


class Reading(ReaderOptions):
    path: Text | None = None
    """A file, or a folder of batches or shards, relative to the evaluation folder."""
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

    def entries(self, kind: Kind) -> dict[str, Reading]:
        return dict(getattr(self, kind))

    def reading(self, kind: Kind, *names: str) -> PredictionReading:
        """All that applies to the names: globs in file order, then exact keys. Later ones win."""
        entries = self.entries(kind)
        globs = [
            entry
            for key, entry in entries.items()
            if not entry.path and any(matches(key, name) for name in names)
        ]
        merged: dict[str, Any] = {}
        for entry in (*globs, *(entries[name] for name in names if name in entries)):
            for key, value in entry.model_dump(exclude_unset=True, exclude={"path"}).items():
                merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
        return PredictionReading.model_validate(merged)

    def unused(self, kind: Kind, names: Collection[str]) -> list[str]:
        return [key for key in self.entries(kind) if not any(matches(key, name) for name in names)]

    def problems(self) -> Iterator[Problem]:
        for kind in KINDS:
            for name, entry in self.entries(kind).items():
                if entry.path and "*" in name:
                    yield (kind, name), "a glob cannot have a `path`. Give the entry one name."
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


def _extraction_problems(at: Location, extraction: Extraction) -> Iterator[Problem]:
    if not extraction.json_field and not extraction.pattern:
        yield at, "give `json`, `pattern` or both."
    try:
        re.compile(extraction.pattern or "")
    except re.error as error:
        yield (*at, "pattern"), f"not a regular expression ({error}). Put it in single quotes."


def _column_problems(at: Location, entry: Reading, roles: tuple[str, ...]) -> Iterator[Problem]:
    seen = set()
    for name in entry.columns:
        key = column_key(name)
        alike = [role for role in roles if abs(len(role) - len(key)) <= 1]
        if key in seen:
            yield (*at, name), "this column is named twice (case and spacing aside). Keep one."
        elif key not in roles and (near := difflib.get_close_matches(key, alike, 1, 0.8)):
            yield (*at, name), f"did you mean `{near[0]}`? If not, choose a name less like it."
        seen.add(key)
