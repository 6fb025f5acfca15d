"""Lays a confusion matrix out: labels bucket by bucket, and a shade for each cell."""

import itertools
import math
from dataclasses import dataclass

from fourcounts.base.database import Row
from fourcounts.base.metrics import NON_LABELS

_TONES = {"correct": "right", "correct_abstention": "right", "within_bucket": "harmless"}


@dataclass(frozen=True)
class Heading:
    label: str
    bucket: str | None
    span: int  # how many labels its bucket has from here on, if it is the first of them; else 0
    is_edge: bool  # a boundary lies before it


@dataclass(frozen=True)
class Matrix:
    references: list[Heading]
    predictions: list[Heading]
    cells: dict[tuple[str, str], Row]  # each with its `tone`, and a `shade` from 0 to 1
    n_shown: int
    n_labels: int


def lay_out(cells: list[Row], labels: list[Row], *, excludes_missing: bool) -> Matrix:
    seen = {cell[side] for cell in cells for side in ("reference", "predicted")}
    buckets = {row["label"]: row["bucket"] for row in labels if row["label"] in seen}
    # A stale scorecard may have labels that the rubric no longer has.
    buckets |= dict.fromkeys(sorted(seen - buckets.keys() - set(NON_LABELS)))
    order = list(dict.fromkeys(buckets.values()))
    named = sorted(buckets, key=lambda label: order.index(buckets[label]))

    def headings(others: tuple[str, ...]) -> list[Heading]:
        groups = [list(group) for _, group in itertools.groupby(named, buckets.get)]
        groups.append([label for label in others if label in seen])
        return [
            Heading(
                label,
                buckets.get(label),
                0 if i else len(group),
                not i or (len(order) > 1 and label in buckets and not buckets[label]),
            )
            for group in groups
            for i, label in enumerate(group)
        ]

    is_priced = any(cell["cost"] for cell in cells)
    sized = []
    for cell in cells:
        tone = _TONES.get(cell["outcome"], "costly")
        if (cell["outcome"] == "missing" and excludes_missing) or (
            tone == "costly" and is_priced and cell["cost"] == 0 < cell["weight"]
        ):
            tone = "harmless"
        size = cell["cost"] or 0 if is_priced and tone != "right" else cell["n_items"]
        sized.append((cell, tone, size))
    # Right answers have a scale of their own, and all the mistakes share one.
    most = {
        side: max((size for _, tone, size in sized if (tone == "right") == side), default=0) or 1
        for side in (True, False)
    }
    shaded = {
        (cell["reference"], cell["predicted"]): cell
        | {"tone": tone, "shade": round(math.sqrt(size / most[tone == "right"]), 2)}
        for cell, tone, size in sized
    }
    n_labels = cells[0]["n_labels"] if cells else 0
    return Matrix(headings(NON_LABELS[:1]), headings(NON_LABELS[1:]), shaded, len(named), n_labels)
