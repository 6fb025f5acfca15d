"""Outcomes, costs, weights and metrics, item by item, as an oracle for the SQL.

It shares no code with the package, and expects clean input: labels spelled as in the rubric.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from tests.scoring import textbook_intervals as intervals
from tests.scoring.textbook_intervals import Figure

ALL = "(all)"
UNANSWERABLE = "(unanswerable)"
ABSTAINED, INVALID, MISSING = "(abstained)", "(invalid)", "(missing)"
RIGHT = ("correct", "correct_abstention")
RATES = {
    "strict_accuracy": RIGHT,
    "bucketed_accuracy": (*RIGHT, "within_bucket"),
    "within_bucket_rate": ("within_bucket",),
    "cross_bucket_rate": ("cross_bucket",),
    "abstention_rate": ("abstained", "correct_abstention"),
    "invalid_rate": ("invalid",),
}


@dataclass
class Item:
    item_id: str
    split: str
    unit: str
    reference: str
    predicted: str
    outcome: str
    cost: float | None
    multiplier: float
    excluded: bool
    row: dict


def members(rubric, name):
    """The labels that a label or a bucket stands for."""
    return rubric.get("buckets", {}).get(name, [name])


def classes(rubric):
    return [("label", name) for name in rubric["labels"]] + [
        ("bucket", name) for name in rubric.get("buckets", {})
    ]


def outcome_of(rubric, reference, predicted):
    if predicted in (INVALID, MISSING):
        return predicted.strip("()")
    if reference == UNANSWERABLE:
        return "correct_abstention" if predicted == ABSTAINED else "confident_guess"
    if predicted == ABSTAINED:
        return "abstained"
    if predicted == reference:
        return "correct"
    together = any({reference, predicted} <= set(b) for b in rubric.get("buckets", {}).values())
    return "within_bucket" if together else "cross_bucket"


def cost_of(rubric, reference, predicted):
    """The cost before the multiplier; None for an abstention whose cost is not declared."""
    costs, labels = rubric["costs"], rubric["labels"]
    outcome = outcome_of(rubric, reference, predicted)
    if outcome in RIGHT:
        return 0
    if outcome in ("invalid", "missing"):
        return max(cost_of(rubric, reference, label) for label in labels)
    pairs = [
        ((pair["reference"] in labels) + (pair["predicted"] in labels), pair["cost"])
        for pair in costs.get("pairs", [])
        if reference in members(rubric, pair["reference"])
        and predicted in members(rubric, pair["predicted"])
    ]
    if pairs:
        return max(pairs)[1]
    return ({"within_bucket": 0, "confident_guess": costs["cross_bucket"]} | costs).get(outcome)


def prices(rubric):
    """`cost_of` for every reference and answer."""
    return _prices(json.dumps(rubric))


@cache
def _prices(text):
    rubric = json.loads(text)
    return {
        (reference, predicted): cost_of(rubric, reference, predicted)
        for reference in [*rubric["labels"], UNANSWERABLE]
        for predicted in [*rubric["labels"], ABSTAINED, INVALID]
    }


def worst_cost(rubric):
    return max(cost or 0 for cost in prices(rubric).values())


def largest_cost(rubric, split_items):
    if "costs" not in rubric:
        return None
    return worst_cost(rubric) * max(item.multiplier for item in split_items)


def _predicted(rubric, row):
    if row is None:
        return MISSING
    if not row["label"] or row["label"] in rubric.get("abstain", []):
        return ABSTAINED
    if row["label"] not in rubric["labels"]:
        return INVALID
    confidence = row.get("confidence")
    unsure = confidence is not None and float(confidence) < rubric.get("abstain_below", 0)
    return ABSTAINED if unsure else row["label"]


def judge(references, predictions, rubric):
    """One item for each labelled reference row."""
    answers = {row["item_id"]: row for row in predictions.to_dicts()}
    items = []
    for row in references.to_dicts():
        reference = row["label"]
        if row.get("unanswerable") or reference in rubric.get("unanswerable", []):
            reference = UNANSWERABLE
        if not reference:
            continue
        predicted = _predicted(rubric, answers.get(row["item_id"]))
        excluded = predicted == MISSING and rubric.get("missing") == "exclude"
        cost = cost_of(rubric, reference, predicted) if "costs" in rubric else None
        multiplier = float(row.get(rubric.get("costs", {}).get("multiplier"), 1))
        items.append(
            Item(
                item_id=row["item_id"],
                split=row.get("split", "dev"),
                unit=row[rubric.get("unit", "item_id")],
                reference=reference,
                predicted=predicted,
                outcome=outcome_of(rubric, reference, predicted),
                cost=None if cost is None or excluded else cost * multiplier,
                multiplier=multiplier,
                excluded=excluded,
                row=row,
            )
        )
    return items


def weigh(split_items, weighting):
    """The weight of each item of one split."""
    if "column" in weighting:
        return [float(item.row[weighting["column"]]) for item in split_items]
    if weighting.get("per_unit"):
        sizes = Counter(item.unit for item in split_items)
        return [1 / sizes[item.unit] for item in split_items]
    if "by" not in weighting:
        return [1.0] * len(split_items)
    groups = [item.row[weighting["by"]] for item in split_items]
    if "weights" in weighting:
        return [float(weighting["weights"][group]) for group in groups]
    sizes = Counter(groups)
    return [weighting["shares"][group] * len(groups) / sizes[group] for group in groups]


@dataclass(eq=False)
class Cell:
    """The items of one split and slice value, with their weights under one weighting."""

    items: list
    weights: list
    c_max: float | None

    def counted(self, with_excluded=False):
        """The cell without the items that no metric counts."""
        kept = [
            (item, weight)
            for item, weight in zip(self.items, self.weights, strict=True)
            if weight > 0 and (with_excluded or not item.excluded)
        ]
        return Cell([item for item, _ in kept], [weight for _, weight in kept], self.c_max)

    def column(self, name):
        return np.array([getattr(item, name) for item in self.items])

    def has(self, name, values):
        return np.array([getattr(item, name) in values for item in self.items], dtype=bool)


def cells(items, rubric):
    """Cells by (split, weighting, slice, slice_value). The one batch is called `(all)`."""
    result = {}
    for split in sorted({item.split for item in items}):
        split_items = [item for item in items if item.split == split]
        c_max = largest_cost(rubric, split_items)
        for name, weighting in ({"none": {}} | rubric.get("weightings", {})).items():
            for item, weight in zip(split_items, weigh(split_items, weighting), strict=True):
                groups = [(s, item.row[s] or "(blank)") for s in rubric.get("slices", [])]
                for group in [(ALL, ALL), *groups]:
                    cell = result.setdefault((split, name, *group), Cell([], [], c_max))
                    cell.items.append(item)
                    cell.weights.append(weight)
            result[split, name, "batch", ALL] = result[split, name, ALL, ALL]
    return result


def confusion(cell):
    weights = defaultdict(list)
    for item, weight in zip(cell.items, cell.weights, strict=True):
        weights[item.reference, item.predicted].append(weight)
    return {key: {"n_items": len(found), "weight": sum(found)} for key, found in weights.items()}


def four_counts(cell, labels):
    cell = cell.counted()
    w = np.array(cell.weights)
    truth, said = cell.has("reference", labels), cell.has("predicted", labels)
    return {
        "tp": w[truth & said].sum(),
        "fp": w[~truth & said].sum(),
        "fn": w[truth & ~said].sum(),
        "tn": w[~truth & ~said].sum(),
        "support": w[truth].sum(),
    }


def metrics(whole_cell, rubric):
    """Every figure of a cell, by (metric, class)."""
    cell, with_missing = whole_cell.counted(), whole_cell.counted(with_excluded=True)
    w, labels = np.array(cell.weights), rubric["labels"]
    units = np.unique(cell.column("unit"), return_inverse=True)[1]
    correct, answered = cell.has("outcome", ["correct"]), cell.has("predicted", labels)
    answerable = cell.has("reference", labels)
    truths = [cell.has("reference", [label]) for label in labels]
    saids = [cell.has("predicted", [label]) for label in labels]

    def share(hit, among=1):
        return intervals.proportion(hit, w * among, units)

    def baseline(best, values):
        value = best(np.average(v, weights=w) for v in values) if cell.items else None
        return Figure(value, len(w), len(set(units)))

    overall = {name: share(cell.has("outcome", outcomes)) for name, outcomes in RATES.items()}
    overall |= {
        "missing_rate": intervals.proportion(
            with_missing.has("outcome", ["missing"]),
            np.array(with_missing.weights),
            with_missing.column("unit"),
        ),
        "confident_guess_rate": share(answered, ~answerable),
        "answered_accuracy": share(correct, answered),
        "micro_f1": share(correct, answered / 2 + answerable / 2),
        "baseline_accuracy": baseline(max, [*truths, ~answerable]),
    }
    for name in ("macro_f1", "weighted_f1", "balanced_accuracy"):
        overall[name] = intervals.average(name, truths, saids, w, units)
    if overall["weighted_f1"].value is not None:
        overall["weighted_f1"].k_eff = overall["strict_accuracy"].k_eff
    if "positive" in rubric:
        positive = members(rubric, rubric["positive"])
        truth, said = cell.has("reference", positive), cell.has("predicted", positive)
        overall |= {"alert_rate": share(said), "miss_rate": share(truth & ~said)}
    if "costs" in rubric:
        costs = [item.cost for item in cell.items]
        price = prices(rubric)
        own_worst = np.array([price[item.reference, INVALID] for item in cell.items])
        overall["expected_cost"] = intervals.mean_cost(
            costs, w, units, cell.c_max, cell.column("multiplier"), worst_cost(rubric), own_worst
        )
        answers = [[price[i.reference, x] for i in cell.items] for x in [*labels, ABSTAINED]]
        constant = [np.array(own) * cell.column("multiplier") for own in answers if None not in own]
        overall["baseline_cost"] = baseline(min, constant)

    result = {(name, ALL): figure for name, figure in overall.items()}
    for level, name in classes(rubric):
        prefix = "bucket_" if level == "bucket" else ""
        truth = cell.has("reference", members(rubric, name))
        said = cell.has("predicted", members(rubric, name))
        result[f"{prefix}precision", name] = intervals.precision(truth, said, w, units)
        result[f"{prefix}recall", name] = share(said, truth)
        result[f"{prefix}f1", name] = intervals.f1(truth, said, w, units)
        result[f"{prefix}false_positive_rate", name] = share(said, ~truth)

    ideal = np.array([i.reference if i.reference in labels else ABSTAINED for i in cell.items])
    categories = [overall["confident_guess_rate"], *(result["f1", label] for label in labels)]
    sizes = [figure.effective_n for figure in categories if figure.value is not None]
    for name in ("mcc", "cohen_kappa"):
        result[name, ALL] = intervals.agreement(
            name, ideal, cell.column("predicted"), w, units, overall["strict_accuracy"], sizes
        )
    return result
