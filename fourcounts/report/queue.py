"""A panel's items, as the table of text that the page's script searches."""

from collections.abc import Callable

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.highlights import paths_of
from fourcounts.base.metrics import ALL
from fourcounts.base.text import clipped, printable
from fourcounts.report import matrix

MOST_LETTERS = 500  # of a chosen column's cell


def table(
    items: list[Row], chosen: list[str], unit: str | None, labels: list[Row]
) -> dict[str, object]:
    """Each row begins with its rank in the queue, its id, the two labels and its outcome."""
    optional: list[tuple[str, bool, Callable[[Row], str | None]]] = [
        ("Missed", False, lambda row: ", ".join(row.get("missed") or ())),
        ("Added", False, lambda row: ", ".join(row.get("added") or ())),
        ("Cost", True, lambda row: _shown(row["cost"], figures.amount)),
        ("Confidence", True, lambda row: _shown(row["confidence"], figures.percent)),
        ("Score", True, lambda row: _shown(row["score"], "{:.6g}".format)),
        ("Trial", False, lambda row: None if row["trial"] == ALL else row["trial"]),
        (unit or "", False, lambda row: row["unit"] if unit else None),
    ]
    columns = [(name, is_number, list(map(cell, items))) for name, is_number, cell in optional]
    columns = [column for column in columns if any(column[2])]
    columns += [
        (
            name.removeprefix("ref_"),
            False,
            [clipped(row["chosen"][i], MOST_LETTERS) for row in items],
        )
        for i, name in enumerate(chosen)
    ]
    fixed = ("item_id", "reference", "predicted", "outcome")
    return {
        **_places(items, labels),
        "columns": [{"name": printable(name), "isNumber": n} for name, n, _ in columns],
        "rows": [
            [
                row["rank"],
                *(printable(row[name]) for name in fixed),
                *(printable(cells[i] or "") for _, _, cells in columns),
            ]
            for i, row in enumerate(items)
        ],
    }


def _places(items: list[Row], labels: list[Row]) -> dict[str, object]:
    """What it takes to find the items of a cell: of a bucket, or of one label of a set."""
    if items and "missed" in items[0]:
        ends = (matrix.ends_of_sets(row) for row in items)
        return {"ends": [[list(map(printable, side)) for side in own] for own in ends]}
    seen = {row[side] for row in items for side in ("reference", "predicted")}
    paths = [path for name, path in paths_of(labels).items() if name in seen and path[1:]]
    return {"paths": [list(map(printable, path)) for path in paths]}


def _shown(value: float | None, form: Callable[[float], str]) -> str | None:
    return None if value is None else form(value)
