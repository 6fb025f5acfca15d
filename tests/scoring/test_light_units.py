"""Units too light for an exact deletion, and a class that holds nearly all the weight."""

import numpy as np
import polars as pl

from fourcounts.scoring import engine
from tests.scoring import results
from tests.scoring.generate import Evaluation

LABELS = np.array(["ant", "bee", "cat"])
EXACT, ENDS = ["value", "std_error", "n_items", "n_units"], ["ci_low", "ci_high"]


def evaluation(n_units, ant_weight):
    """Units of skewed sizes and weights, some of them 0, whose errors cluster."""
    random = np.random.default_rng(n_units)
    unit = np.repeat(range(n_units), random.choice([1, 1, 2, 7], n_units))
    truth = random.choice(3, len(unit), p=[0.5, 0.3, 0.2])
    is_wrong = random.random(len(unit)) < random.choice([0.05, 0.4], n_units)[unit]
    said = np.where(is_wrong, random.choice(3, len(unit)), truth)
    weight = random.lognormal(0, 0.7, len(unit)) * (random.random(len(unit)) > 0.05)
    references = pl.DataFrame(
        {
            "item_id": [f"i{i}" for i in range(len(unit))],
            "label": LABELS[truth],
            "split": "dev",
            "site": unit.astype(str),
            "amount": weight * np.where(truth == 0, ant_weight, 1),
        }
    )
    rubric = {"version": 1, "labels": list(LABELS), "unit": "site", "slices": []}
    rubric["weightings"] = {"traffic": {"column": "amount"}}
    predictions = references.select("item_id", label=pl.Series(LABELS[said]))
    return Evaluation(references, {"model": predictions}, rubric)


def test_a_class_with_nearly_all_the_weight_has_the_textbooks_figures():
    given = evaluation(150, ant_weight=1e6)
    actual, expected = results.package_metrics(given), results.textbook_metrics(given)
    results.assert_rows(actual, expected, EXACT, 1e-9)
    results.assert_rows(actual, expected, ENDS, 1e-4)


def test_light_units_move_only_the_ends_of_intervals_and_hardly(monkeypatch):
    """With no unit light, the figures are those that the textbook checks on small data."""
    given = evaluation(5000, ant_weight=1)
    actual = results.package_metrics(given)
    monkeypatch.setattr(engine, "LIGHT_SHARE", 0)
    expected = results.package_metrics(given)
    results.assert_rows(actual, expected, EXACT, 1e-9)
    results.assert_rows(actual, expected, ENDS, 1e-4)
    mcc = ("model", "dev", "traffic", "(all)", "(all)", "mcc", "(all)")
    assert abs(actual[mcc]["ci_low"] - expected[mcc]["ci_low"]) > 1e-9  # so some units were light
