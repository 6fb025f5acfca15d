"""Differences between two models on the same items, with intervals by sampling unit."""

from collections.abc import Sequence

from fourcounts import sql
from fourcounts.scoring import calibration, engine
from fourcounts.scoring.plan import Job
from fourcounts.store.store import Store

FEATURES = (
    "reference",
    "is_excluded",
    "multiplier",
    *(f"{column}_{side}" for column in ("predicted", "outcome", "cost") for side in "ab"),
)


def pair_items(
    store: Store, jobs: Sequence[Job], duels: Sequence[tuple[int, int, str | None]]
) -> None:
    """Makes `paired`. Each duel has the places in `jobs` of its two sides, and a split or None."""
    engine.judge_items(store, jobs)
    columns = dict.fromkeys(("duel", "baseline", "candidate"), "INTEGER") | {"split": "VARCHAR"}
    store.graph.load("duels", columns, [(i, *duel) for i, duel in enumerate(duels)])
    store.graph.relation("paired")


def estimate(store: Store, slices: Sequence[str] = ()) -> None:
    """From `paired` to the table `differences`, for the whole set and some slices."""
    has_scores = calibration.has_scores(store)
    for number in engine.passes(store, "paired", FEATURES, slices, one_batch=False):
        store.run("paired/sides", features=FEATURES)
        engine.estimate(store)
        values = sql.render("scoring/whole_set_means", relation="lone_items", keeps_units=True)
        store.run("paired/unit_sums", query=values)
        engine.average_classes(store, sql.render("paired/shares"), is_paired=True)
        store.run("paired/jackknife")
        store.run("paired/intervals")
        differences = sql.render("paired/differences")
        store.graph.gather("differences", differences, is_first=not number)
        if has_scores:
            store.graph.gather("differences", calibration.differences(store), is_first=False)
