"""The designs that the coverage benchmark samples from."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

# Each multiplier, and the share of items that have it.
MULTIPLIERS = {
    "none": {1.0: 1.0},
    "mild": {1.0: 0.6, 2.0: 0.3, 5.0: 0.1},
    "wide": {1.0: 0.8, 3.0: 0.18, 20.0: 0.02},
    "rare": {1.0: 0.98, 20.0: 0.02},
}


@dataclass(frozen=True)
class Scenario:
    units: int
    size: str = "1"  # items a unit: 1, 20 or lognormal
    correlation: float = 0.0  # within units, of errors and of the rare label
    accuracy: float = 0.9  # the baseline's
    labels: int = 3
    rare_share: float = 0.1
    weights: str = "none"  # or unit, item, or class (the rare label is oversampled)
    multipliers: str = "none"
    abstains: bool = False
    candidate: str = "gain"  # 30% fewer errors; or a tie; or a costly tie
    miss_cost: float = 10  # of a wrong label for an item of the rare label; others cost 1
    buckets: bool = False  # the other labels go in twos
    unanswerable: float = 0.0  # the share of such items
    largest_on: str = "any"  # the largest multiplier: or on the rare label alone, or on hard items
    shape: str = "plain"  # or sets, tree or grades
    has_scores: bool = False  # for each label

    @property
    def is_rich(self) -> bool:
        return self.units >= 200 and self.correlation <= 0.1 and self.accuracy <= 0.9


def grid() -> list[Scenario]:
    """Every design as a tie and as a gain. The other factors are dealt out evenly at random.

    Every third design comes again with buckets and unanswerable items.
    """
    shapes = [("1", 0.0), *product(("20", "lognormal"), (0.0, 0.1, 0.5))]
    designs = list(product((10, 30, 200), shapes, ("tie", "gain")))
    random = np.random.default_rng(0)
    factors = [
        (0.5, 0.8, 0.9, 0.99),
        (2, 3, 10),
        (0.1, 0.01),
        ("none", "unit", "item", "class"),
        ("none", "wide"),
        (False, True),
    ]
    dealt = [[f[i % len(f)] for i in random.permutation(len(designs))] for f in factors]
    plain = [
        Scenario(units, *shape, *others, candidate)
        for (units, shape, candidate), *others in zip(designs, *dealt, strict=True)
    ]
    return plain + [replace(s, labels=5, buckets=True, unanswerable=0.1) for s in plain[::3]]


def shapes() -> list[Scenario]:
    """Seven designs as a tie and as a gain, for each shape. The first three have scores too."""
    designs = [
        (30, "1", 0.0),
        (200, "1", 0.0),
        (10, "20", 0.1),
        (10, "lognormal", 0.5),
        (30, "5", 0.5),
        (30, "lognormal", 0.1),
        (200, "2", 0.1),
    ]
    crossed = list(product(designs, ("tie", "gain")))
    random, found = np.random.default_rng(0), []
    factors = [(0.5, 0.8, 0.9, 0.99), (0.1, 0.02), ("none", "unit", "item")]
    for shape in ("sets", "tree", "grades"):
        dealt = [[f[i % len(f)] for i in random.permutation(len(crossed))] for f in factors]
        for (design, candidate), accuracy, rare, weights in zip(crossed, *dealt, strict=True):
            own = {"shape": shape, "has_scores": design in designs[:3] and shape != "grades"}
            found.append(Scenario(*design, accuracy, 6, rare, weights, candidate=candidate, **own))
    return found


def sheets() -> list[Scenario]:
    """Independent rows, under rubrics where all mistakes cost the same and where they do not."""
    rubrics = [
        {"labels": 2, "rare_share": 0.5, "miss_cost": 1},
        {"labels": 2, "rare_share": 0.3, "miss_cost": 4},
        {"labels": 3, "rare_share": 0.1},
        {"labels": 5, "rare_share": 0.2, "buckets": True, "unanswerable": 0.1, "abstains": True},
    ]
    return [
        Scenario(rows, accuracy=accuracy, multipliers=multipliers, **rubric)
        for rows, accuracy, multipliers, rubric in product(
            (150, 500), (0.7, 0.85, 0.95), MULTIPLIERS, rubrics
        )
    ]


def costly_ties() -> list[Scenario]:
    """The candidate makes fewer cheap mistakes and a few more of the worst, at the same cost."""
    designs = [(150, "1", 0.0), (500, "1", 0.0), (30, "20", 0.1)]
    return [
        Scenario(*design, accuracy, multipliers=multipliers, candidate="costly tie")
        for design, accuracy, multipliers in product(designs, (0.7, 0.85, 0.95), ("none", "wide"))
    ]


def concentrated() -> list[Scenario]:
    """The largest multiplier is on the costliest label, or on items often answered wrongly."""
    kinds = [
        {"largest_on": "rare label", "rare_share": 0.02},
        {"largest_on": "hard items", "labels": 2, "rare_share": 0.5, "miss_cost": 1},
    ]
    return [
        Scenario(rows, accuracy=accuracy, multipliers="rare", **kind)
        for kind, rows, accuracy in product(kinds, (150, 500), (0.7, 0.85, 0.95))
    ]
