"""Small random evaluations that reach the awkward corners of the rubric."""

from random import Random
from typing import NamedTuple

import polars as pl

LABELS = ["ant", "bee", "cat", "dog", "eel", "fox"]  # `fox` never occurs; `eel` is rare
BUCKETS = {"insect": ["ant", "bee"], "mammal": ["cat", "dog", "fox"]}
WEIGHTINGS = {
    "traffic": {"column": "sampling_weight"},
    "each_unit": {"per_unit": True},
    "balanced": {"by": "difficulty", "shares": {"routine": 0.25, "challenge": 0.75}},
    "challenge_x5": {"by": "difficulty", "weights": {"routine": 1, "challenge": 5}},
}
COSTS = {
    "cross_bucket": 10,
    "within_bucket": 0.5,
    "confident_guess": 7,
    "abstained": 1,
    "pairs": [
        {"reference": "insect", "predicted": "cat", "cost": 14},
        {"reference": "ant", "predicted": "cat", "cost": 3},
        {"reference": "insect", "predicted": "mammal", "cost": 18},
        {"reference": "dog", "predicted": "cat", "cost": 2},
    ],
    "multiplier": "importance",
}
FULL = {
    "buckets": BUCKETS,
    "positive": "mammal",
    "unit": "site",
    "costs": COSTS,
    "abstain_below": 0.25,
}
RUBRICS = {
    "full": FULL,
    "missing_excluded": FULL | {"missing": "exclude", "positive": "ant"},
    "default_costs": {"buckets": BUCKETS, "unit": "site", "costs": {"cross_bucket": 4}},
    "item_units": {"positive": "eel", "costs": {"cross_bucket": 2, "abstained": 5}},
    "no_costs": {"unit": "site"},
}
# The chances of a wrong label, and of each of an abstention, an invalid answer and no row.
MODELS = {"good": (0.08, 0.0), "messy": (0.3, 0.07), "poor": (0.75, 0.02)}


class Evaluation(NamedTuple):
    references: pl.DataFrame
    predictions: dict
    rubric: dict


def evaluation(kind, seed, n_units=36):
    """An evaluation under one of `RUBRICS`, answered by `MODELS`, `constant` and `perfect`."""
    random = Random(f"{kind} {seed}")
    rubric = {
        "version": 1,
        "labels": LABELS,
        "abstain": ["unknown"],
        "unanswerable": ["cannot_tell"],
        "slices": ["difficulty", "region"],
        "weightings": WEIGHTINGS,
    } | RUBRICS[kind]
    rows = _references(random, n_units)
    risks = {row["site"]: random.choice([0.3, 1, 2.5]) for row in rows}
    answers = {name: _answers(random, rows, risks, *rates) for name, rates in MODELS.items()}
    answers["constant"] = [{"item_id": row["item_id"], "label": "ant"} for row in rows]
    answers["perfect"] = [{"item_id": row["item_id"], "label": _right(row)} for row in rows]
    predictions = {name: pl.DataFrame(found) for name, found in answers.items()}
    return Evaluation(pl.DataFrame(rows), predictions, rubric)


def _references(random, n_units):
    rows = []
    labels = [*LABELS[:5], "cannot_tell", None]
    for unit in range(n_units):
        for position in range(random.choice([1, 1, 2, 3, 5, 8, 19])):
            # An ordinary first item keeps every unit, and so every split, in every weighting.
            first = position == 0
            region = random.choice(["north", "south", None]) if unit else "lone"
            rows.append(
                {
                    "item_id": f"{len(rows):04}",
                    "label": random.choices(labels, [30, 20, 20, 15, 3, 7, 0 if first else 3])[0],
                    "unanswerable": random.random() < 0.03,
                    "split": "dev" if unit % 4 == 3 else "test",
                    "site": f"S-{unit:02}",
                    "difficulty": random.choices(["routine", "challenge"], [7, 3])[0],
                    "region": region,
                    "sampling_weight": random.uniform(0.2, 6) * (first or random.random() > 0.1),
                    "importance": random.choice([0.5, 1.0, 1.0, 3.0]),
                }
            )
    return rows


def _right(row):
    return row["label"] if row["label"] in LABELS and not row["unanswerable"] else "unknown"


def _answers(random, rows, risks, wrong, odd):
    answers = []
    for row in rows:
        label, confidence = _right(row), 0.9
        if random.random() < wrong * risks[row["site"]]:
            label = random.choice([other for other in LABELS[:5] if other != label])
            confidence = random.choice([0.1, 0.25, 0.6, 0.8] if odd else [0.6])
        draw = random.random()
        if draw < odd:
            label = random.choice(["unknown", "", None])
        elif draw < 2 * odd:
            label, confidence = "an ant, or a bee", 0.9
        elif draw < 3 * odd:
            continue
        answers.append({"item_id": row["item_id"], "label": label, "confidence": confidence})
    return [*answers, {"item_id": "unmatched", "label": "ant", "confidence": 0.9}]
