"""Synthetic populations with two models' answers, and their true figures.

Samples draw whole units with replacement, so a population's own figures are the exact truth.
"""

from dataclasses import dataclass

import numpy as np

from harness.coverage_scenarios import MULTIPLIERS, Scenario

UNANSWERABLE, ABSTAINED = -1, -2
RARE = 0  # the label that is rare, and costly to miss
COSTS = {
    "correct": 0,
    "correct_abstention": 0,
    "within_bucket": 0.2,
    "abstained": 0.5,
    "cross_bucket": 1,
}
OUTCOMES = (*COSTS, "confident_guess")  # a guess costs half as much as a miss of RARE
POPULATION_ITEMS = 100_000


class Units:
    """A population's units, and what happens to their items."""

    def __init__(self, s: Scenario, random: np.random.Generator) -> None:
        self.random, self.correlation = random, s.correlation
        n_units = POPULATION_ITEMS // (1 if s.size == "1" else 20)
        if s.size == "lognormal":
            self.sizes = np.ceil(random.lognormal(2.5, 1, n_units)).astype(int)
        else:
            self.sizes = np.full(n_units, int(s.size))
        self.of_item = np.repeat(np.arange(n_units), self.sizes)

    def happens(self, rate: float) -> np.ndarray:
        luck = self.random.random(len(self.of_item))
        if not self.correlation:
            return luck < rate
        scale = 1 / self.correlation - 1
        rates = self.random.beta(rate * scale, (1 - rate) * scale, len(self.sizes))
        return luck < rates[self.of_item]

    def weightings(self) -> dict[str, np.ndarray]:
        return {
            "none": np.ones(len(self.of_item)),
            "unit": self.random.lognormal(0, 0.5, len(self.sizes))[self.of_item],
            "item": self.random.choice([1.0, 5.0], len(self.of_item), p=[0.7, 0.3]),
        }


def sample(
    all_sizes: np.ndarray, random: np.random.Generator, n_units: int
) -> tuple[np.ndarray, np.ndarray]:
    """The items of some units, and for each item the number of its draw."""
    drawn = random.integers(len(all_sizes), size=n_units)
    sizes = all_sizes[drawn]
    shifts = np.cumsum(all_sizes)[drawn] - np.cumsum(sizes)
    draws = np.repeat(np.arange(n_units), sizes)
    return np.arange(len(draws)) + shifts[draws], draws


@dataclass(frozen=True)
class Population:
    sizes: np.ndarray  # by unit; the rest is by item, in the order of the units
    reference: np.ndarray
    weight: np.ndarray
    multiplier: np.ndarray
    predicted: np.ndarray  # the baseline's, then the candidate's
    outcome: np.ndarray  # a place in OUTCOMES
    cost: np.ndarray

    def terms(self, side: int, items: np.ndarray, labels: int) -> np.ndarray:
        """A row for each item, which `figures` takes once summed."""
        truth = self.reference[items, None] == np.arange(labels)
        said = self.predicted[side, items, None] == np.arange(labels)
        outcome = self.outcome[side, items, None] == np.arange(len(OUTCOMES))
        columns = np.column_stack([truth & said, truth, said, outcome, self.cost[side, items]])
        return columns * self.weight[items, None]

    def costly_share(self, miss_cost: float) -> float:
        """The share of units where the baseline makes a mistake at least half as bad as a miss."""
        is_costly = self.cost[0] >= self.multiplier * miss_cost / 2
        return np.logical_or.reduceat(is_costly, np.cumsum(self.sizes) - self.sizes).mean()


def populate(scenario: Scenario, random: np.random.Generator) -> Population:
    s, units = scenario, Units(scenario, random)
    sizes, n, happens = units.sizes, len(units.of_item), units.happens

    def answers(error: float) -> np.ndarray:
        wrong = (reference + random.integers(1, s.labels, n)) % s.labels
        wrong[random.random(n) < 0.3 * s.abstains] = ABSTAINED
        right = np.where(reference == UNANSWERABLE, ABSTAINED, reference)
        is_wrong = happens(error)
        if s.largest_on == "hard items":
            is_wrong = np.where(multiplier == max(shares), happens(0.5), is_wrong)
        return np.where(is_wrong, wrong, right)

    sampled_share = 0.3 if s.weights == "class" else s.rare_share
    is_rare = happens(sampled_share)
    reference = np.where(is_rare, RARE, random.integers(1, s.labels, n))
    if s.unanswerable:
        reference[happens(s.unanswerable) & ~is_rare] = UNANSWERABLE
    by_class = np.where(is_rare, s.rare_share / 0.3, (1 - s.rare_share) / 0.7)
    weight = (units.weightings() | {"class": by_class})[s.weights]
    shares = MULTIPLIERS[s.multipliers]
    multiplier = random.choice(list(shares), n, p=list(shares.values()))
    if s.largest_on == "rare label":
        multiplier = np.where(is_rare, max(shares), min(shares))
    # The candidate repeats the baseline on half the items.
    error = 1 - s.accuracy
    baseline = answers(error)
    own = answers(error if s.candidate == "tie" else 0.4 * error)
    predicted = np.array([baseline, np.where(random.random(n) < 0.5, baseline, own)])
    if s.candidate == "tie":  # each unit gets a twin with the models swapped: the tie is exact
        predicted = np.hstack([predicted, predicted[::-1]])
        sizes, reference, weight, multiplier = (
            np.tile(x, 2) for x in (sizes, reference, weight, multiplier)
        )
    if s.candidate == "costly tie":  # new misses use up the saving, to within one item's cost
        predicted[1, is_rare] = baseline[is_rare]
        costs = _judge(s, reference, predicted)[1] @ (weight * multiplier)
        found = random.permutation(np.flatnonzero(is_rare & (baseline == RARE)))
        spent = np.cumsum(s.miss_cost * (weight * multiplier)[found])
        predicted[1, found[spent <= costs[0] - costs[1]]] = RARE + 1
    outcome, cost = _judge(s, reference, predicted)
    return Population(sizes, reference, weight, multiplier, predicted, outcome, cost * multiplier)


def bucket_of(label: np.ndarray | int) -> np.ndarray | int:
    """RARE is alone, and the other labels go in twos."""
    return (label + 1) // 2


def _judge(s: Scenario, reference: np.ndarray, said: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each answer's outcome, and its cost before the multiplier."""
    cases = {
        "correct": said == reference,
        "correct_abstention": (reference == UNANSWERABLE) & (said == ABSTAINED),
        "confident_guess": reference == UNANSWERABLE,
        "abstained": said == ABSTAINED,
        "within_bucket": s.buckets & (bucket_of(said) == bucket_of(reference)),
    }
    crossed = OUTCOMES.index("cross_bucket")
    outcome = np.select(list(cases.values()), list(map(OUTCOMES.index, cases)), crossed)
    cost = np.array([*COSTS.values(), s.miss_cost / 2])[outcome]
    return outcome, np.where((outcome == crossed) & (reference == RARE), s.miss_cost, cost)


def _parts(sums: np.ndarray) -> list[np.ndarray]:
    """By label the true positives, support and predictions; and then the outcomes."""
    first = -len(OUTCOMES) - 1
    return [*np.split(sums[..., :first], 3, axis=-1), sums[..., first:-1]]


@np.errstate(divide="ignore", invalid="ignore")
def by_label(sums: np.ndarray) -> dict[str, np.ndarray]:
    """Each label's figures from summed terms. The last axis is the label."""
    tp, support, said, outcomes = _parts(sums)
    return {
        "precision": tp / said,
        "recall": tp / support,
        "f1": 2 * tp / (support + said),
        "false_positive_rate": (said - tp) / (outcomes.sum(-1, keepdims=True) - support),
    }


@np.errstate(divide="ignore", invalid="ignore")
def figures(sums: np.ndarray) -> dict[str, np.ndarray]:
    """Every figure from summed terms, and NaN if undefined. Those of a class are for RARE."""
    _, support, said, outcomes = _parts(sums)
    n = dict(zip(OUTCOMES, np.moveaxis(outcomes, -1, 0), strict=True))
    total, answerable, answered = outcomes.sum(-1), support.sum(-1), said.sum(-1)
    right = n["correct"] + n["correct_abstention"]
    # For MCC and kappa, unanswerable and abstained are one more category.
    unanswerable = n["correct_abstention"] + n["confident_guess"]
    unanswered = n["correct_abstention"] + n["abstained"]
    chance = (support * said).sum(-1) + unanswerable * unanswered
    true_squares = (support**2).sum(-1) + unanswerable**2
    said_squares = (said**2).sum(-1) + unanswered**2
    spreads = (total**2 - true_squares) * (total**2 - said_squares)
    own = by_label(sums)
    return {name: values[..., RARE] for name, values in own.items()} | {
        "strict_accuracy": right / total,
        "bucketed_accuracy": (right + n["within_bucket"]) / total,
        "confident_guess_rate": n["confident_guess"] / unanswerable,
        "answered_accuracy": n["correct"] / answered,
        "micro_f1": 2 * n["correct"] / (answerable + answered),
        "macro_f1": np.nanmean(own["f1"], -1),
        "weighted_f1": np.nansum(own["f1"] * support, -1) / answerable,
        "balanced_accuracy": np.nanmean(own["recall"], -1),
        "mcc": (right * total - chance) / np.sqrt(spreads),
        "cohen_kappa": (right * total - chance) / (total**2 - chance),
        "expected_cost": sums[..., -1] / total,
    }
