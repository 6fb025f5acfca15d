"""The cost of each mistake by the rubric's rules, without a table of all label pairs."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from fourcounts.rubric.keys import CostPair, Costs, RubricKeys


class Bill(NamedTuple):
    """What a mistake pays: one rule's amount, and so many times `per_step`."""

    rule: str
    steps: int = 0


def bucket_ids(rubric: RubricKeys) -> dict[str, int]:
    """The class of each answer's outermost bucket, or its own."""
    return {name: rubric.tree.paths[code][0] for code, name in enumerate(rubric.answers)}


def codes_of(rubric: RubricKeys, word: str) -> list[int]:
    """The answers that a label's or a bucket's name stands for."""
    class_, n_answers = rubric.tree.named(word), len(rubric.answers)
    return [] if class_ is None else [c for c in rubric.tree.within[class_] if c < n_answers]


def winning_rules(rubric: RubricKeys, costs: Costs) -> dict[tuple[str, str], list[int]]:
    """For each mistake that `pairs` covers, the positions of its most specific rules.

    Those name the most labels, and no other rule lies as deep in the buckets on both sides.
    """
    tree, names = rubric.tree, rubric.answers
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    depths: dict[int, tuple[int, int, int]] = {}
    for i, pair in enumerate(costs.pairs):
        truth, guess = tree.named(pair.reference), tree.named(pair.predicted)
        if truth is None or guess is None:
            continue
        n_named = (truth < tree.n_labels) + (guess < tree.n_labels)
        depths[i] = n_named, len(tree.paths[truth]), len(tree.paths[guess])
        sides = codes_of(rubric, pair.reference), codes_of(rubric, pair.predicted)
        for reference, predicted in itertools.product(*sides):
            if reference != predicted:
                found[names[reference], names[predicted]].append(i)

    def beats(one: int, other: int) -> bool:
        a, b = depths[one], depths[other]
        return a[0] > b[0] or (a != b and all(x >= y for x, y in zip(a, b, strict=True)))

    return {
        cell: [i for i in rules if not any(beats(other, i) for other in rules if other != i)]
        for cell, rules in found.items()
    }


def pair_rules(rubric: RubricKeys, costs: Costs) -> dict[tuple[str, str], str]:
    """For each mistake that `pairs` covers, the name of the rule that sets its cost."""
    return {cell: _name(costs.pairs[i[0]]) for cell, i in winning_rules(rubric, costs).items()}


def amounts(costs: Costs) -> dict[str, float]:
    """Each cost that the rubric sets, by the name of its rule."""
    named = costs.model_dump(exclude={"pairs", "multiplier", "labels"}, exclude_none=True)
    return named | {_name(pair): pair.cost for pair in costs.pairs}


def pair_costs(rubric: RubricKeys, costs: Costs) -> dict[tuple[str, str], float]:
    """The mistakes that have a cost of their own. With `per_step`, that is all of them."""
    amount, bucket, stepped = amounts(costs), bucket_ids(rubric), {}
    if costs.per_step is not None:
        for (i, truth), (j, guess) in itertools.permutations(enumerate(rubric.labels), 2):
            base = costs.within_bucket if bucket[truth] == bucket[guess] else costs.cross_bucket
            stepped[truth, guess] = (base or 0) + costs.per_step * abs(i - j)
    return stepped | {cell: amount[rule] for cell, rule in pair_rules(rubric, costs).items()}


def default_guess_cost(rubric: RubricKeys, costs: Costs) -> float:
    if rubric.multi_label:
        return max(costs.missed or 0, costs.false_alarm or 0)
    return (costs.cross_bucket or 0) + (costs.per_step or 0) * (len(rubric.labels) - 1)


def guess_cost(rubric: RubricKeys, costs: Costs) -> float:
    """The cost of answering an unanswerable item."""
    own = costs.confident_guess
    return default_guess_cost(rubric, costs) if own is None else own


def decision_rules(rubric: RubricKeys, costs: Costs, kind: str) -> list[tuple[str, float]]:
    """The name and amount of the rule that sets each label's `missed`, or its `false_alarm`."""
    own = {
        rubric.tree.named(word): (f"{word}.{kind}", amount)
        for word, each in costs.labels.items()
        if (amount := getattr(each, kind)) is not None
    }
    usual = kind, getattr(costs, kind)
    return [
        next((own[class_] for class_ in reversed(path) if class_ in own), usual)
        for path in rubric.tree.paths[: len(rubric.labels)]
    ]


def wrong_label_rules(rubric: RubricKeys, costs: Costs) -> dict[str, set[str]]:
    """For each reference, the rules that price some wrong answer to it, without `per_step`."""
    bucket = bucket_ids(rubric)
    size = Counter(bucket.values())
    possible: dict[str, set[str]] = {label: set() for label in bucket}
    covered: Counter[tuple[str, bool]] = Counter()
    for (reference, predicted), rule in pair_rules(rubric, costs).items():
        possible[reference].add(rule)
        covered[reference, bucket[reference] == bucket[predicted]] += 1
    for label, found in possible.items():
        if covered[label, True] < size[bucket[label]] - 1:
            found.add("within_bucket")
        if covered[label, False] < len(bucket) - size[bucket[label]]:
            found.add("cross_bucket")
    return possible


def billing(rubric: RubricKeys, costs: Costs) -> Callable[[str, str, str], frozenset[Bill]]:
    """From a mistake's reference, answer and outcome, to the bills of which it pays the highest."""
    pairs, worst = pair_rules(rubric, costs), wrong_label_rules(rubric, costs)
    bucket, is_stepped = bucket_ids(rubric), costs.per_step is not None
    place = {name: i * is_stepped for i, name in enumerate(rubric.answers)}

    def bill(truth: str, guess: str) -> Bill:
        if rule := pairs.get((truth, guess)):
            return Bill(rule)
        rule = "within_bucket" if bucket[truth] == bucket[guess] else "cross_bucket"
        return Bill(rule, abs(place[truth] - place[guess]))

    def bills(truth: str, guess: str, outcome: str) -> frozenset[Bill]:
        if truth not in place:
            farthest = Bill("cross_bucket", place[rubric.labels[-1]])
            return frozenset(
                [farthest if costs.confident_guess is None else Bill("confident_guess")]
            )
        if outcome not in ("invalid", "missing"):
            return frozenset([bill(truth, guess) if guess in place else Bill(outcome)])
        if not is_stepped:
            return frozenset(map(Bill, worst[truth]))
        most_steps = dict(sorted(bill(truth, other) for other in place if other != truth))
        return frozenset(itertools.starmap(Bill, most_steps.items()))

    return bills


def worst_costs(rubric: RubricKeys, costs: Costs) -> dict[str, float]:
    """The costliest wrong answer to each reference; with `multi_label`, about each label."""
    if rubric.multi_label:
        rules = (decision_rules(rubric, costs, kind) for kind in ("missed", "false_alarm"))
        return {label: max(a[1], b[1]) for label, a, b in zip(rubric.labels, *rules, strict=True)}
    if costs.per_step is not None:
        own, labels = pair_costs(rubric, costs), rubric.labels
        return {truth: max(own.get((truth, guess), 0) for guess in labels) for truth in labels}
    amount, possible = amounts(costs), wrong_label_rules(rubric, costs)
    return {label: max(amount[rule] for rule in rules) for label, rules in possible.items()}


def _name(pair: CostPair) -> str:
    return f"{pair.reference}->{pair.predicted}"
