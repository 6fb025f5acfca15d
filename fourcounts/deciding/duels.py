"""Runs paired comparisons, and gives each difference its verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fourcounts import sql
from fourcounts.base.metrics import METRICS
from fourcounts.deciding import paired
from fourcounts.scoring import jobs
from fourcounts.scoring.plan import Job
from fourcounts.store.store import Store


@dataclass(frozen=True)
class Duel:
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
    duels: Sequence[Duel],
    slices: Sequence[str] = (),
    on_paired: Callable[[int], None] | None = None,
) -> None:
    """Makes `verdicts`, in which `pair` is a duel's place. `paired` holds the last few duels.

    `on_paired` is called whenever `paired` is filled, with the place of its first duel.
    """
    _load_directions(store)
    done = 0
    for chunk in jobs.chunks(store.manifest, [duel.candidate for duel in duels]):
        group = duels[done : done + len(chunk)]
        sides = [job for duel in group for job in (duel.baseline, duel.candidate)]
        distinct = list({id(job): job for job in sides}.values())
        place = {id(job): i for i, job in enumerate(distinct)}
        paired.pair_items(
            store,
            distinct,
            [(place[id(d.baseline)], place[id(d.candidate)], d.split) for d in group],
        )
        if on_paired:
            on_paired(done)
        paired.estimate(store, slices)
        query = sql.render("deciding/verdicts", first=done)
        store.graph.gather("verdicts", query, is_first=not done)
        done += len(chunk)
