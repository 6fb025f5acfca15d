"""The cost of each mistake by the rubric's rules, without a table of all label pairs."""

import itertools
from collections import Counter, defaultdict

from fourcounts.rubric.keys import CostPair, Costs, RubricKeys


def bucket_ids(rubric: RubricKeys) -> dict[str, int]:
    """A number for each label's bucket. Declared buckets follow the labels."""
    ids = {label: i for i, label in enumerate(rubric.labels)}
    for i, bucket in enumerate(rubric.buckets, start=len(rubric.labels)):
        ids.update(dict.fromkeys(rubric.members(bucket), i))
    return ids


def winning_rules(rubric: RubricKeys, costs: Costs) -> dict[tuple[str, str], list[int]]:
    """For each mistake that `pairs` covers, the positions of its most specific rules."""
    found: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for i, pair in enumerate(costs.pairs):
        named = sum(rubric.label(word) is not None for word in (pair.reference, pair.predicted))
        for cell in itertools.product(rubric.expand(pair.reference), rubric.expand(pair.predicted)):
            if cell[0] != cell[1]:
                found[cell].append((named, i))
    return {
        cell: [i for named, i in rules if named == max(rules)[0]] for cell, rules in found.items()
    }


def pair_rules(rubric: RubricKeys, costs: Costs) -> dict[tuple[str, str], str]:
    """For each mistake that `pairs` covers, the name of the rule that sets its cost."""
    return {cell: _name(costs.pairs[i[0]]) for cell, i in winning_rules(rubric, costs).items()}


def amounts(costs: Costs) -> dict[str, float]:
    """Each cost that the rubric sets, by the name of its rule."""
    named = costs.model_dump(exclude={"pairs", "multiplier"}, exclude_none=True)
    return named | {_name(pair): pair.cost for pair in costs.pairs}


def pair_costs(rubric: RubricKeys, costs: Costs) -> dict[tuple[str, str], float]:
    amount = amounts(costs)
    return {cell: amount[rule] for cell, rule in pair_rules(rubric, costs).items()}


def wrong_label_rules(rubric: RubricKeys, costs: Costs) -> dict[str, set[str]]:
    """For each reference label, the rules that price some wrong label for it."""
    bucket = bucket_ids(rubric)
    size = Counter(bucket.values())
    possible: dict[str, set[str]] = {label: set() for label in rubric.labels}
    covered: Counter[tuple[str, bool]] = Counter()
    for (reference, predicted), rule in pair_rules(rubric, costs).items():
        possible[reference].add(rule)
        covered[reference, bucket[reference] == bucket[predicted]] += 1
    for label, found in possible.items():
        if covered[label, True] < size[bucket[label]] - 1:
            found.add("within_bucket")
        if covered[label, False] < len(rubric.labels) - size[bucket[label]]:
            found.add("cross_bucket")
    return possible


def worst_costs(rubric: RubricKeys, costs: Costs) -> dict[str, float]:
    """The cost of the costliest wrong label for each reference label."""
    amount, possible = amounts(costs), wrong_label_rules(rubric, costs)
    return {label: max(amount[rule] for rule in rules) for label, rules in possible.items()}


def _name(pair: CostPair) -> str:
    return f"{pair.reference}->{pair.predicted}"
