"""Reads what the page shows, and sorts it by scope and by card.

A scope is a reference version and a split. A card is one model's scorecard in a scope, and the
first cards also get a panel: the sections that go into detail.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from fourcounts.base import highlights
from fourcounts.base.database import Connection, Row, rows
from fourcounts.base.errors import InputError
from fourcounts.base.graph import Graph
from fourcounts.base.metrics import HEADLINE, METRICS, OUTCOMES
from fourcounts.base.text import suggestion
from fourcounts.report import queue
from fourcounts.warehouse import item_columns
from fourcounts.warehouse.staleness import stale_tables

MOST_PANELS = 120
MOST_ROWS = 20  # of a table of labels or groups, and on a side of the confusion matrix
MOST_CASES, MOST_CHANGES, MOST_LINES, MOST_CHECKS, MOST_POINTS = 3, 10, 5, 100, 100
MOST_DOTS, MOST_SUSPECTS = 600, 50
_ITEMS_IN_ALL, _FEWEST_ITEMS, _MOST_ITEMS = 6000, 50, 500  # in the failure queues
_MOST_IN_CELL, _ASKED_IN_CELL = 25, 1000


def _lists() -> dict[str, list[Row]]:
    return defaultdict(list)


@dataclass
class Card:
    row: Row  # of sql/report/report_cards.sql
    lists: dict[str, list[Row]] = field(default_factory=_lists)  # by the name of their query

    @property
    def name(self) -> str:
        return str(self.row["model_version"])

    def find(self, metric: str, among: str = "figures", class_: str | None = None) -> Row | None:
        """A whole-set figure, or one of `positive`, whether that is a label or a bucket."""
        found = (row for row in self.lists[among] if row["metric"] in (metric, f"bucket_{metric}"))
        return next((row for row in found if class_ in (None, row["class"])), None)


@dataclass
class Scope:
    number: int
    reference: str
    split: str
    pool: Row | None  # of `pools`
    cards: list[Card] = field(default_factory=list)  # by rank
    lists: dict[str, list[Row]] = field(default_factory=_lists)

    @property
    def leader(self) -> Card | None:
        return next((card for card in self.cards if card.row["is_leader"]), None)

    @property
    def ranked_by(self) -> str:
        return str(self.leader.row["ranked_by"]) if self.leader else "bucketed_accuracy"


@dataclass
class Contents:
    rubric: Row
    labels: list[Row]
    has_buckets: bool
    shape: list[tuple[str, str]]  # the metrics and classes that the labels' shape calls for
    versions: dict[str, Row]
    rules: dict[tuple[str, str], Row]  # the rows of `thresholds`, by model and reference version
    checks: list[Row]
    columns: list[str]  # that were chosen for the items
    scopes: list[Scope]
    stale_tables: dict[str, set[str]]  # by reference version
    awaits_labels: bool


def read(con: Connection, columns: Sequence[str], models: Sequence[str]) -> Contents:
    (rubric,) = rows(con, "FROM rubric")
    graph = Graph(con)
    labels = rows(con, "FROM rubric_labels ORDER BY ordinal")
    has_buckets = any(label["bucket"] for label in labels)
    graph.share(positive=rubric["positive"] or "(all)", multi_label=rubric["multi_label"])
    graph.define("report/report_cards", names=models)
    graph.define("report/report_panels", most=MOST_PANELS)
    graph.define("report/report_cells", most=MOST_ROWS, has_buckets=has_buckets)

    def query(name: str, **context: Any) -> list[Row]:
        if name == "cells":  # which the items read too
            return rows(con, f"FROM {graph.relation('report_cells')}")
        return rows(con, graph.select(f"report/report_{name}", **context))

    order = "scope, is_leader DESC, rank NULLS LAST, model_version"
    found = rows(con, f"FROM {graph.relation('report_cards')} ORDER BY {order}")
    cards = {row["card"]: Card(row) for row in found}
    known = {card.name for card in cards.values()}
    for name in set(models) - known:
        raise InputError(f"`{name}` has no scorecard. {suggestion(name, sorted(known))}")
    scopes: dict[int, Scope] = {}
    pools = {(row["reference_version"], row["split"]): row for row in rows(con, "FROM pools")}
    for card in cards.values():
        keys = card.row["scope"], card.row["reference_version"], card.row["split"]
        scopes.setdefault(keys[0], Scope(*keys, pools.get(keys[1:]))).cards.append(card)

    chosen = item_columns.find(con, "outcomes", columns)
    shape = highlights.of_shape(rubric, labels)
    # For each list: the table without whose rows it is empty, and what its query takes.
    plan: dict[str, tuple[str, dict[str, Any]]] = {
        "figures": ("metrics", {"names": [x for x in METRICS if METRICS[x].uses_scores]}),
        "classes": ("metrics", {"most": MOST_ROWS}),
        "groups": ("metrics", {"most": MOST_ROWS}),
        "batches": ("metrics", {}),
        "revisions": ("revision_scores", {}),
        "estimates": ("pool_estimates", {"most": MOST_ROWS}),
        "cells": ("confusion", {}),
        "mistakes": ("confusion", {"most": MOST_CASES}),
        "differences": (
            "comparisons",
            {"names": [*HEADLINE, *(x for x, _ in shape if x in highlights.COMPARED)]},
        ),
        "changes": ("comparisons", {"most": MOST_CHANGES}),
        "orders": ("rankings", {}),
        "gates": ("gate_results", {}),
        "threshold_curve": ("threshold_curve", {"most": MOST_POINTS}),
        "sensitivity": ("sensitivity", {"most": MOST_LINES}),
        "impact": ("reference_impact", {}),
        "relabelled": ("reference_changes", {}),
        "capabilities": ("capability_results", {}),
        "curves": ("irt_items", {"most": MOST_DOTS}),
        "abilities": ("irt_models", {}),
        "contrasts": ("difficulty_validation", {"most": MOST_ROWS}),
        "suspects": ("suspect_labels", {"most": MOST_SUSPECTS}),
    }
    if rubric["multi_label"]:
        plan["counts"] = "class_counts", {}
        plan["thresholds"] = "label_thresholds", {}
        del plan["threshold_curve"]  # each label has its own
    whole = {"calibration": "bin", "risk_coverage": "threshold", "tipping_points": "parameter"}
    filled = "SELECT table_name FROM duckdb_tables() WHERE estimated_size > 0"
    has_rows = {name for (name,) in con.execute(filled).fetchall()}
    lists = {name: query(name, **asks) for name, (of, asks) in plan.items() if of in has_rows}
    if "confusion" in has_rows:
        asks = {"names": chosen, "outcomes": OUTCOMES, "width": queue.MOST_LETTERS}
        rooms = _rooms(list(cards.values()), len(chosen))
        lists["items"] = [row for room in rooms for row in query("items", **room, **asks)]
    lists |= {t: query("of_panels", table=t, order=by) for t, by in whole.items() if t in has_rows}
    general = {"irt_fit": "kind", "agreement": "field"}
    for table in general.keys() & has_rows:
        lists[table] = query("of_scopes", table=table, order=general[table], most=MOST_ROWS)
    if not has_buckets:
        _call_strict([rubric], "rank_by")
        _call_strict((card.row for card in cards.values()), "ranked_by")
        for name in lists.keys() & {"batches", "revisions", "sensitivity", "impact"}:
            _call_strict(lists[name], "metric")
    for name, found in lists.items():
        for row in found:
            owner = cards[row["card"]] if "card" in row else scopes[row["scope"]]
            owner.lists[name].append(row)

    return Contents(
        rubric=rubric,
        labels=labels,
        has_buckets=has_buckets,
        shape=shape,
        versions={row["reference_version"]: row for row in rows(con, "FROM reference_versions")},
        rules={
            (r["model_version"], r["reference_version"]): r for r in rows(con, "FROM thresholds")
        },
        checks=query("checks", most=MOST_CHECKS),
        columns=chosen,
        scopes=list(scopes.values()),
        stale_tables=stale_tables(con),
        awaits_labels=any(not pool["n_labelled"] for pool in pools.values()),
    )


def _rooms(cards: list[Card], n_columns: int) -> Iterator[dict[str, int]]:
    """How many items the panels hold, in the queue and in a cell. Those asked for come first."""
    n_asked = sum(card.row["is_asked_for"] for card in cards)
    usual = max(_FEWEST_ITEMS, min(_MOST_ITEMS, _ITEMS_IN_ALL // min(len(cards), MOST_PANELS)))
    if n_asked:
        most = max(usual, _ITEMS_IN_ALL // (n_asked * (1 + 3 * n_columns)))
        yield {"first": 1, "last": n_asked, "most": most, "most_in_cell": _ASKED_IN_CELL}
    if n_asked < len(cards):
        most = _FEWEST_ITEMS if n_asked else usual
        yield {
            "first": n_asked + 1,
            "last": len(cards),
            "most": most,
            "most_in_cell": _MOST_IN_CELL,
        }


def _call_strict(found: Iterable[Row], column: str) -> None:
    """Without buckets the two accuracies are one figure, and the page uses one name for it."""
    for row in found:
        if row[column] == "bucketed_accuracy":
            row[column] = "strict_accuracy"
