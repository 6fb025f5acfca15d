"""One model's rows of `metrics`, as the cells of its scorecard."""

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL
from fourcounts.cli.views.layout import QUIET, Cell, Styled
from fourcounts.warehouse.selection import Selection


class CardFigures:
    def __init__(self, selection: Selection) -> None:
        self.rows = {
            (row["slice"], row["slice_value"], row["metric"], row["class"]): row
            for row in selection.read("selected_rows", table="metrics", weighted=True)
        }
        self.shows_weak = False

    @property
    def are_of_sets(self) -> bool:
        """Whether the items had several labels, when these figures were made."""
        return self.has("hamming_loss")

    def has(self, metric: str, class_: str = ALL) -> bool:
        return (ALL, ALL, metric, class_) in self.rows

    def is_defined(self, metric: str, class_: str = ALL) -> bool:
        return self.has(metric, class_) and self.get(metric, class_)["value"] is not None

    def get(self, metric: str, class_: str = ALL, group: tuple[str, str] = (ALL, ALL)) -> Row:
        return self.rows[*group, metric, class_]

    def value(self, row: Row) -> str:
        weak = figures.is_weak(row)
        self.shows_weak |= weak
        return figures.number(row["metric"], row["value"]) + figures.WEAK * weak

    def compact(self, row: Row) -> Cell:
        """A figure and its interval in one cell."""
        ends = figures.interval(row["metric"], row["ci_low"], row["ci_high"]).removesuffix("%")
        text = f"{self.value(row)} ({ends})" if ends else self.value(row)
        return Styled(text, QUIET if figures.is_weak(row) or not ends else "")

    def line(self, name: str, row: Row, counts: str = "", style: str = "") -> list[Cell]:
        ends = figures.interval(row["metric"], row["ci_low"], row["ci_high"])
        cells = (name, self.value(row), ends, row["note"] if row["value"] is None else counts)
        return [Styled(cell, style) for cell in cells]
