"""Lays a confusion matrix out: labels bucket by bucket, and a shade for each cell."""

import itertools
import math
from dataclasses import dataclass

from fourcounts.base.database import Row
from fourcounts.base.highlights import paths_of
from fourcounts.base.metrics import NO_LABELS, NON_ANSWERS, NON_LABELS
from fourcounts.report.shaping import by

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
    depth: int  # of the buckets that it is folded to, or 0 for the labels themselves
    has_buckets: bool


def ends_of_sets(item: Row) -> tuple[list[str], list[str]]:
    """The rows and the columns in which an item counts, as sql/report/report_swaps.sql has it."""
    if not item["missed"] and not item["added"]:
        return [], []
    instead = [item["predicted"]] if item["outcome"] in NON_ANSWERS else item["added"]
    return item["missed"] or [NO_LABELS], instead or [NO_LABELS]


def by_depth(
    cells: list[Row], labels: list[Row], *, excludes_missing: bool, of_sets: bool
) -> list[Matrix]:
    """The matrix of the outermost buckets comes first, and that of the labels last."""
    paths, found = paths_of(labels), by(cells, "depth")
    holders = {path[0] for path in paths.values() if path[1:]}
    outermost = {name: path[0] if path[0] in holders else None for name, path in paths.items()}
    return [
        _lay_out(
            found[depth],
            dict.fromkeys(paths) if depth == 1 else outermost,
            (NO_LABELS,) * of_sets,
            excludes_missing=excludes_missing,
        )
        for depth in sorted(found, key=lambda depth: depth or math.inf)
    ]


def _lay_out(
    cells: list[Row],
    outermost: dict[str, str | None],
    empty: tuple[str, ...],
    *,
    excludes_missing: bool,
) -> Matrix:
    seen = {cell[side] for cell in cells for side in ("reference", "predicted")}
    buckets = {name: bucket for name, bucket in outermost.items() if name in seen}
    # A stale scorecard may have labels that the rubric no longer has.
    buckets |= dict.fromkeys(sorted(seen - buckets.keys() - {*NON_LABELS, *empty}))
    order = list(dict.fromkeys(buckets.values()))
    named = sorted(buckets, key=lambda label: order.index(buckets[label]))

    def headings(others: tuple[str, ...]) -> list[Heading]:
        groups = [list(group) for _, group in itertools.groupby(named, buckets.get)]
        groups.append([label for label in others if label in seen])
        # The empty set takes part in most mistakes, so it must not be scrolled out of sight.
        groups.insert(0, [label for label in empty if label in seen])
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
    return Matrix(
        references=headings(NON_LABELS[:1]),
        predictions=headings(NON_LABELS[1:]),
        cells=shaded,
        n_shown=len(named),
        n_labels=cells[0]["n_labels"],
        depth=cells[0]["depth"],
        has_buckets=any(outermost.values()),
    )
