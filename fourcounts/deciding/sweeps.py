"""The tipping points of many comparisons, and how each difference moves on the way to them."""

from collections.abc import Sequence

from fourcounts.deciding import tipping
from fourcounts.store.store import Store

MOST_GROUPS = 12  # of a column whose groups' weights are swept

_KEYS = {
    "pair": "INTEGER",
    **dict.fromkeys(("split", "weighting", "kind", "parameter", "metric"), "VARCHAR"),
    "current": "DOUBLE",
    "value": "DOUBLE",
}


class Sweeps:
    def __init__(self, store: Store, splits: Sequence[str]) -> None:
        self._store, self._splits = store, splits
        self._crossings: list[tuple[object, ...]] = []
        self._steps: list[tuple[object, ...]] = []

    def add(self, first: int) -> None:
        """Takes in the comparisons of `paired`, which begin at the place `first`."""
        store, weighting = self._store, self._store.rubric.headline_weighting
        tipping.compare_items(store, weighting)
        for pair, found in tipping.sensitivities(store, weighting, MOST_GROUPS):
            split = self._splits[first + pair]
            about = (found.kind, found.parameter, found.metric, found.current)
            keys = (first + pair, split, weighting, *about)
            self._crossings += [(*keys, *crossing) for crossing in found.crossings]
            low, high = min(found.steps), max(found.steps)
            beyond = [
                x * (1.5 if x >= high else 0.5) for x, _ in found.crossings if not low < x < high
            ]
            differences = {x: found.difference(x) for x in (*found.steps, *beyond)}
            differences |= {x: 0.0 for x, _ in found.crossings}
            self._steps += [(*keys, x, y) for x, y in differences.items()]

    def load(self) -> None:
        """Supplies `crossings` and `sweeps`."""
        store = self._store
        store.graph.load("crossings", _KEYS | {"candidate_above": "BOOLEAN"}, self._crossings)
        store.graph.load("sweeps", _KEYS | {"difference": "DOUBLE"}, self._steps)
