"""How many more labels would decide a rule, and what repeated looks at a growing sample cost."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

from fourcounts.base.database import Row
from fourcounts.base.figures import roughly
from fourcounts.base.metrics import METRICS

Z = NormalDist().inv_cdf(0.975)
COLUMNS = ("more_labels", "more_labels_low", "more_labels_high")

# Pocock's constant boundary for 1 to 20 evenly spaced looks, at 5% on two sides.
_POCOCK = [Z, 2.178, 2.289, 2.361, 2.413, 2.453, 2.485, 2.512, 2.535, 2.555]
_POCOCK += [2.572, 2.588, 2.602, 2.614, 2.626, 2.636, 2.646, 2.655, 2.664, 2.672]
_MOST_GROWTH = 1000
# A sample that shows no scatter still has an interval. It is this many standard errors long.
_UNSEEN_ERRORS = 3.5
_RESERVE = 1.1  # on the variance, which a small sample shows only roughly


def widening(looks: int) -> float:
    """Of an interval, so that it holds at every one of so many looks."""
    if looks <= len(_POCOCK):
        return _POCOCK[max(looks, 1) - 1] / Z
    return NormalDist().inv_cdf(1 - 0.025 / looks) / Z  # Bonferroni's, which is safe for any number


def widened(figure: Row, looks: int, *, is_difference: bool) -> Row:
    """The allowance for skipped items is no matter of chance, and stays as it is."""
    if looks <= 1 or None in (figure["value"], figure["ci_low"], figure["ci_high"]):
        return figure
    value, margin, more = figure["value"], figure.get("skip_margin") or 0, widening(looks) - 1
    low = figure["ci_low"] - more * max(0, value - figure["ci_low"] - margin)
    high = figure["ci_high"] + more * max(0, figure["ci_high"] - value - margin)
    metric = METRICS[figure["metric"]]
    if not is_difference and metric.interval not in ("signed", "agreement"):
        low = max(0, low)
    is_unbounded = metric.is_cost or metric.is_in_steps or is_difference
    return figure | {"ci_low": low, "ci_high": high if is_unbounded else min(1, high)}


@dataclass(frozen=True)
class Sample:
    """What a split's figures rest on."""

    n_labels: int
    n_units: int
    effective_n: float | None = None  # the independent items that the labels are worth
    n_left: int | None = None  # the rows of its pool that it can still grow by
    n_skipped: int = 0

    @property
    def unit_size(self) -> float:
        return self.n_labels / max(1, self.n_units)

    @property
    def between_units(self) -> float:
        """The share of the variance that no number of labels in the same units would remove."""
        size, design_effect = self.unit_size, self.n_labels / (self.effective_n or self.n_labels)
        return min(1, (1 - 1 / design_effect) * size / (size - 1)) if size > 1 else 0


@dataclass(frozen=True)
class HalfWidth:
    """How far one end of an interval lies from its figure, in parts that shrink differently."""

    error: float  # the standard error, which falls as the root of the labels
    floor: float | None  # under a draw, what would be left of that with the whole pool labelled
    allowance: float  # for skew and for unseen items, which falls as the labels themselves
    margin: float  # for skipped items, which stays
    z: float

    def growth(self, sample: Sample, gap: float, power: float) -> float | None:
        """The factor on the labels that clears a limit `gap` away with that chance."""

        def clears(factor: float) -> bool:
            unseen, known = self._variances_at(sample, factor)
            spread = self.z * math.sqrt(unseen + known)
            spread += NormalDist().inv_cdf(power) * math.sqrt(unseen)
            return gap >= self.margin + spread + self.allowance / factor

        return _least(clears)

    def _variances_at(self, sample: Sample, factor: float) -> tuple[float, float]:
        """The part that comes of which items get labels, and the part that is the pool's own."""
        if self.floor is None or not sample.n_left:
            return _RESERVE * self.error**2 / factor, 0
        whole, floor = 1 + sample.n_left / sample.n_labels, min(self.floor, self.error) ** 2
        left = max(0, 1 / factor - 1 / whole) / (1 - 1 / whole)
        # Past the whole pool, the pool itself must grow.
        return _RESERVE * (self.error**2 - floor) * left, floor * min(1, whole / factor)


def half_width_of(figure: Row, end: str, looks: int = 1) -> HalfWidth:
    """`figure` has the interval as it was before any widening."""
    margin, wider = figure.get("skip_margin") or 0, widening(looks)
    length = max(0, abs(figure[end] - figure["value"]) - margin)
    seen = length / Z if figure.get("std_error") is None else figure["std_error"]
    error = max(seen, length / _UNSEEN_ERRORS)
    allowance = max(0, length - Z * error)
    return HalfWidth(error, figure.get("floor_error"), allowance * wider, margin, Z * wider)


def plan(half_width: HalfWidth, sample: Sample, gap: float, *, is_given: bool) -> Row:
    """More labels for four chances in five, and a range. None is more than can be told.

    A gap that is given has the range from an even chance to 19 in 20. One that was seen is itself
    uncertain, and has that of the middle half of the gaps that it could be.
    """
    quartile = NormalDist().inv_cdf(0.75) * half_width.error
    cases = [(gap, 0.8), (gap + quartile, 0.8), (gap - quartile, 0.8)]
    cases = [(gap, 0.8), (gap, 0.5), (gap, 0.95)] if is_given else cases
    factors = (half_width.growth(sample, *case) for case in cases)
    # The sample in hand did not decide, so even a lucky one needs some more.
    more = (f and math.ceil(max(f - 1, 0.1) * sample.n_labels) for f in factors)
    return dict(zip(COLUMNS, more, strict=True))


def advice(planned: Row, half_width: HalfWidth, sample: Sample, gap: float) -> str:
    more, low, high = (planned[name] for name in COLUMNS)
    if sample.n_skipped and more is None and half_width.margin >= gap / 2:
        return f"label the {sample.n_skipped:,} skipped first: more labels cannot make up for them"
    if low is None:
        return "the figure is too near the limit for any number of labels to decide"
    words, size = _amount("labels", more, low, high), sample.unit_size
    if (left := sample.n_left) is not None:
        if low > left:
            return f"only more units will help, as the pool has just {left:,} rows left: {words}"
        return words + f", and the pool has {left:,} left" * (more is None or more > left)
    if (1 + low / sample.n_labels) * sample.between_units > 1:
        units = [n and math.ceil(n / size) for n in (more, low, high)]
        return f"only more units will help: {_amount('units', *units)}, at {size:.1f} labels each"
    return words + ", in new units" * (size >= 1.5)


def _amount(noun: str, more: int | None, low: int | None, high: int | None) -> str:
    if more is None:
        return f"deciding would take {roughly(low or 0)} more {noun}, or far more"
    ends = f"{roughly(low or 0)} to {roughly(high) if high else 'far more'}"
    return f"about {roughly(more)} more {noun} would decide ({ends})"


def _least(holds: Callable[[float], bool]) -> float | None:
    low, high = 1.0, float(_MOST_GROWTH)
    if not holds(high):
        return None
    while high > low * 1.001:
        middle = math.sqrt(low * high)
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
