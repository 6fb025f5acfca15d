"""Rows of `pool_estimates`, with the three methods of each figure together."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL

METHODS = {"model_only": "Model only", "labels_only": "Labels only", "corrected": "Corrected"}

_FEW = "too few labels of its own"  # as in sql/pool/estimating/side_by_side.sql


@dataclass
class Line:
    slice_value: str
    metric: str
    class_: str
    level: str
    rows: dict[str, Row] = field(default_factory=dict)  # by method

    @property
    def title(self) -> str:
        return figures.title(self.metric) + f" of {self.class_}" * (self.class_ != ALL)

    @property
    def n_pool(self) -> int:
        return int(max(row["n_pool"] for row in self.rows.values()))

    @property
    def n_labelled(self) -> int:
        return int(max(row["n_labelled"] for row in self.rows.values()))

    @property
    def size(self) -> float:
        return float(max(abs(row["value"] or 0) for row in self.rows.values()))

    @property
    def has_few_labels(self) -> bool:
        return any(_FEW in (row["note"] or "") for row in self.rows.values())

    @property
    def notes(self) -> list[str]:
        """A group's own count of labels is in its row."""
        parts = (p for row in self.rows.values() for p in (row["note"] or "").split("; ") if p)
        return [p for p in parts if self.slice_value == ALL or not p.startswith(_FEW)]


def lines_of(rows: Iterable[Row]) -> list[Line]:
    found: dict[tuple[str, ...], Line] = {}
    for row in rows:
        key = row["slice_value"], row["metric"], row["class"], row["level"]
        found.setdefault(key, Line(*key)).rows[row["method"]] = row
    return list(found.values())
