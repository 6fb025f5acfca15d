"""The cost of each mistake by the rubric's rules, without a table of all label pairs."""

import itertools
from collections import Counter, defaultdict

from fourcounts.rubric.model import Costs, Rubric


def bucket_ids(rubric: Rubric) -> dict[str, int]:
    """A number for each label's bucket. Declared buckets follow the labels."""
    ids = {label: i for i, label in enumerate(rubric.labels)}
    for i, bucket in enumerate(rubric.buckets, start=len(rubric.labels)):
        ids.update(dict.fromkeys(rubric.members(bucket), i))
    return ids


def winning_rules(rubric: Rubric, costs: Costs) -> dict[tuple[str, str], list[int]]:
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


def pair_costs(rubric: Rubric, costs: Costs) -> dict[tuple[str, str], float]:
    return {cell: costs.pairs[i[0]].cost for cell, i in winning_rules(rubric, costs).items()}


def worst_costs(rubric: Rubric, costs: Costs) -> dict[str, float]:
    """The cost of the costliest wrong label for each reference label."""
    bucket = bucket_ids(rubric)
    size = Counter(bucket.values())
    possible: dict[str, list[float]] = {label: [] for label in rubric.labels}
    covered: Counter[tuple[str, bool]] = Counter()
    for (reference, predicted), cost in pair_costs(rubric, costs).items():
        possible[reference].append(cost)
        covered[reference, bucket[reference] == bucket[predicted]] += 1
    for label, found in possible.items():
        if covered[label, True] < size[bucket[label]] - 1:
            found.append(costs.within_bucket)
        if covered[label, False] < len(rubric.labels) - size[bucket[label]]:
            found.append(costs.cross_bucket)
    return {label: max(found) for label, found in possible.items()}
