"""Small rearrangements of rows, which the templates call as filters."""

from collections.abc import Iterable
from typing import Any

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import METRICS
from fourcounts.base.text import natural_key

Span = tuple[float, float]

_DOUBTS = {
    "few_events": "rests on few events",
    "one_unit": "rests on one sampling unit",
    "unit_sensitive": "a few sampling units sway it",
}


def by(rows: Iterable[Row], *names: str) -> dict[Any, list[Row]]:
    """Groups rows in the order in which they come."""
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        key = tuple(row[name] for name in names)
        groups.setdefault(key if names[1:] else key[0], []).append(row)
    return groups


def keyed(rows: Iterable[Row], name: str = "metric") -> dict[Any, Row]:
    return {row[name]: row for row in rows}


def span(rows: Iterable[Row | None], *also: float, value: str = "value") -> Span:
    """The least range that holds the rows' figures and intervals."""
    ends = [row.get(name) for row in rows if row for name in (value, "ci_low", "ci_high")]
    known = [end for end in (*ends, *also) if end is not None]
    return min(known, default=0), max(known, default=1)


def place(value: float, within: Span) -> int:
    """In hundredths of the range."""
    low, high = within
    return round(100 * (value - low) / (high - low)) if high > low else 50


def reason(note: str | None) -> str:
    """A note, with its flags put into words."""
    for flag, words in _DOUBTS.items():
        note = note and note.replace(flag, words)
    return note or ""


def in_natural_order(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: natural_key(row["name"]))


def as_trend(revisions: Iterable[Row]) -> list[Row]:
    """Rows of `revision_scores` in the shape of figures."""
    return [row | {"name": str(row["revision"])} for row in revisions]


def levers(steps: Iterable[Row]) -> list[list[Row]]:
    """The steps of each weight or cost: first those that change a winner, last the idle ones."""

    def dullness(own: list[Row]) -> tuple[bool, bool]:
        heights = {(row["model_version"], figures.amount(row["difference"])) for row in own}
        is_flat = len(heights) == len(by(own, "model_version"))
        return not any(row["is_tipping_point"] for row in own), is_flat

    return sorted(by(steps, "kind", "parameter", "metric").values(), key=dullness)


def lower_is_better(metric: str) -> bool:
    """`cost` is the measure of a cost ratio."""
    return metric == "cost" or METRICS[metric].better == "lower"
