"""Errors and 95% intervals from item values. The jackknife really deletes each unit in turn."""

from dataclasses import dataclass, replace
from math import exp, sqrt
from statistics import NormalDist

import numpy as np

Z = NormalDist().inv_cdf(0.975)


@dataclass
class Figure:
    value: float | None
    n_items: int
    n_units: int
    std_error: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    effective_n: float | None = None
    variance: float | None = None
    seen_variance: float | None = None  # of the mean, by the jackknife
    g_eff: float | None = None
    k_eff: float | None = None
    scale: float = 1
    influences: np.ndarray | None = None  # by unit, as are the deletions
    deletions: np.ndarray | None = None
    votes: dict | None = None

    def flags(self):
        """Which notes apply. A flag is left out where rounding alone would decide it."""
        margins = {
            "few_events": 10 - self.k_eff,
            "unit_sensitive": 2 * self.scale / self.g_eff - (self.ci_high - self.ci_low) / 2,
            "one_unit": 1.5 - self.n_units,
        }
        return {flag: bool(gap > 0) for flag, gap in margins.items() if abs(gap) > 1e-6}


def t(freedom):
    x = 1 / max(freedom, 1)
    terms = (1.210795, 0.699699, 0.202359, -0.38386, 0.15926, -0.019077)
    return Z * exp(sum(term * x**power for power, term in enumerate(terms, start=1)))


def membership(units):
    """A row for each unit, true at its items."""
    return np.array(sorted(set(units.tolist())))[:, None] == units


def core(a, w, units, events):
    """The weighted mean of `a`, its standard error and its effective sample size.

    `events` holds masks over the items; k is the fewest units that any one of them touches.
    """
    kept = w > 0
    if not kept.any():
        return Figure(None, 0, 0)
    k = min(len(set(units[kept & event].tolist())) for event in events)
    a, w, inside = a[kept].astype(float), w[kept], membership(units[kept])
    g, total = len(inside), w.sum()
    theta = w @ a / total
    variance = w @ (a - theta) ** 2 / total
    g_eff = total**2 / ((inside @ w) ** 2).sum()
    kish = total**2 / (w @ w)
    v0 = ((inside @ (w * (a - theta)) / total) ** 2).sum()
    if g == 1:
        u, seen = 1, variance
    elif variance < 1e-12:
        u, seen = 1 / kish, 0
    else:
        without_unit = (~inside @ (w * a)) / (~inside @ w)
        seen = (g - 1) / g * ((without_unit - theta) ** 2).sum() * (t(g_eff - 1) / Z) ** 2
        u = min(max(seen / variance, 1 / kish), max(1 / g_eff, v0 / variance))
    k_eff = k * g_eff / g
    return Figure(
        theta,
        n_items=len(w),
        n_units=g,
        std_error=sqrt(g / (g - 1) * v0) if g > 1 else None,
        effective_n=1 / (u + max(1 / g_eff - u, 0) / (3 + k_eff**2)),
        variance=variance,
        seen_variance=seen,
        g_eff=g_eff,
        k_eff=k_eff,
    )


def _lower_limit(p, n):
    p = max(0, p - min(max(1 - n * p / 4, 0), 0.5) / n)
    spread = Z * sqrt(p * (1 - p) / n + Z**2 / (4 * n**2))
    return (p + Z**2 / (2 * n) - spread) / (1 + Z**2 / n)


def proportion(hit, w, units):
    figure = core(hit, w, units, [hit, ~hit])
    if figure.value is not None:
        figure.ci_low = _lower_limit(figure.value, figure.effective_n)
        figure.ci_high = 1 - _lower_limit(1 - figure.value, figure.effective_n)
    return figure


def _true_positive_share(truth, said, among, w, units):
    """A proportion whose lower limit allows for heavy false positives that the sample lacks."""
    figure = proportion(truth & said, w * among, units)
    if figure.value is not None:
        others = w[~truth]
        w_bar = others @ others / others.sum() if others.any() else 0
        limit = w[truth & said].sum() / (w[among].sum() + Z**2 * w_bar)
        figure.ci_low = min(figure.ci_low, limit)
    return figure


def precision(truth, said, w, units):
    return _true_positive_share(truth, said, said, w, units)


def f1(truth, said, w, units):
    j = _true_positive_share(truth, said, truth | said, w, units)
    if j.value is None:
        return j
    value, low, high = (2 * x / (1 + x) for x in (j.value, j.ci_low, j.ci_high))
    error = None if j.std_error is None else j.std_error * 2 / (1 + j.value) ** 2
    return replace(j, value=value, ci_low=low, ci_high=high, std_error=error)


def is_costly(costs, multipliers, worst):
    return (costs > 0) & (costs >= multipliers * worst / 2 - 1e-9)


def gamma_distance(variance, cumulant, shift, part):
    """From a mean to the 97.5% point of a gamma law, once `part` of an unseen item is added."""
    variance, cumulant = variance + part * shift**2, cumulant + 2 * part * shift**3
    if variance < 1e-24:
        return 0
    skew = min(max(cumulant / variance**1.5, -2), 3)
    quantile = Z if abs(skew) < 1e-7 else 2 / skew * ((1 + skew * Z / 6 - skew**2 / 36) ** 3 - 1)
    return part * shift + sqrt(variance) * quantile


def typical(amounts, w):
    """The size of an amount that one unseen item would bring."""
    return ((w * amounts) @ (w * amounts) / (w @ amounts)) / (w @ w / w.sum())


def mean_cost(costs, w, units, c_max, multipliers, worst, own_worst):
    """`own_worst` is the cost of each item's worst wrong label, before its multiplier."""
    if not costs or None in costs:
        return Figure(None, len(w), len(set(units)))
    a, m, p = np.array(costs), multipliers, w / w.sum()
    costly = is_costly(a, m, worst)
    figure = core(a, w, units, [costly, ~costly])
    mean, n, price = figure.value, figure.effective_n, a / m
    stake = min(c_max, max(worst * typical(m, w), typical(m * own_worst, w)))
    part = 1 - min(1, (p @ m) / typical(m, w)) / 2
    variance = cumulant = upper_variance = 0
    if figure.variance > 1e-12:
        variance = min(figure.variance / n, figure.seen_variance)
        cumulant = 2 * (p @ (a - mean) ** 3) * (variance / figure.variance) ** 2
        # Every mistake on every item's multiplier.
        shuffled = (
            np.outer(p, p).ravel() @ (np.outer(price, m).ravel() - (p @ price) * (p @ m)) ** 2
        )
        upper_variance = variance * max(1, shuffled / figure.variance)
    low = mean - gamma_distance(variance, -cumulant, mean / n, part)
    high = mean + gamma_distance(upper_variance, cumulant, max(stake - mean, 0) / n, part)
    if len(set(m)) == 1:
        as_rate = max(0, 1 - n * (p @ (price * (worst - price))) / worst**2 / 2)
        low += as_rate * (stake * _lower_limit(mean / stake, n) - low)
        high += as_rate * (stake * (1 - _lower_limit(1 - mean / stake, n)) - high)
    return replace(figure, ci_low=max(0, low), ci_high=min(c_max, high), scale=stake)


def change_without_each_unit(numerator, denominator, inside):
    """A ratio less the same ratio without a unit; 0 where nothing is left of the denominator."""
    whole = numerator.sum() / denominator.sum()
    top, bottom = ~inside @ numerator, ~inside @ denominator
    return whole - np.divide(top, bottom, out=np.full(len(inside), whole), where=bottom > 0)


def average(metric, truths, saids, w, units):
    """`macro_f1`, `weighted_f1` or `balanced_accuracy`, from a pair of masks for each label."""
    parts, present = [], []
    for label, (truth, said) in enumerate(zip(truths, saids, strict=True)):
        if metric == "balanced_accuracy":
            part = proportion(said, w * truth, units), w * (truth & said), w * truth
        else:
            part = f1(truth, said, w, units), 2 * w * (truth & said), w * truth + w * said
        if part[0].value is not None:
            parts.append((*part, w * truth))
            present.append(label)
    g = len(set(units))
    if not parts or (metric == "weighted_f1" and not np.any(truths)):
        return Figure(None, len(w), g)

    figures, tops, bottoms, supports = zip(*parts, strict=True)
    inside, supports = membership(units), np.array(supports)
    scores = np.array([figure.value for figure in figures])
    omega = supports.sum(axis=1) if metric == "weighted_f1" else np.ones(len(parts))
    omega = omega / omega.sum()
    theta = omega @ scores
    ratios = list(zip(scores, tops, bottoms, strict=True))
    e = np.array([inside @ (top - score * bottom) / bottom.sum() for score, top, bottom in ratios])
    z = omega @ e
    d = omega @ [change_without_each_unit(top, bottom, inside) for _, top, bottom in ratios]
    if metric == "weighted_f1":
        z = z + inside @ ((scores - theta) @ supports) / supports.sum()
        d = d + change_without_each_unit(scores @ supports, supports.sum(axis=0), inside)

    independent = omega**2 @ (e**2).sum(axis=1)
    inflation = max(1, z @ z / independent) if independent >= 1e-14 else 1

    def combine(distances):
        return min(sqrt(inflation * (distances @ distances)), distances.sum())

    g_eff = w.sum() ** 2 / ((inside @ w) ** 2).sum()
    half = t(g_eff - 1) * sqrt((g - 1) / g * (d @ d))
    centre = theta + (g - 1) / g * d.sum()
    below = combine(omega * (scores - [figure.ci_low for figure in figures]))
    above = combine(omega * ([figure.ci_high for figure in figures] - scores))
    return Figure(
        theta,
        n_items=len(w),
        n_units=g,
        std_error=sqrt(g / (g - 1) * (z @ z)) if g > 1 else None,
        ci_low=max(0, min(theta - below, centre - half)),
        ci_high=min(1, max(theta + above, centre + half)),
        g_eff=g_eff,
        k_eff=min(figure.k_eff for figure in figures),
        influences=z,
        deletions=d,
        votes=dict(zip(present, omega, strict=True)),
    )


def agreement(metric, truth, said, w, units, accuracy, class_sizes):
    """`mcc` or `cohen_kappa`. `class_sizes` holds each true category's effective sample size."""
    categories = np.unique([*truth, *said])
    truths, saids = truth[:, None] == categories, said[:, None] == categories

    def is_defined(kept):
        if metric == "mcc":
            return min(len(set(truth[kept])), len(set(said[kept]))) > 1
        return len({*truth[kept], *said[kept]}) > 1

    def room_and_value(weights):
        shares = weights / weights.sum()
        p, q = shares @ truths, shares @ saids
        room = np.sqrt((1 - p @ p) * (1 - q @ q)) if metric == "mcc" else 1 - p @ q
        return room, (shares @ (truth == said) - p @ q) / room

    if not is_defined(w > 0):
        return Figure(None, 0, 0)
    room, value = room_and_value(w)
    inside, g = membership(units), accuracy.n_units
    # A tiny imaginary step gives the slope in a unit's weight, free of rounding.
    z = np.array([room_and_value(w * (1 + 1e-20j * own))[1].imag * 1e20 for own in inside])
    d = value - np.array([room_and_value(w * r)[1] if is_defined(r) else 0 for r in ~inside])
    half = np.hypot(
        t(accuracy.g_eff - 1) * sqrt((g - 1) / g * (d @ d)), Z / (accuracy.effective_n + 2)
    )
    half = 2 if g == 1 else half
    n = accuracy.effective_n * room * (1 - value / 2)
    n = max(1, min(n, sum(sorted(class_sizes)[:-1])))
    j = max(value, 0) / (2 - value)
    rarer = n * min(j, 1 - j)
    m = n * (1 + rarer / (rarer + 5))
    low, high = (2 * x / (1 + x) for x in (_lower_limit(j, m), 1 - _lower_limit(1 - j, m)))
    return replace(
        accuracy,
        value=value,
        std_error=sqrt(g / (g - 1) * (z @ z)) if g > 1 else None,
        ci_low=max(-1, min(value - half, low)),
        ci_high=min(1, max(value + half, high)),
        effective_n=n,
        k_eff=min(accuracy.k_eff, n),
        influences=z,
        deletions=d,
    )
