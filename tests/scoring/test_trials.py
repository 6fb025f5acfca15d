"""An item's trials share its weight and its unit."""

import random

import polars as pl
import pytest

import fourcounts

N = 60
RUBRIC = {
    "version": 1,
    "labels": ["a", "b"],
    "positive": "b",
    "costs": {"cross_bucket": 2},
    "weightings": {"heavy": {"column": "weight"}},
}
DRAW = random.Random(5)
TRUTH = [DRAW.choice("ab") for _ in range(N)]
WEIGHTS = [DRAW.choice([1, 3]) for _ in range(N)]
ONCE = [
    (i, TRUTH[i] if DRAW.random() < 0.7 else DRAW.choice("ab"), DRAW.random()) for i in range(N)
]
UNEVEN = {i: [DRAW.choice([TRUTH[i], "a"]) for _ in range(1 + i % 4)] for i in range(N)}


@pytest.fixture(scope="module")
def scores():
    def table(rows, *names):
        return pl.DataFrame(rows, schema=["item_id", "label", *names], orient="row")

    models = {
        "once": table(ONCE, "confidence"),
        "thrice": table([(*row, t) for row in ONCE for t in range(3)], "confidence", "trial"),
        "uneven": table([(i, a, t) for i in UNEVEN for t, a in enumerate(UNEVEN[i])], "trial"),
    }
    references = table(list(zip(range(N), TRUTH, WEIGHTS, strict=True)), "weight")
    return fourcounts.score(references, models, RUBRIC)


def test_repeating_the_same_answers_changes_no_figure_and_narrows_no_interval(scores):
    once, thrice = (scores.metrics.filter(model_version=name) for name in ("once", "thrice"))
    assert once.height == thrice.height > 100
    for column in ("n_items", "n_units"):
        assert once[column].to_list() == thrice[column].to_list()
    for column in ("value", "std_error", "ci_low", "ci_high"):
        expected = pytest.approx(once[column].to_numpy(), rel=1e-6, nan_ok=True)
        assert thrice[column].to_numpy() == expected


def test_an_item_has_one_vote_however_often_it_is_tried(scores):
    right = [answers.count(TRUTH[i]) / len(answers) for i, answers in UNEVEN.items()]
    found = scores.metrics.filter(model_version="uneven", metric="strict_accuracy", slice="(all)")
    assert dict(found.select("weighting", "value").rows()) == pytest.approx(
        {
            "none": sum(right) / N,
            "heavy": sum(w * r for w, r in zip(WEIGHTS, right, strict=True)) / sum(WEIGHTS),
        }
    )
    card = scores.scorecard.filter(model_version="uneven").row(0, named=True)
    assert (card["n_items"], card["n_units"], card["n_trials"]) == (N, N, 150)
    assert card["n_correct"] + card["n_cross_bucket"] == N
    assert card["n_repeated"] == 45
    assert card["n_inconsistent"] == sum(len(set(answers)) > 1 for answers in UNEVEN.values())


def test_comparisons_pair_items_and_not_trials(scores):
    accuracy = dict(scores.scorecard.select("model_version", "strict_accuracy").rows())
    found = scores.comparisons.filter(metric="strict_accuracy", weighting="none")
    assert found.height == 2
    for row in found.rows(named=True):
        assert (row["n_items"], row["n_units"]) == (N, N)
        assert row["candidate"] == pytest.approx(accuracy[row["model_version"]])
        assert row["baseline"] == pytest.approx(accuracy[row["baseline_version"]])
