"""Synthetic populations with two models' answers, and their true figures.

Samples draw whole units with replacement, so a population's own figures are the exact truth.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

ABSTAINED = -2
RARE = 0  # the label that is rare, and costly to miss
COSTS = {"miss": 10, "other": 1, "abstained": 0.5}
POPULATION_ITEMS = 100_000


@dataclass(frozen=True)
class Scenario:
    units: int
    size: str  # items a unit: 1, 20 or lognormal
    correlation: float  # within units, of errors and of the rare label
    accuracy: float  # the baseline's
    labels: int
    rare_share: float
    weights: str  # none, unit, item, or class (the rare label is oversampled)
    multipliers: bool
    abstains: bool
    is_tie: bool  # otherwise the candidate makes 30% fewer errors

    @property
    def is_rich(self) -> bool:
        return self.units >= 200 and self.correlation <= 0.1 and self.accuracy <= 0.9


def grid() -> list[Scenario]:
    """Every design as a tie and as a gain. The other factors are dealt out evenly at random."""
    shapes = [("1", 0.0), *product(("20", "lognormal"), (0.0, 0.1, 0.5))]
    designs = list(product((10, 30, 200), shapes, (True, False)))
    random = np.random.default_rng(0)
    factors = [
        (0.5, 0.8, 0.9, 0.99),
        (2, 3, 10),
        (0.1, 0.01),
        ("none", "unit", "item", "class"),
        (False, True),
        (False, True),
    ]
    dealt = [[f[i % len(f)] for i in random.permutation(len(designs))] for f in factors]
    return [
        Scenario(units, *shape, *others, is_tie)
        for (units, shape, is_tie), *others in zip(designs, *dealt, strict=True)
    ]


@dataclass(frozen=True)
class Population:
    sizes: np.ndarray  # by unit; the rest is by item, in the order of the units
    reference: np.ndarray
    weight: np.ndarray
    multiplier: np.ndarray
    predicted: np.ndarray  # the baseline's, then the candidate's
    cost: np.ndarray

    def sample(self, random: np.random.Generator, n_units: int) -> tuple[np.ndarray, np.ndarray]:
        """The items of some units, and for each item the number of its draw."""
        drawn = random.integers(len(self.sizes), size=n_units)
        sizes = self.sizes[drawn]
        shifts = np.cumsum(self.sizes)[drawn] - np.cumsum(sizes)
        draws = np.repeat(np.arange(n_units), sizes)
        return np.arange(len(draws)) + shifts[draws], draws

    def terms(self, side: int, items: np.ndarray, labels: int) -> np.ndarray:
        """A row for each item, which `figures` takes once summed."""
        truth = self.reference[items, None] == np.arange(labels)
        said = self.predicted[side, items, None] == np.arange(labels)
        columns = np.column_stack([truth & said, truth, said, self.cost[side, items]])
        return columns * self.weight[items, None]


def populate(scenario: Scenario, random: np.random.Generator) -> Population:
    s = scenario
    n_units = POPULATION_ITEMS // (1 if s.size == "1" else 20)
    if s.size == "lognormal":
        sizes = np.ceil(random.lognormal(2.5, 1, n_units)).astype(int)
    else:
        sizes = np.full(n_units, int(s.size))
    unit = np.repeat(np.arange(n_units), sizes)
    n = len(unit)

    def happens(rate: float) -> np.ndarray:
        if not s.correlation:
            return random.random(n) < rate
        scale = 1 / s.correlation - 1
        return random.random(n) < random.beta(rate * scale, (1 - rate) * scale, n_units)[unit]

    def answers(error: float) -> np.ndarray:
        wrong = (reference + random.integers(1, s.labels, n)) % s.labels
        wrong[random.random(n) < 0.3 * s.abstains] = ABSTAINED
        return np.where(happens(error), wrong, reference)

    sampled_share = 0.3 if s.weights == "class" else s.rare_share
    is_rare = happens(sampled_share)
    reference = np.where(is_rare, RARE, random.integers(1, s.labels, n))
    weight = {
        "none": np.ones(n),
        "unit": random.lognormal(0, 0.5, n_units)[unit],
        "item": random.choice([1.0, 5.0], n, p=[0.7, 0.3]),
        "class": np.where(is_rare, s.rare_share / 0.3, (1 - s.rare_share) / 0.7),
    }[s.weights]
    multiplier = random.choice(
        [1.0, 3.0, 20.0] if s.multipliers else [1.0] * 3, n, p=[0.8, 0.18, 0.02]
    )
    # The candidate repeats the baseline on half the items.
    error = 1 - s.accuracy
    baseline = answers(error)
    own = answers(error if s.is_tie else 0.4 * error)
    predicted = np.array([baseline, np.where(random.random(n) < 0.5, baseline, own)])
    if s.is_tie:  # each unit gets a twin with the models swapped, which makes the tie exact
        predicted = np.hstack([predicted, predicted[::-1]])
        sizes, reference, weight, multiplier = (
            np.tile(x, 2) for x in (sizes, reference, weight, multiplier)
        )
    cost = np.select(
        [predicted == reference, predicted == ABSTAINED, np.tile(reference == RARE, (2, 1))],
        [0, COSTS["abstained"], COSTS["miss"]],
        COSTS["other"],
    )
    return Population(sizes, reference, weight, multiplier, predicted, cost * multiplier)


@np.errstate(divide="ignore", invalid="ignore")
def by_label(sums: np.ndarray) -> dict[str, np.ndarray]:
    """Each label's figures from summed terms. The last axis is the label."""
    tp, support, said = np.split(sums[..., :-1], 3, axis=-1)
    return {
        "precision": tp / said,
        "recall": tp / support,
        "f1": 2 * tp / (support + said),
        "false_positive_rate": (said - tp) / (support.sum(-1, keepdims=True) - support),
    }


@np.errstate(divide="ignore", invalid="ignore")
def figures(sums: np.ndarray) -> dict[str, np.ndarray]:
    """Every figure from summed terms, and NaN if undefined. Those of a class are for RARE."""
    tp, support, said = np.split(sums[..., :-1], 3, axis=-1)
    right, total, answered = tp.sum(-1), support.sum(-1), said.sum(-1)
    own = by_label(sums)
    chance = (support * said).sum(-1)
    said_squares = (said**2).sum(-1) + (total - answered) ** 2
    spreads = (total**2 - (support**2).sum(-1)) * (total**2 - said_squares)
    return {name: values[..., RARE] for name, values in own.items()} | {
        "strict_accuracy": right / total,
        "answered_accuracy": right / answered,
        "micro_f1": 2 * right / (total + answered),
        "macro_f1": np.nanmean(own["f1"], -1),
        "weighted_f1": np.nansum(own["f1"] * support, -1) / total,
        "balanced_accuracy": np.nanmean(own["recall"], -1),
        "mcc": (right * total - chance) / np.sqrt(spreads),
        "cohen_kappa": (right * total - chance) / (total**2 - chance),
        "expected_cost": sums[..., -1] / total,
    }
