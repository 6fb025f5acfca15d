"""A cost that is an error rate has its interval. Any other leaves room for worse mistakes."""

import random

import polars as pl
import pytest

import fourcounts

ENDS = ["ci_low", "ci_high"]
N = 150


def score(truth, models, rubric, **columns):
    def table(labels):
        return pl.DataFrame({"item_id": range(len(labels)), "label": list(labels)})

    references = table(truth).with_columns(**{k: pl.Series(v) for k, v in columns.items()})
    predictions = {name: table(labels) for name, labels in models.items()}
    return fourcounts.score(references, predictions, {"version": 1} | rubric)


def test_seven_fixed_and_one_broken_is_unclear_in_cost_as_in_errors():
    models = {"old": "b" * 7 + "a" * 143, "new": "a" * 149 + "b"}
    rubric = {"labels": ["a", "b"], "costs": {"cross_bucket": 1}}
    found = score("a" * N, models, rubric).comparisons
    for metric in ("cross_bucket_rate", "expected_cost"):
        (row,) = found.filter(metric=metric).select(*ENDS, "verdict").rows()
        assert row == pytest.approx((-0.000817, 0.079764, "unclear"), abs=1e-6)


@pytest.mark.parametrize(
    ("costs", "answers", "rate"),
    [
        ({"within_bucket": 3, "abstained": 3}, ["a", "b", "c", "", "junk"], "strict_accuracy"),
        ({"abstained": 0.5}, ["a", "b", "c"], "cross_bucket_rate"),
    ],
)
def test_a_multiple_of_an_error_rate_has_that_multiple_of_its_interval(costs, answers, rate):
    """With units, weights, and a multiplier of 2 on a cost of 3, for models from perfect to bad."""
    draw = random.Random(3)
    truth = draw.choices("abc", k=N)
    models = {
        f"wrong {share}": [draw.choice(answers) if draw.random() < share else x for x in truth]
        for share in (0, 0.03, 0.3)
    } | {"all wrong": ["a" if x == "c" else "c" for x in truth]}
    rubric = {
        "labels": ["a", "b", "c"],
        "buckets": {"ab": ["a", "b"]},
        "unit": "site",
        "weightings": {"traffic": {"column": "w"}},
        "costs": {"cross_bucket": 3, "multiplier": "m"} | costs,
    }
    site, w = draw.choices(range(25), k=N), draw.choices([1.0, 2.5], k=N)
    scores = score(truth, models, rubric, site=site, w=w, m=[2] * N)
    whole_set = scores.metrics.filter(slice="(all)")
    for table, perfect, same in [(whole_set, 1, "note"), (scores.comparisons, 0, "verdict")]:
        cost, own = (table.filter(metric=name) for name in ("expected_cost", rate))
        ends = own[ENDS].to_numpy()
        errors = perfect - ends[:, ::-1] if rate == "strict_accuracy" else ends
        assert cost.height >= 6
        assert cost[ENDS].to_numpy() == pytest.approx(6 * errors, abs=1e-9)
        assert cost[same].to_list() == own[same].to_list()


@pytest.fixture(scope="module")
def graded():
    """Each model is named by its mistakes that cost 10, and those that cost 1."""
    models = {
        f"{worst} {cheap:02}": "c" * worst + "b" * cheap + "a" * (N - worst - cheap)
        for worst in (0, 1)
        for cheap in (0, 1, 2, 10, 22, 23)
    }
    costs = {"cross_bucket": 10, "within_bucket": 1}
    rubric = {"labels": ["a", "b", "c"], "buckets": {"ab": ["a", "b"]}, "costs": costs}
    return score("a" * N, models, rubric)


def test_one_more_mistake_never_lowers_the_upper_end(graded):
    ends = graded.scorecard.sort("model_version")["expected_cost_high"].to_numpy().reshape(2, -1)
    assert (ends[:, 1:] > ends[:, :-1]).all()
    assert (ends[1] > ends[0]).all()


def test_cheap_mistakes_alone_leave_room_for_a_costly_one(graded):
    found = graded.comparisons.filter(model_version="0 10", baseline_version="0 00")
    verdicts = dict(found.select("metric", "verdict").rows())
    assert (verdicts["strict_accuracy"], verdicts["expected_cost"]) == ("worse", "unclear")
