"""A panel's items, as the table of text that the page's script searches."""

from collections.abc import Callable

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL
from fourcounts.base.text import printable

MOST_LETTERS = 500  # of a chosen column's cell


def table(items: list[Row], chosen: list[str], unit: str | None) -> dict[str, object]:
    """Each row begins with its rank in the queue, its id, the two labels and its outcome."""
    optional: list[tuple[str, bool, Callable[[Row], str | None]]] = [
        ("Cost", True, lambda row: _shown(row["cost"], figures.amount)),
        ("Confidence", True, lambda row: _shown(row["confidence"], figures.percent)),
        ("Score", True, lambda row: _shown(row["score"], "{:.6g}".format)),
        ("Trial", False, lambda row: None if row["trial"] == ALL else row["trial"]),
        (unit or "", False, lambda row: row["unit"] if unit else None),
    ]
    columns = [(name, is_number, list(map(cell, items))) for name, is_number, cell in optional]
    columns = [column for column in columns if any(column[2])]
    columns += [
        (name.removeprefix("ref_"), False, [_clipped(row["chosen"][i]) for row in items])
        for i, name in enumerate(chosen)
    ]
    fixed = ("item_id", "reference", "predicted", "outcome")
    return {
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


def _shown(value: float | None, form: Callable[[float], str]) -> str | None:
    return None if value is None else form(value)


def _clipped(text: str | None) -> str | None:
    return text and " ".join(text[:MOST_LETTERS].split()) + "…" * (len(text) > MOST_LETTERS)
