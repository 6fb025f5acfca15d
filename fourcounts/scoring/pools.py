"""Figures for a whole pool from the labels of a stratified sample of it."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fourcounts import sql
from fourcounts.base.metrics import ALL, METRICS, Metric
from fourcounts.base.text import column_key
from fourcounts.staging.views import slice_columns
from fourcounts.store.store import Store


class Subject(NamedTuple):
    """One model, or its difference from a baseline, in one split. Jobs go by their places."""

    pair: int
    baseline: int | None
    candidate: int
    split: str


@contextlib.contextmanager
def pointed_at(
    store: Store, subjects: Sequence[Subject], formulas: Iterable[str]
) -> Iterator[None]:
    """Makes the sums of scoring read cases that could occur, in place of the items that did.

    The jobs must be loaded. `post_strata` and `target` start empty.
    """
    graph, rubric = store.graph, store.rubric
    columns = dict.fromkeys(Subject._fields, "INTEGER") | {"split": "VARCHAR"}
    graph.load("subjects", columns, subjects)
    graph.load("wanted_formulas", {"formula": "VARCHAR"}, [(name,) for name in sorted(formulas)])
    aim_at(store, None)
    graph.provide(
        "post_strata",
        "SELECT 0 AS pair, '' AS split, 0::UBIGINT AS unit_code, 0 AS stratum LIMIT 0",
    )
    graph.provide("wanted_classes", "FROM classes", reads=["classes"])
    is_paired = subjects[0].baseline is not None
    graph.share(
        is_hypothetical=True,
        is_paired=is_paired,
        sides=[(-1, "_a"), (1, "_b")] if is_paired else [(1, "")],
        has_units=bool(rubric.unit or graph.shared["has_trials"]),
    )
    try:
        yield
    finally:
        graph.share(is_hypothetical=False)


def is_ratio(metric: Metric) -> bool:
    """Whether it is one total over another, of what an item's label and answer alone decide."""
    is_mean = metric.interval in ("share", "signed", "cost")
    return is_mean and metric.level in ("all", "label", "bucket") and not metric.top_k


def known(slices: Iterable[str]) -> list[str]:
    """Those in which a row has its value before it has a label."""
    return [name for name in slices if column_key(name) not in ("label", "unanswerable")]


def aim_at(store: Store, target: tuple[str, int] | None) -> None:
    """A formula, and the number of its class or -1."""
    store.graph.load(
        "target", {"formula": "VARCHAR", "class": "SMALLINT"}, [target] if target else []
    )


def ask(
    store: Store,
    slices: Sequence[str],
    weightings: Sequence[str],
    *,
    is_general: bool,
    has_labels_only: bool = False,
) -> None:
    """Sets the cells of `stratified_estimates`.

    With `is_general`, its intervals are for new items like the pool's, as a scorecard's always are.
    Otherwise they are for the pool itself.
    """
    rubric = store.rubric
    cuts = slice_columns(rubric, slices)
    store.graph.share(
        cut_by=[(ALL, sql.literal(ALL)), *cuts],
        asked_weightings=[list(rubric.all_weightings).index(name) for name in weightings],
        is_general=is_general,
        has_labels_only=has_labels_only,
        unused_splits=[],
    )


def apply_design(
    store: Store, table: str, subjects: Sequence[Subject], slices: Sequence[str]
) -> None:
    """Gives the figures in a gathered table the intervals of their draw, where they have one."""
    graph = store.graph
    drawn = [subject for subject in subjects if subject.split in graph.shared["drawn_splits"]]
    if not drawn:
        return
    ratios = (m.name for m in METRICS.values() if is_ratio(m))
    with pointed_at(store, drawn, ratios):
        ask(store, known(slices), list(store.rubric.all_weightings), is_general=True)
        graph.gather(
            table, graph.select("pool/estimating/drawn_figures", table=table), is_first=True
        )
