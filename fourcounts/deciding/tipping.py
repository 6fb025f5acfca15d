"""The weight or cost at which the winner of a comparison changes, solved for exactly."""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from fourcounts import sql
from fourcounts.database import Row, rows
from fourcounts.metrics import METRICS
from fourcounts.rubric import costs as cost_rules
from fourcounts.rubric.model import Costs, Rubric
from fourcounts.store.store import Store
from fourcounts.text import column_key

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

# Where the sign changes, and whether the candidate is ahead above that point.
Crossing = tuple[float, bool]


def points(store: Store, weighting: str, names: tuple[str, str]) -> list[Row]:
    """For the view `compared`. `names` are the baseline's and the candidate's."""
    rubric = store.rubric
    stakes = rows(store.con, sql.render("deciding/stakes"))
    unpriced = "SELECT bool_or(cost_a + cost_b IS NULL) FROM compared WHERE NOT is_excluded"
    is_priced = store.con.execute(unpriced).fetchall() == [(False,)]
    metric = (rubric.rank_by or rubric.default_rank_by).removeprefix("bucket_")
    if metric not in _RATIOS or (metric == "expected_cost" and not is_priced):
        metric = "bucketed_accuracy"

    def row(kind: str, parameter: str, by: str, now: float | None, crossing: Crossing) -> Row:
        value, candidate_above = crossing
        winners = {
            "winner_below": names[not candidate_above],
            "winner_above": names[candidate_above],
        }
        return {
            "kind": kind,
            "parameter": parameter,
            "value": value,
            "current": now,
            "metric": by,
        } | winners

    found = [
        row("group_weight", group, metric, 1, crossing)
        for group, crossing in _group_weights(store, weighting, metric)
    ]
    if rubric.positive:
        parameter = f"missed {rubric.positive} / false alarm"
        found += [row("cost_ratio", parameter, "cost", None, c) for c in _cost_ratio(stakes)]
    if rubric.costs and is_priced:
        for name, amount in cost_rules.amounts(rubric.costs).items():
            crossings = _declared_cost(rubric, rubric.costs, stakes, name)
            found += [row("cost", name, "expected_cost", amount, c) for c in crossings]
    return found


def _group_weights(store: Store, weighting: str, metric: str) -> Iterator[tuple[str, Crossing]]:
    """A group's weight multiplies sampling weights, and replaces those of a `by` weighting."""
    rubric = store.rubric
    weightings = list(rubric.all_weightings.values())
    columns = {column_key(w.by): (w.by, f"group_{i}") for i, w in enumerate(weightings) if w.by}
    columns |= {column_key(name): (name, f"slice_{i}") for i, name in enumerate(rubric.slices)}
    sign = 1 if METRICS[metric].better == "higher" else -1
    is_weighted = not rubric.all_weightings[weighting].by
    for name, column in columns.values():
        query = sql.render(
            "deciding/group_sums", column=column, metric=metric, is_weighted=is_weighted
        )
        groups = {
            group: [Fraction(value) for value in sums]
            for group, *sums, _ in store.con.execute(query).fetchall()
        }
        totals = [sum(column) for column in zip(*groups.values(), strict=True)]
        for group, own in groups.items():
            rest = [total - part for total, part in zip(totals, own, strict=True)]
            for value, rises in _ratio_crossings(rest, own):
                yield f"{name}={group}", (value, rises == (sign > 0))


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


def _cost_ratio(stakes: list[Row]) -> Iterator[Crossing]:
    misses, alarms = (
        _net(*(Fraction(row["extra"]) for row in stakes if row[kind]))
        for kind in ("is_miss", "is_false_alarm")
    )
    if misses * alarms < 0:
        yield float(-alarms / misses), misses < 0


def _declared_cost(
    rubric: Rubric, costs: Costs, stakes: list[Row], name: str
) -> Iterator[Crossing]:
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

    def extra(x: Fraction) -> Fraction:
        cost = amounts | {name: x}
        return _net(*(Fraction(r["extra"]) * max(cost[n] for n in rules(r)) for r in stakes))

    bends = sorted({Fraction(0), *amounts.values(), 2 * max(amounts.values()) + 1})
    knots = [(x, extra(x)) for x in bends]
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
