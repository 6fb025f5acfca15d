"""The constant answers that a model is held against, of which one is always abstaining."""

import polars as pl
import pytest

import fourcounts

TRUTH = ["oos"] * 30 + [*"abcde"] * 14
WRONG = ["a"] * 30 + [*"abcde"] * 14
RUBRIC = {"version": 1, "labels": [*"abcde"], "unanswerable": ["oos"], "abstain": ["oos"]}
CHECK = "costs_no_more_than_baseline"


def table(labels):
    return pl.DataFrame({"item_id": range(len(labels)), "label": labels})


@pytest.mark.parametrize(
    ("abstained", "cost", "cheapest", "warned"),
    [
        ({"abstained": 1}, 0.7, "always abstaining", ["guesser on v1"]),
        ({}, 3.44, "always answering `a`", []),
    ],
)
def test_always_abstaining_is_a_constant_answer(abstained, cost, cheapest, warned):
    models = {"guesser": table(WRONG), "silent": table(["oos"] * 100)}
    rubric = RUBRIC | {"costs": {"cross_bucket": 4} | abstained}
    scores = fourcounts.score(table(TRUTH), models, rubric)
    found = scores.metrics.filter(model_version="guesser", slice="(all)")
    rows = {metric: row for metric, *row in found.select("metric", "value", "note").rows()}
    assert rows["baseline_accuracy"] == [pytest.approx(0.3), "always abstaining"]
    assert rows["baseline_cost"] == [pytest.approx(cost), cheapest]
    failed = scores.checks.filter(check_name=CHECK, passed=False)
    assert failed["input"].to_list() == warned
    assert all("1.2 against 0.7 for always abstaining" in text for text in failed["message"])
