"""The tipping points of many duels, and how each difference moves on the way to them."""

from collections.abc import Sequence

from fourcounts.deciding import tipping
from fourcounts.deciding.duels import Duel
from fourcounts.store.store import Store

MOST_GROUPS = 12  # of a column whose groups' weights are swept

_KEYS = {
    "pair": "INTEGER",
    **dict.fromkeys(("split", "weighting", "kind", "parameter", "metric"), "VARCHAR"),
    "current": "DOUBLE",
    "value": "DOUBLE",
}


class Sweeps:
    def __init__(self, store: Store, duels: Sequence[Duel]) -> None:
        self._store, self._duels = store, duels
        self._crossings: list[tuple[object, ...]] = []
        self._steps: list[tuple[object, ...]] = []

    def add(self, first: int) -> None:
        """Takes in the duels of `paired`, which begin at the place `first`."""
        store, weighting = self._store, self._store.rubric.headline_weighting
        position = list(store.rubric.all_weightings).index(weighting)
        store.run("deciding/compared", column=None, headline_position=position)
        for pair, lever in tipping.levers(store, weighting, MOST_GROUPS):
            split = self._duels[first + pair].split
            about = (lever.kind, lever.parameter, lever.metric, lever.current)
            keys = (first + pair, split, weighting, *about)
            self._crossings += [(*keys, *crossing) for crossing in lever.crossings]
            low, high = min(lever.steps), max(lever.steps)
            beyond = [
                x * (1.5 if x >= high else 0.5) for x, _ in lever.crossings if not low < x < high
            ]
            differences = {x: lever.difference(x) for x in (*lever.steps, *beyond)}
            differences |= {x: 0.0 for x, _ in lever.crossings}
            self._steps += [(*keys, x, y) for x, y in differences.items()]

    def load(self) -> None:
        """Makes the tables `crossings` and `sweeps`."""
        store = self._store
        store.graph.load("crossings", _KEYS | {"candidate_above": "BOOLEAN"}, self._crossings)
        store.graph.load("sweeps", _KEYS | {"difference": "DOUBLE"}, self._steps)
