"""Differences between two models on the same items, with intervals by sampling unit."""

from collections.abc import Sequence

from fourcounts.database import create_table
from fourcounts.scoring import engine
from fourcounts.scoring.plan import Job
from fourcounts.store.store import Store


def pair_items(store: Store, jobs: Sequence[Job], duels: Sequence[tuple[int, int]]) -> None:
    """Makes the table `paired`. A duel holds the places in `jobs` of a baseline and a candidate."""
    rubric = store.rubric
    engine.judge_items(store, jobs)
    columns = dict.fromkeys(("duel", "baseline", "candidate"), "INTEGER")
    create_table(store.con, "duels", columns, [(i, *duel) for i, duel in enumerate(duels)])
    store.run(
        "paired/items", n_weightings=len(rubric.all_weightings), n_slices=len(rubric.all_slices)
    )


def estimate(store: Store, slices: Sequence[str] = ()) -> None:
    """From `paired` to the table `differences`, for the whole set and some slices."""
    raise NotImplementedError
