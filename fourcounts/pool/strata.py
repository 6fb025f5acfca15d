"""Divides a pool's units into strata, and a round's labels among them, by the predictions alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

MOST_STRATA = 8
LEAST_UNITS = 10  # in a stratum of the pool
LEAST_DRAWN = 2  # from each stratum, which is what a variance takes
_LABELS_FOR_A_STRATUM, _UNITS_FOR_A_STRATUM = 15, 4
_LEAST_GAIN = 0.01
_BINS = 64


@dataclass(frozen=True)
class Units:
    """What each unit is expected to bring to the target, for each of its `size` rows."""

    size: Integers
    mean: Floats
    spread: Floats
    answer: Integers  # one that the model gave

    def __getitem__(self, which: NDArray[np.bool_]) -> "Units":
        return Units(self.size[which], self.mean[which], self.spread[which], self.answer[which])

    def __len__(self) -> int:
        return len(self.size)

    def sums(self, groups: Integers, n_groups: int) -> Floats:
        """For each group: its units, its rows, and the sums of their means and mean squares."""
        size = self.size
        terms = (None, size, size * self.mean, size * (self.mean**2 + self.spread**2))
        return np.stack([np.bincount(groups, term, n_groups) for term in terms], axis=-1)


def most_strata(n_items: float, n_units: float, limit: float = MOST_STRATA) -> int:
    """For a sample of that size."""
    wanted = min(n_items / _LABELS_FOR_A_STRATUM, n_units / _UNITS_FOR_A_STRATUM, limit)
    return max(int(wanted), 2 if n_units >= 2 * LEAST_DRAWN else 1)


def by_target(
    units: Units, most: int, least_units: float = LEAST_UNITS, power: int = 1
) -> Integers:
    """Each unit's stratum, from 0. Splits on the mean or the spread while the variance falls.

    That of the best allocation goes by the sum of rows times deviation. With `power` 2 it is that
    of a proportional one, which is what a random sample has.
    """
    bins = [_bins(units.mean), _bins(units.spread)]
    shape = int(bins[0].max()) + 1, int(bins[1].max()) + 1
    grid = units.sums(bins[0] * shape[1] + bins[1], shape[0] * shape[1]).reshape(*shape, -1)

    def cost(sums: Floats) -> Floats:
        found: Floats = sums[..., 1] * _deviation(sums) ** power
        return found

    stratum = np.zeros(shape, np.int64)
    for new in range(1, most):
        best, chosen, total = 0.0, None, 0.0
        for old in range(new):
            own = grid * (stratum == old)[..., None]
            whole = own.sum(axis=(0, 1))
            total += float(cost(whole))
            for axis in (0, 1):
                below = own.sum(axis=1 - axis).cumsum(axis=0)
                fits = np.minimum(below[:, 0], whole[0] - below[:, 0]) >= least_units
                gains = np.where(fits, cost(whole) - cost(below) - cost(whole - below), 0)
                if gains.max() > best * (1 + 1e-9):
                    best = float(gains.max())
                    chosen = (stratum == old) & (np.indices(shape)[axis] > gains.argmax())
        if chosen is None or best < _LEAST_GAIN * total:
            break
        stratum[chosen] = new
    return _in_order_of_mean(units, stratum[bins[0], bins[1]])


def by_answer(units: Units, most: int, least_units: float = LEAST_UNITS) -> Integers:
    """A stratum for each of the commonest answers, and one for the rest."""
    _, answer, counts = np.unique(units.answer, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    n_own = min(int((counts >= least_units).sum()), most - (len(counts) > most))
    if 0 < counts[order[n_own:]].sum() < least_units:  # too few by themselves
        n_own = max(0, n_own - 1)
    return np.minimum(np.argsort(order), n_own)[answer]


def allocate(
    units: Units, stratum: Integers, is_drawn: NDArray[np.bool_], wanted: int, *, counts_units: bool
) -> NDArray[np.bool_]:
    """The units that the next round draws. They must be in the draw's random order.

    Half of the sample goes where the target varies most (Neyman), and half by size, which keeps it
    useful for other figures and for later models.
    """
    n_strata = int(stratum.max()) + 1
    sums = units.sums(stratum, n_strata)
    rows, varied = sums[:, 1], sums[:, 1] * _deviation(sums)
    share = rows / rows.sum() + (varied / varied.sum() if varied.any() else 0)
    pace = share * sums[:, 0] / np.maximum(rows, 1)  # in units
    taken = np.bincount(stratum[is_drawn], minlength=n_strata)
    queues = _queues(stratum, ~is_drawn, n_strata)
    left = np.array([len(queue) for queue in queues])
    chosen = np.zeros(len(units), bool)
    while left.any():
        is_short = (taken < LEAST_DRAWN) & (left > 0)
        if wanted <= 0 and not is_short.any():
            break
        next_one = int(np.argmax(is_short if is_short.any() else (left > 0) * pace / (taken + 0.5)))
        unit = queues[next_one][-left[next_one]]
        chosen[unit] = True
        taken[next_one] += 1
        left[next_one] -= 1
        wanted -= 1 if counts_units else int(units.size[unit])
    return chosen


def _queues(stratum: Integers, is_free: NDArray[np.bool_], n_strata: int) -> Sequence[Integers]:
    (free,) = is_free.nonzero()
    ends = np.bincount(stratum[free], minlength=n_strata).cumsum()
    return np.split(free[np.argsort(stratum[free].astype(np.uint16), kind="stable")], ends[:-1])


def _deviation(sums: Floats) -> Floats:
    rows = np.maximum(sums[..., 1], 1)
    return np.sqrt(np.maximum(sums[..., 3] / rows - (sums[..., 2] / rows) ** 2, 0))


def _bins(values: Floats) -> Integers:
    """Even steps find a rare kind of unit, and quantiles tell the common ones apart."""
    scaled = np.round(values / (np.abs(values).max() or 1), 9)
    some = scaled[:: len(scaled) // 10_000 + 1]
    steps = np.linspace(0, 1, _BINS + 1)
    even = scaled.min() + steps * np.ptp(scaled)
    return np.searchsorted(np.unique([even, np.quantile(some, steps)]), scaled)


def _in_order_of_mean(units: Units, stratum: Integers) -> Integers:
    sums = units.sums(stratum, int(stratum.max()) + 1)
    return np.argsort(np.argsort(sums[:, 2] / sums[:, 1], kind="stable"))[stratum]
