"""Differences between two models on the same items, with intervals by sampling unit."""

from collections.abc import Sequence

from fourcounts.scoring import engine
from fourcounts.scoring.plan import Job
from fourcounts.store.store import Store


def pair_items(
    store: Store, jobs: Sequence[Job], compared: Sequence[tuple[int, int, str | None]]
) -> None:
    """For `paired`. A comparison has its two sides' places in `jobs`, and one split or None."""
    engine.judge_items(store, jobs)
    columns = dict.fromkeys(("pair", "baseline", "candidate"), "INTEGER") | {"split": "VARCHAR"}
    store.graph.load("compared_pairs", columns, [(i, *each) for i, each in enumerate(compared)])


def estimate(store: Store, slices: Sequence[str] = ()) -> None:
    """From `paired` to the table `differences`, for the whole set and some slices."""
    graph = store.graph
    for each in engine.passes(store, slices, is_paired=True):
        graph.gather(
            "differences", graph.select("paired/label_differences"), is_first=each.is_first
        )
        if each.has_scores:
            graph.gather("differences", graph.select("calibration/score_metrics"), is_first=False)
        if each.has_label_scores:
            engine.gather_label_scores(store, "differences")
