"""The weight or cost at which the winner of a comparison changes, solved for exactly."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from fourcounts import sql
from fourcounts.base.database import Row, rows
from fourcounts.base.metrics import METRICS
from fourcounts.base.text import column_key
from fourcounts.rubric import costs as cost_rules
from fourcounts.rubric.keys import Costs
from fourcounts.rubric.model import Rubric
from fourcounts.store.store import Store

# The metrics that are one sum over another, as in sql/deciding/group_sums.sql.
_RATIOS = (
    "expected_cost",
    "strict_accuracy",
    "bucketed_accuracy",
    "cross_bucket_rate",
    "precision",
    "recall",
    "f1",
    "false_positive_rate",
)
_ROUNDING = Fraction(1, 10**12)
_DOUBLINGS = [2.0**power for power in range(-5, 6)]

# Where the sign changes, and whether the candidate is ahead above that point.
Crossing = tuple[float, bool]


@dataclass(frozen=True)
class Lever:
    """A weight or a cost, and what it does to one duel."""

    kind: str
    parameter: str
    metric: str
    current: float | None
    crossings: list[Crossing]
    steps: Sequence[float]  # values that are worth a look
    difference: Callable[[float], float | None]  # the candidate's figure minus the baseline's


def points(store: Store, weighting: str, names: tuple[str, str]) -> list[Row]:
    """For the one duel of the view `compared`. `names` are the baseline's and the candidate's."""
    return [
        {
            "kind": lever.kind,
            "parameter": lever.parameter,
            "value": value,
            "current": lever.current,
            "metric": lever.metric,
            "winner_below": names[not candidate_above],
            "winner_above": names[candidate_above],
        }
        for _, lever in levers(store, weighting)
        for value, candidate_above in lever.crossings
    ]


def levers(
    store: Store, weighting: str, most_groups: int | None = None
) -> Iterator[tuple[int, Lever]]:
    """Of each duel in the view `compared`. A column with more than `most_groups` is passed over."""
    rubric = store.rubric
    duels = rows(store.con, sql.render("deciding/duel_weights"))
    metric = (rubric.rank_by or rubric.default_rank_by).removeprefix("bucket_")
    judged_by = defaultdict(set)
    for duel in duels:
        is_usable = metric in _RATIOS and (metric != "expected_cost" or duel["is_priced"])
        judged_by[metric if is_usable else "bucketed_accuracy"].add(duel["pair"])
    for metric, pairs in judged_by.items():
        found = _group_weights(store, weighting, metric, most_groups)
        yield from ((pair, lever) for pair, lever in found if pair in pairs)
    if not (rubric.positive or rubric.costs):
        return
    stakes = defaultdict(list)
    for row in rows(store.con, sql.render("deciding/stakes")):
        stakes[row["pair"]].append(row)
    for duel in duels:
        pair, weight = duel["pair"], duel["weight"]
        if rubric.positive and weight:
            yield pair, _cost_ratio(rubric.positive, stakes[pair], weight)
        if rubric.costs and duel["is_priced"] and weight:
            for lever in _declared_costs(rubric, rubric.costs, stakes[pair], weight):
                yield pair, lever


def _group_weights(
    store: Store, weighting: str, metric: str, most: int | None
) -> Iterator[tuple[int, Lever]]:
    """A group's weight multiplies sampling weights, and replaces those of a `by` weighting."""
    rubric = store.rubric
    weightings = list(rubric.all_weightings.values())
    columns = {column_key(w.by): (w.by, f"group_{i}") for i, w in enumerate(weightings) if w.by}
    columns |= {column_key(name): (name, f"slice_{i}") for i, name in enumerate(rubric.slices)}
    is_weighted = not rubric.all_weightings[weighting].by
    for name, column in columns.values():
        query = sql.render(
            "deciding/group_sums", column=column, metric=metric, is_weighted=is_weighted, most=most
        )
        duels: dict[int, dict[str, list[Fraction]]] = defaultdict(dict)
        for pair, group, *sums, _ in store.con.execute(query).fetchall():
            duels[pair][group] = [Fraction(value) for value in sums]
        for pair, groups in duels.items():
            totals = [sum(column) for column in zip(*groups.values(), strict=True)]
            for group, own in groups.items():
                rest = [total - part for total, part in zip(totals, own, strict=True)]
                yield pair, _group_weight(f"{name}={group}", metric, rest, own)


def _group_weight(name: str, metric: str, rest: list[Fraction], own: list[Fraction]) -> Lever:
    sums = [(float(others), float(part)) for others, part in zip(rest, own, strict=True)]

    def difference(x: float) -> float | None:
        top_a, bottom_a, top_b, bottom_b = (others + x * part for others, part in sums)
        return top_b / bottom_b - top_a / bottom_a if bottom_a and bottom_b else None

    higher_wins = METRICS[metric].better == "higher"
    crossings = [(x, rises == higher_wins) for x, rises in _ratio_crossings(rest, own)]
    return Lever("group_weight", name, metric, 1, crossings, _DOUBLINGS, difference)


def _ratio_crossings(rest: list[Fraction], own: list[Fraction]) -> Iterator[Crossing]:
    """Where top_b / bottom_b - top_a / bottom_a changes sign, each sum being rest + x * own."""

    def cross(one: list[Fraction], other: list[Fraction]) -> tuple[Fraction, Fraction]:
        return one[2] * other[1], -one[0] * other[3]

    a, c = _net(*cross(own, own)), _net(*cross(rest, rest))
    b = _net(*cross(own, rest), *cross(rest, own))
    if (own[1], rest[1]) == (own[3], rest[3]):  # one denominator, which cancels
        a, b, c = Fraction(0), _net(own[2], -own[0]), _net(rest[2], -rest[0])
    if a == 0:
        roots = [float(-c / b)] if b else []
    elif (discriminant := b * b - 4 * a * c) > 0:
        q = -(b + math.copysign(math.sqrt(discriminant), b)) / 2
        roots = sorted([q / a, c / q])
    else:
        roots = []
    return ((x, 2 * a * x + b > 0) for x in roots if x > 0)


def _cost_ratio(positive: str, stakes: list[Row], weight: float) -> Lever:
    misses, alarms = (
        _net(*(Fraction(row["extra"]) for row in stakes if row[kind]))
        for kind in ("is_miss", "is_false_alarm")
    )
    crossings = [(float(-alarms / misses), misses < 0)] if misses * alarms < 0 else []
    name = f"missed {positive} / false alarm"
    return Lever(
        "cost_ratio",
        name,
        "cost",
        None,
        crossings,
        _DOUBLINGS,
        lambda x: (x * misses + alarms) / weight,
    )


def _declared_costs(
    rubric: Rubric, costs: Costs, stakes: list[Row], weight: float
) -> Iterator[Lever]:
    """The candidate's extra cost is linear in one cost, but for a bend at each of the others.

    The bends come from invalid and missing predictions, which cost as much as the worst label.
    """
    amounts = {rule: Fraction(amount) for rule, amount in cost_rules.amounts(costs).items()}
    pairs, worst = cost_rules.pair_rules(rubric, costs), cost_rules.wrong_label_rules(rubric, costs)
    guess = "confident_guess" if "confident_guess" in amounts else "cross_bucket"

    def rules(row: Row) -> set[str]:
        if row["reference"] not in worst:
            return {guess}
        if row["outcome"] in ("invalid", "missing"):
            return worst[row["reference"]]
        return {pairs.get((row["reference"], row["predicted"])) or row["outcome"]}

    # Gains and losses stay apart, so that _net can tell what is left of them from rounding.
    pooled: dict[tuple[frozenset[str], bool], Fraction] = defaultdict(Fraction)
    for row in stakes:
        pooled[frozenset(rules(row)), row["extra"] > 0] += Fraction(row["extra"])
    bends = sorted({Fraction(0), *amounts.values(), 2 * max(amounts.values()) + 1})

    def lever(name: str) -> Lever:
        def extra(x: Fraction) -> Fraction:
            cost = amounts | {name: x}
            return _net(
                *(stake * max(map(cost.__getitem__, n)) for (n, _), stake in pooled.items())
            )

        crossings = list(_line_crossings([(x, extra(x)) for x in bends]))
        return Lever(
            "cost",
            name,
            "expected_cost",
            float(amounts[name]),
            crossings,
            list(map(float, bends)),
            lambda x: extra(Fraction(x)) / weight,
        )

    return map(lever, amounts)


def _line_crossings(knots: list[tuple[Fraction, Fraction]]) -> Iterator[Crossing]:
    """Of a cost that runs straight from knot to knot, and on beyond the last."""
    (x0, y0), (x1, y1) = knots[-2:]
    if (slope := _net(y1, -y0) / (x1 - x0)) and slope * y1 <= 0:  # the last piece runs on to 0
        beyond = x1 - y1 / slope + 1
        knots.append((beyond, y1 + slope * (beyond - x1)))
    behind = None
    for (x0, y0), (x1, y1) in itertools.pairwise(knots):
        behind = y0 > 0 if y0 else behind
        if y1 and behind is not None and (y1 > 0) != behind:
            yield float(x0 - y0 * (x1 - x0) / (y1 - y0)), y1 < 0


def _net(*terms: Fraction) -> Fraction:
    """A sum, which is 0 if all that is left of its terms is rounding."""
    total = sum(terms, Fraction(0))
    return total if abs(total) > _ROUNDING * sum(map(abs, terms)) else Fraction(0)
