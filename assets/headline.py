"""Scorecard rows as Dagster metadata."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import HEADLINE

_MOST_ROWS = 100


def of_pair(card: Row) -> dict[str, Any]:
    """Each figure as a number, which Dagster plots over time, and all of them as a table."""
    names = ("split", "weighting", "n_units", *HEADLINE, "tp", "fp", "fn", "tn")
    lines = [
        {"metric": figures.title(name), "figure (95% interval)": _figure(card, name)}
        for name in HEADLINE
        if card[name] is not None
    ]
    return {
        "dagster/partition_row_count": card["n_items"],
        "headline": _table(lines),
        **{name: card[name] for name in names if card[name] is not None},
    }


def of_all(cards: Mapping[tuple[str, str], Row]) -> dg.TableMetadataValue:
    names = [name for name in HEADLINE if any(card[name] is not None for card in cards.values())]
    return _table(
        [
            {"model": model, "references": reference, "split": card["split"]}
            | {name: _figure(card, name) for name in names}
            for (model, reference), card in list(cards.items())[-_MOST_ROWS:]
        ]
    )


def _figure(card: Row, name: str) -> str:
    ends = figures.interval(name, card[f"{name}_low"], card[f"{name}_high"])
    return figures.number(name, card[name]) + (f" ({ends})" if ends else "")


def _table(lines: list[dict[str, Any]]) -> dg.TableMetadataValue:
    schema = dg.TableSchema([dg.TableColumn(name) for name in (lines[0] if lines else ())])
    return dg.MetadataValue.table([dg.TableRecord(line) for line in lines], schema)
