"""The scorecard's lines for sets of labels, nested buckets, grades and ranked answers."""

from collections.abc import Iterator

from fourcounts.base import figures, highlights
from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL
from fourcounts.cli.views.card_figures import CardFigures
from fourcounts.cli.views.layout import Cell


def lines_of_shape(own: CardFigures, rubric: Row, labels: list[Row]) -> Iterator[list[Cell]]:
    for metric, class_ in highlights.of_shape(rubric, labels):
        if own.is_defined(metric, class_):
            row, name = own.get(metric, class_), figures.title(metric)
            name = name if class_ == ALL else f"Right down to depth {class_}"
            style = "bold" if metric == rubric["rank_by"] else ""
            yield own.line(name, row, _remark(row), style)


def _remark(row: Row) -> str:
    if row["metric"] != "mean_signed_error":
        return {"mean_absolute_error": "steps", "hamming_loss": "of all decisions"}.get(
            row["metric"], ""
        )
    return f"steps: {highlights.leaning(row)}"
