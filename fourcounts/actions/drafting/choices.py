"""What the user said, what was found, and the question to ask where neither settles it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base.errors import InputError
from fourcounts.base.text import listing

ROW = Column("(row)", "(row)")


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
    unit: str | None = None
    slice: tuple[str, ...] = ()
    positive: str | None = None
    sheet: str | None = None
    set: tuple[str, ...] = ()  # each as KEY=VALUE

    @property
    def columns(self) -> list[str]:
        single = (self.id, self.reference, self.split_column, self.confidence, self.score)
        several = (*self.predicted, *self.prediction_id, *self.slice)
        return [name for name in (*single, self.unit, *several) if name]


class Doubt(InputError):
    """A choice that the files do not settle. An answer is a value for `Flags.<key>`."""

    def __init__(self, table: Table, question: str, key: str, choices: Iterable[Column | str]):
        self.question, self.key = f"{table.path}: {question}", key
        self.choices = {
            choice if isinstance(choice, str) else choice.name: _sample(choice)
            for choice in choices
        }
        lines = [f"  {name}{sample}" for name, sample in self.choices.items()]
        flag = f"--{key.replace('_', '-')} {'LABEL' if key == 'positive' else 'COLUMN'}"
        super().__init__("\n".join([self.question, *lines[:30], f"Say which with {flag}."]))


def _sample(choice: Column | str) -> str:
    if choice is ROW:
        return ": every row is an item of its own"
    if isinstance(choice, str):
        return ""
    return f": {listing(text[:24] for text, _ in choice.commonest[:3]) or '(empty)'}"


@dataclass
class Entry:
    """One entry of sources.yaml."""

    name: str
    table: Table
    columns: dict[str, Column]  # by role
    json_field: str | None = None
    threshold: float | None = None
    strays: dict[str, int] = field(default_factory=dict)  # answers that are no label

    def set_aside(self, key: str) -> None:
        """Keeps a column from being taken for what its name means to fourcounts."""
        self.columns[f"own_{key}"] = self.table.columns[key]


@dataclass
class Draft:
    references: Entry
    labels: list[str]
    unanswerable: list[str]
    positive: str | None = None
    models: list[Entry] = field(default_factory=list)
    abstain: list[str] = field(default_factory=list)
    slices: list[str] = field(default_factory=list)
    unit: str | None = None
    likely_units: dict[str, str] = field(default_factory=dict)  # with the evidence for each
    n_test_rows: int = 0
    warnings: list[str] = field(default_factory=list)
