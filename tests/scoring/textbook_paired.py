"""Differences between two models, item by item, as an oracle for the paired SQL."""

from dataclasses import replace
from math import sqrt

import numpy as np

from tests.scoring import textbook
from tests.scoring import textbook_intervals as intervals
from tests.scoring.textbook import ALL, RATES
from tests.scoring.textbook_intervals import Z, core, t


def shared(items_a, items_b):
    """Both models' items. One that is excluded for either is excluded for both."""
    excluded = {item.item_id for item in (*items_a, *items_b) if item.excluded}
    return [
        [replace(item, excluded=item.item_id in excluded) for item in items]
        for items in (items_a, items_b)
    ]


def _ratios(cell, rubric):
    """Each item's numerator and denominator, for the metrics that are one ratio."""
    every = np.ones(len(cell.items))
    correct = cell.has("outcome", ["correct"])
    answered, answerable = (cell.has(side, rubric["labels"]) for side in ("predicted", "reference"))
    found = {(name, ALL): (cell.has("outcome", hits), every) for name, hits in RATES.items()}
    found["confident_guess_rate", ALL] = answered & ~answerable, ~answerable
    found["answered_accuracy", ALL] = correct, answered
    found["micro_f1", ALL] = correct, answered / 2 + answerable / 2
    found["missing_rate", ALL] = cell.has("outcome", ["missing"]), every
    found["expected_cost", ALL] = np.array([item.cost or 0 for item in cell.items]), every
    for level, name in textbook.classes(rubric):
        prefix = "bucket_" if level == "bucket" else ""
        truth, said = _sides(cell, rubric, name)
        found[f"{prefix}precision", name] = truth & said, said
        found[f"{prefix}recall", name] = truth & said, truth
        found[f"{prefix}f1", name] = truth & said, truth / 2 + said / 2
        found[f"{prefix}false_positive_rate", name] = said & ~truth, ~truth
        if name == rubric.get("positive"):
            found["alert_rate", ALL] = said, every
            found["miss_rate", ALL] = truth & ~said, every
    return {key: np.array(parts, dtype=float) for key, parts in found.items()}


def _sides(cell, rubric, name):
    return [cell.has(side, textbook.members(rubric, name)) for side in ("reference", "predicted")]


def _mean_change(size, difference, stake, span):
    n = size.effective_n
    centre = n * difference / (n + 2)
    square = (n * (size.variance + difference**2) + 2 * stake**2) / (n + 2)
    half = Z * sqrt((square - centre**2) / (n + 2))
    low, high = min(centre - half, difference), max(centre + half, difference)
    return _row(size, size.std_error, low, high, span)


def _jackknife(size, difference, effects, unseen, span=1):
    (z_a, d_a), (z_b, d_b) = effects
    z, d, g = z_b - z_a, d_b - d_a, size.n_units
    if g == 1:
        return _row(size, None, -span, span, span)
    half = sqrt(t(size.g_eff - 1) ** 2 * (g - 1) / g * (d @ d) + Z**2 * unseen)
    return _row(size, sqrt(g / (g - 1) * (z @ z)), difference - half, difference + half, span)


def _row(size, error, low, high, span):
    return {
        "std_error": error,
        "ci_low": max(-span, low),
        "ci_high": min(span, high),
        "n_items": size.n_items,
        "n_units": size.n_units,
        "effective_units": size.g_eff,
    }


class Duel:
    """Two models' counted items in one cell."""

    def __init__(self, a, b, rubric):
        self.cells, self.rubric = (a, b), rubric
        self.w, self.units = np.array(a.weights), a.column("unit")
        self.ratios = [_ratios(cell, rubric) for cell in self.cells]

    def change(self, key):
        """The mean change of a metric, over the items that count for either model."""
        (y_a, x_a), (y_b, x_b) = (ratios[key] for ratios in self.ratios)
        x, differs = np.maximum(x_a, x_b), (x_a != x_b) | (y_a != y_b)
        events = differs
        if key[0] == "expected_cost":
            multipliers, worst = (
                self.cells[0].column("multiplier"),
                textbook.worst_cost(self.rubric),
            )
            events = intervals.is_costly(abs(y_b - y_a), multipliers, worst)
        change = (y_b - y_a) / np.where(x > 0, x, 1)
        return core(change, self.w * x, self.units, [events, ~differs])

    def disagreement(self, name, with_truth):
        (truth, a), (_, b) = (_sides(cell, self.rubric, name) for cell in self.cells)
        return core(a != b, self.w * (a | b | (truth & with_truth)), self.units, [a != b, a == b])

    def ratio_interval(self, key, difference):
        metric, name = key[0].removeprefix("bucket_"), key[1]
        w, parts = self.w, [ratios[key] for ratios in self.ratios]
        if metric == "expected_cost":
            m, c_max = self.cells[0].column("multiplier"), self.cells[0].c_max
            stake = min(c_max, textbook.worst_cost(self.rubric) * intervals.typical(m, w))
            size, changes = self.change(key), abs(parts[1][0] - parts[0][0])
            if len(set(m)) == 1 and np.allclose(changes[changes > 0], stake):
                return _mean_change(size, difference, stake, stake)
            size.variance = min(size.variance, size.effective_n * size.seen_variance)
            return _mean_change(size, difference, stake / sqrt(1 + size.k_eff / 5), c_max)
        if metric in ("precision", "f1"):
            size = self.disagreement(name, with_truth=metric == "f1")
        else:
            size = self.change(key)
            if np.array_equal(parts[0][1], parts[1][1]):
                return _mean_change(size, difference, 1, 1)
        n = size.effective_n
        if metric == "precision":
            others = w[~_sides(self.cells[0], self.rubric, name)[0]]
            if others.any():
                said = w @ np.maximum(parts[0][1], parts[1][1])
                n = min(n, said * others.sum() / (others @ others))
        if name != ALL and not _sides(self.cells[0], self.rubric, name)[0].any():
            n = 0
        inside = intervals.membership(self.units)
        effects = [
            (
                inside @ (w * (y - x * (w @ y) / (w @ x))) / (w @ x),
                intervals.change_without_each_unit(w * y, w * x, inside),
            )
            for y, x in parts
        ]
        return _jackknife(size, difference, effects, 1 / (n + 2) ** 2)

    def interval(self, key, a, b):
        difference = b.value - a.value
        if key in self.ratios[0]:
            return self.ratio_interval(key, difference)
        size = self.change(("strict_accuracy", ALL))
        effects = [(figure.influences, figure.deletions) for figure in (a, b)]
        if key[0] in ("mcc", "cohen_kappa"):
            n = min(size.effective_n, a.effective_n, b.effective_n)
            return _jackknife(size, difference, effects, 1 / (n + 2) ** 2, span=2)
        unseen = 0
        for label in a.votes | b.votes:
            name, n = self.rubric["labels"][label], 0
            if key[0] == "balanced_accuracy":
                n = self.change(("recall", name)).effective_n
            elif label in a.votes and label in b.votes:
                n = self.disagreement(name, with_truth=True).effective_n
            unseen += (max(a.votes.get(label, 0), b.votes.get(label, 0)) / (n + 2)) ** 2
        return _jackknife(size, difference, effects, unseen)


def differences(cell_a, cell_b, rubric):
    """Every row of a cell, by (metric, class)."""
    figures_a, figures_b = (textbook.metrics(cell, rubric) for cell in (cell_a, cell_b))
    usual, whole = (
        Duel(cell_a.counted(excluded), cell_b.counted(excluded), rubric)
        for excluded in (False, True)
    )
    rows = {}
    for key, a in figures_a.items():
        if key[0].startswith("baseline_"):
            continue
        b = figures_b[key]
        row = rows[key] = {"baseline": a.value, "candidate": b.value}
        if a.value is None or b.value is None:
            row |= dict.fromkeys(("difference", "std_error", "ci_low", "ci_high"))
        else:
            duel = whole if key[0] == "missing_rate" else usual
            row |= {"difference": b.value - a.value} | duel.interval(key, a, b)
    return rows
