"""The weight or cost at which the winner of a comparison changes, solved for exactly."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from fourcounts.base.database import Row, rows
from fourcounts.base.metrics import METRICS
from fourcounts.base.text import column_key
from fourcounts.rubric import costs as cost_rules
from fourcounts.rubric.costs import Bill
from fourcounts.rubric.keys import Costs
from fourcounts.rubric.model import Rubric
from fourcounts.staging.views import slice_column
from fourcounts.store.store import Store

# The metrics that are one sum over another, as in sql/deciding/tipping/group_sums.sql.
_RATIOS = (
    "expected_cost",
    "strict_accuracy",
    "bucketed_accuracy",
    "cross_bucket_rate",
    "precision",
    "recall",
    "f1",
    "false_positive_rate",
    "mean_absolute_error",
)
_RATIOS_OF_SETS = ("micro_f1", "hamming_loss")
_ROUNDING = Fraction(1, 10**12)
_DOUBLINGS = [2.0**power for power in range(-5, 6)]

# Where the sign changes, and whether the candidate is ahead above that point.
Crossing = tuple[float, bool]


@dataclass(frozen=True)
class Sensitivity:
    """A weight or a cost, and what it does to one comparison."""

    kind: str
    parameter: str
    metric: str
    current: float | None
    crossings: list[Crossing]
    steps: Sequence[float]  # values that are worth a look
    difference: Callable[[float], float | None]  # the candidate's figure minus the baseline's


def compare_items(store: Store, weighting: str, group: tuple[str, str] | None = None) -> None:
    """Defines `compared_items`, over all items or those with one value of a slice."""
    rubric = store.rubric
    store.graph.define(
        "deciding/comparing/compared_items",
        column=group and slice_column(rubric, group[0]),
        value=group and group[1],
        headline_position=list(rubric.all_weightings).index(weighting),
        positive_codes=cost_rules.codes_of(rubric, rubric.positive or ""),
    )


def points(store: Store, weighting: str, names: tuple[str, str]) -> list[Row]:
    """For the one comparison in `compared_items`. `names` are its baseline and its candidate."""
    return [
        {
            "kind": each.kind,
            "parameter": each.parameter,
            "value": value,
            "current": each.current,
            "metric": each.metric,
            "winner_below": names[not candidate_above],
            "winner_above": names[candidate_above],
        }
        for _, each in sensitivities(store, weighting)
        for value, candidate_above in each.crossings
    ]


def sensitivities(
    store: Store, weighting: str, most_groups: int | None = None
) -> Iterator[tuple[int, Sensitivity]]:
    """Of each comparison in `compared_items`, but for columns with over `most_groups` groups."""
    rubric = store.rubric
    comparisons = rows(store.con, store.graph.select("deciding/tipping/comparison_weights"))
    metric = rubric.ranking_metric.removeprefix("bucket_")
    ratios = _RATIOS + (_RATIOS_OF_SETS if rubric.multi_label else ())
    judged_by = defaultdict(set)
    for comparison in comparisons:
        is_usable = metric in ratios and (comparison["is_priced"] or not METRICS[metric].is_cost)
        judged_by[metric if is_usable else "bucketed_accuracy"].add(comparison["pair"])
    for metric, pairs in judged_by.items():
        found = _group_weights(store, weighting, metric, most_groups)
        yield from ((pair, sensitivity) for pair, sensitivity in found if pair in pairs)
    if not (rubric.positive or rubric.costs):
        return
    mistakes = defaultdict(list)
    file = "decision_differences" if rubric.multi_label else "mistake_differences"
    for row in rows(store.con, store.graph.select(f"deciding/tipping/{file}")):
        mistakes[row["pair"]].append(row)
    for comparison in comparisons:
        pair, weight = comparison["pair"], comparison["weight"]
        if rubric.positive and weight:
            yield pair, _cost_ratio(rubric.positive, mistakes[pair], weight)
        if rubric.costs and comparison["is_priced"] and weight:
            declared = _decision_costs if rubric.multi_label else _declared_costs
            for sensitivity in declared(rubric, rubric.costs, mistakes[pair], weight):
                yield pair, sensitivity


def _group_weights(
    store: Store, weighting: str, metric: str, most: int | None
) -> Iterator[tuple[int, Sensitivity]]:
    """A group's weight multiplies sampling weights, and replaces those of a `by` weighting."""
    rubric = store.rubric
    weightings = list(rubric.all_weightings.values())
    columns = {column_key(w.by): (w.by, f"group_{i}") for i, w in enumerate(weightings) if w.by}
    columns |= {column_key(name): (name, f"slice_{i}") for i, name in enumerate(rubric.slices)}
    is_weighted = not rubric.all_weightings[weighting].by
    for name, column in columns.values():
        query = store.graph.select(
            "deciding/tipping/group_sums",
            column=column,
            metric=metric,
            is_weighted=is_weighted,
            most=most,
        )
        comparisons: dict[int, dict[str, list[Fraction]]] = defaultdict(dict)
        for pair, group, *sums, _ in store.con.execute(query).fetchall():
            comparisons[pair][group] = [Fraction(value) for value in sums]
        for pair, groups in comparisons.items():
            totals = [sum(column) for column in zip(*groups.values(), strict=True)]
            for group, own in groups.items():
                rest = [total - part for total, part in zip(totals, own, strict=True)]
                yield pair, _group_weight(f"{name}={group}", metric, rest, own)


def _group_weight(name: str, metric: str, rest: list[Fraction], own: list[Fraction]) -> Sensitivity:
    sums = [(float(others), float(part)) for others, part in zip(rest, own, strict=True)]

    def difference(x: float) -> float | None:
        top_a, bottom_a, top_b, bottom_b = (others + x * part for others, part in sums)
        return top_b / bottom_b - top_a / bottom_a if bottom_a and bottom_b else None

    higher_wins = METRICS[metric].better == "higher"
    crossings = [(x, rises == higher_wins) for x, rises in _ratio_crossings(rest, own)]
    return Sensitivity("group_weight", name, metric, 1, crossings, _DOUBLINGS, difference)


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


def _cost_ratio(positive: str, mistakes: list[Row], weight: float) -> Sensitivity:
    misses, alarms = (
        _net(*(Fraction(row["extra"]) for row in mistakes if row[kind]))
        for kind in ("is_miss", "is_false_alarm")
    )
    crossings = [(float(-alarms / misses), misses < 0)] if misses * alarms < 0 else []
    name = f"missed {positive} / false alarm"
    return Sensitivity(
        "cost_ratio",
        name,
        "cost",
        None,
        crossings,
        _DOUBLINGS,
        lambda x: (x * misses + alarms) / weight,
    )


def _declared_costs(
    rubric: Rubric, costs: Costs, mistakes: list[Row], weight: float
) -> Iterator[Sensitivity]:
    """The candidate's extra cost is linear in one cost, but for some bends.

    The bends come from invalid and missing predictions, which cost as much as the worst label.
    """
    amounts = {rule: Fraction(amount) for rule, amount in cost_rules.amounts(costs).items()}
    bills_of = cost_rules.billing(rubric, costs)
    # Gains and losses stay apart, so that _net can tell what is left of them from rounding.
    pooled: dict[tuple[frozenset[Bill], bool], Fraction] = defaultdict(Fraction)
    for row in mistakes:
        bills = bills_of(row["reference"], row["predicted"], row["outcome"])
        pooled[bills, row["extra"] > 0] += Fraction(row["extra"])

    def sensitivity(name: str) -> Sensitivity:
        def total(bill: Bill, x: Fraction) -> Fraction:
            cost = defaultdict(Fraction, amounts | {name: x})
            return cost[bill.rule] + bill.steps * cost["per_step"]

        def extra(x: Fraction) -> Fraction:
            return _net(*(e * max(total(b, x) for b in own) for (own, _), e in pooled.items()))

        bends = {Fraction(0), *amounts.values()}
        for bills, _ in pooled if costs.per_step is not None else ():
            ends = [(total(bill, Fraction(0)), total(bill, Fraction(1))) for bill in bills]
            gaps = ((a0 - b0, a1 - b1) for (a0, a1), (b0, b1) in itertools.combinations(ends, 2))
            bends |= {max(Fraction(0), y0 / (y0 - y1)) for y0, y1 in gaps if y0 != y1}
        return _cost(name, amounts[name], [*sorted(bends), 2 * max(bends) + 1], extra, weight)

    return map(sensitivity, amounts)


def _decision_costs(
    rubric: Rubric, costs: Costs, mistakes: list[Row], weight: float
) -> Iterator[Sensitivity]:
    """The same with several labels an item, where it is linear in each cost."""
    rules = {k: cost_rules.decision_rules(rubric, costs, k) for k in ("missed", "false_alarm")}
    amounts = {rule: Fraction(amount) for each in rules.values() for rule, amount in each}
    amounts["abstained"] = Fraction(costs.abstained or 0)
    amounts["confident_guess"] = Fraction(cost_rules.guess_cost(rubric, costs))
    extras = defaultdict(list)
    for row in (row for row in mistakes if row["rule"]):
        rule = row["rule"] if row["code"] is None else rules[row["rule"]][row["code"]][0]
        extras[rule].append(Fraction(row["extra"]))
    steps = sorted({Fraction(0), *amounts.values(), 2 * max(amounts.values()) + 1})

    def sensitivity(name: str) -> Sensitivity:
        def extra(x: Fraction) -> Fraction:
            cost = amounts | {name: x}
            if costs.confident_guess is None:
                usual = {key: Fraction(getattr(costs, key)) for key in rules} | cost
                cost["confident_guess"] = max(usual[key] for key in rules)
            return _net(*(cost[rule] * part for rule, parts in extras.items() for part in parts))

        return _cost(name, amounts[name], steps, extra, weight)

    unset = {key for key in ("abstained", "confident_guess") if getattr(costs, key) is None}
    return (sensitivity(name) for name in amounts if name not in unset)


def _cost(
    name: str,
    current: Fraction,
    bends: list[Fraction],
    extra: Callable[[Fraction], Fraction],
    weight: float,
) -> Sensitivity:
    return Sensitivity(
        "cost",
        name,
        "expected_cost",
        float(current),
        list(_line_crossings([(x, extra(x)) for x in bends])),
        list(map(float, bends)),
        lambda x: extra(Fraction(x)) / weight,
    )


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
