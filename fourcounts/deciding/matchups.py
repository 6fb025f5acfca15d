"""Runs paired comparisons, and gives each difference its verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fourcounts import sql
from fourcounts.base.metrics import METRICS
from fourcounts.deciding import paired
from fourcounts.scoring import jobs, pools
from fourcounts.scoring.plan import Job
from fourcounts.store.store import Store


@dataclass(frozen=True)
class Matchup:
    baseline: Job
    candidate: Job
    split: str


def _load_directions(store: Store) -> None:
    signs = {"higher": 1, "lower": -1}
    values = [(m.name, signs[m.better], i) for i, m in enumerate(METRICS.values()) if m.better]
    columns = {"metric": "VARCHAR", "direction": "INTEGER", "position": "INTEGER"}
    store.graph.load("directions", columns, values)


def judge(
    store: Store,
    matchups: Sequence[Matchup],
    slices: Sequence[str] = (),
    on_paired: Callable[[int], None] | None = None,
) -> None:
    """Makes `verdicts`, in which `pair` is a matchup's place. `paired` holds the last few matchups.

    `on_paired` is called whenever `paired` is filled, with the place of its first matchup.
    """
    _load_directions(store)
    if not matchups:
        store.graph.gather("verdicts", sql.render("paired/no_judged_differences"), is_first=True)
    done = 0
    for chunk in jobs.chunks(store.manifest, [matchup.candidate for matchup in matchups]):
        group = matchups[done : done + len(chunk)]
        sides = [job for matchup in group for job in (matchup.baseline, matchup.candidate)]
        distinct = list({id(job): job for job in sides}.values())
        place = {id(job): i for i, job in enumerate(distinct)}
        compared = [(place[id(d.baseline)], place[id(d.candidate)], d.split) for d in group]
        paired.pair_items(store, distinct, compared)
        if on_paired:
            on_paired(done)
        paired.estimate(store, slices)
        subjects = [pools.Subject(i, *each) for i, each in enumerate(compared)]
        pools.apply_design(store, "differences", subjects, slices)
        query = store.graph.select("paired/judged_differences", first=done)
        store.graph.gather("verdicts", query, is_first=not done)
        done += len(chunk)
