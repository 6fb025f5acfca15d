"""What the user said, what was found, and the question to ask where neither settles it."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from fourcounts.actions.drafting import words
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base.errors import InputError
from fourcounts.base.text import listing
from fourcounts.rubric.model import Rubric

if TYPE_CHECKING:
    import polars as pl

ROW = Column("(row)", "(row)")
NO_COLUMN = "(none)"
MOST_CHOICES = 30


@dataclass(frozen=True)
class Flags:
    """Each field is the command-line option of that name."""

    id: str | None = None
    reference: str | None = None
    predicted: tuple[str, ...] = ()
    prediction_id: tuple[str, ...] = ()
    split_column: str | None = None
    confidence: str | None = None
    score: str | None = None
    threshold: float | None = None
    weight: str | None = None
    unit: str | None = None
    slice: tuple[str, ...] = ()
    positive: str | None = None
    label: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    alias: tuple[str, ...] = ()  # each as ANSWER=LABEL
    extract: tuple[str, ...] = ()
    multi_label: bool = False
    single_label: bool = False
    separator: str | None = None
    none: tuple[str, ...] = ()
    blank: str | None = None
    ranked: tuple[str, ...] = ()
    buckets: tuple[str, ...] = ()
    ordered: bool = False
    sheet: str | None = None
    set: tuple[str, ...] = ()  # each as KEY=VALUE

    @property
    def columns(self) -> list[str]:
        single = (self.id, self.reference, self.split_column, self.confidence, self.score)
        several = (*self.predicted, *self.prediction_id, *self.slice, *self.ranked)
        return [name for name in (*single, self.weight, self.unit, *several) if name]

    @property
    def asks_for_sets(self) -> bool:
        return bool(self.multi_label or self.separator or self.none or self.blank)

    def answered(self, choice: "Choice") -> "Flags":
        changes: dict[str, Any] = {}
        for key, values in choice.options.items():
            before = getattr(self, key)
            is_list = isinstance(before, tuple)
            changes[key] = tuple(dict.fromkeys((*before, *values))) if is_list else values[0]
        return replace(self, **changes)


def option(key: str, *values: object) -> str:
    """An option as it is typed in a shell, once for each value."""
    flag = f"--{key.replace('_', '-')}"
    if values and values[0] is True:
        return flag
    texts = map(str, values)
    return " ".join(f"{flag}{'=' if t.startswith('-') else ' '}{shlex.quote(t)}" for t in texts)


@dataclass(frozen=True)
class Choice:
    text: str
    options: Mapping[str, tuple[Any, ...]]  # by field of `Flags`


class Doubt(InputError):
    """A choice that the files do not settle. A column or a text is a value for `Flags.<key>`."""

    def __init__(
        self, table: Table, question: str, key: str, choices: Iterable[Choice | Column | str]
    ):
        self.question, self.key = f"{table.path}: {question}", key
        self.choices = [_choice(key, choice) for choice in choices]
        super().__init__(self.question)


def _choice(key: str, given: Choice | Column | str) -> Choice:
    if isinstance(given, Choice):
        return given
    if isinstance(given, str):
        return Choice(given, {key: (given,)})
    sample = "every row is an item of its own" if given is ROW else examples(given)
    return Choice(f"{given.name}: {sample}", {key: (given.name,)})


def examples(column: Column) -> str:
    return listing(" ".join(text[:24].split()) for text, _ in column.commonest[:3]) or "(empty)"


@dataclass(frozen=True)
class Coding:
    """How a column's cells become labels. The fields are the keys of sources.yaml."""

    aliases: dict[str, str] = field(default_factory=dict)
    extract: dict[str, str] = field(default_factory=dict)


@dataclass
class Entry:
    """One entry of sources.yaml."""

    name: str
    table: Table
    columns: dict[str, Column]  # by role
    coding: Coding = field(default_factory=Coding)
    threshold: float | None = None
    splits: dict[str, str] = field(default_factory=dict)
    strays: dict[str, int] = field(default_factory=dict)  # answers that are no label

    def set_aside(self, key: str) -> None:
        """Keeps a column from being taken for what its name means to fourcounts."""
        self.columns[f"own_{key}"] = self.table.columns[key]


@dataclass(frozen=True)
class Offer:
    """Buckets that the files suggest."""

    option: tuple[str, ...]  # the values of --buckets that adopt them
    source: str
    buckets: dict[str, list[str]]


@dataclass
class Draft:
    references: Entry
    declared: Rubric | None = None  # the user's own rubric, which no guess overrules
    labels: list[str] = field(default_factory=list)
    sets: dict[str, Any] | None = None  # the keys of `multi_label`, where an item has several
    buckets: dict[str, list[str]] = field(default_factory=dict)
    bucket_answers: bool = False
    offered_buckets: Offer | None = None
    is_ordered: bool = False
    scale: list[str] | None = None  # the labels in order, where they look like grades
    unanswerable: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)
    positive: str | None = None
    models: list[Entry] = field(default_factory=list)
    abstain: list[str] = field(default_factory=list)
    slices: list[str] = field(default_factory=list)
    unit: str | None = None
    weight: str | None = None
    likely_units: dict[str, str] = field(default_factory=dict)  # with the evidence for each
    n_test_rows: int = 0
    is_unlabelled: bool = False
    pool_rows: "pl.DataFrame | None" = None  # the references to write, where there are none yet
    warnings: list[str] = field(default_factory=list)

    @property
    def label_keys(self) -> set[str]:
        """The labels, in the form in which cells match them."""
        return set(map(words.plain, self.labels))

    @property
    def used_columns(self) -> set[Column]:
        """The columns of the references' file that have a role, for them or for a model."""
        beside = (model for model in self.models if model.table is self.references.table)
        return {column for entry in (self.references, *beside) for column in entry.columns.values()}
