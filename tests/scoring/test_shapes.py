"""Several, nested and ordered labels, against scikit-learn and the textbook of `shapes.py`."""

import itertools
from functools import cache
from unittest import mock

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as sk

import fourcounts
from fourcounts.deciding import paired
from tests.scoring import results, shapes
from tests.scoring.shapes import LABELS

CELLS = list(itertools.product(("none", "traffic"), ("(all)", "north")))
FIGURE = ("model_version", "weighting", "slice_value", "metric", "class")
DIFFERENCES = {}  # by shape, with the standard errors that `comparisons` leaves out


@cache
def scored(shape, *, is_clean):
    case = shapes.evaluation(shape, seed=3, is_clean=is_clean)
    given = case.references, case.predictions, case.rubric
    estimate = paired.estimate

    def keep_errors(store, *slices):
        estimate(store, *slices)
        DIFFERENCES[shape] = store.con.table("differences").pl()

    with mock.patch.object(paired, "estimate", keep_errors):
        scores = results.score_unranked(given) if is_clean else fourcounts.score(*given)
    rows = scores.metrics.filter(scores.metrics["slice"] != "batch")
    return case, scores, results.keyed(rows, FIGURE)


def weights(case, weighting, region):
    w = case.columns["weight"] if weighting == "traffic" else np.ones(len(case.truths))
    return w * ((case.columns["region"] == region) | (region == "(all)"))


def assert_error(row, figure, w, units):
    squares = shapes.sum_of_squared_influences(figure, w, units)
    expected = (squares * row["n_units"] / (row["n_units"] - 1)) ** 0.5
    assert row["std_error"] == pytest.approx(expected, rel=1e-5, abs=1e-9), row


@pytest.mark.parametrize("shape", shapes.KEYS)
def test_figures_and_their_errors_are_the_textbooks(shape):
    case, _, found = scored(shape, is_clean=False)
    for (name, figure), cell in itertools.product(shapes.textbook(case, "b").items(), CELLS):
        row, w = found["b", *cell, *name], weights(case, *cell)
        assert row["value"] == pytest.approx(figure(w)), row
        assert row["ci_low"] - 1e-12 <= row["value"] <= row["ci_high"] + 1e-12, row
        if cell == ("traffic", "(all)"):
            assert_error(row, figure, w, case.columns["site"])


def graded(case, metric):
    """1 for the items that count in the metric's difference: for steps, those that both graded."""
    if metric not in ("mean_absolute_error", "linear_kappa", "quadratic_kappa"):
        return 1
    pairs = zip(*case.answers.values(), strict=True)
    return np.array([all(isinstance(answer, frozenset) for answer in pair) for pair in pairs])


@pytest.mark.parametrize("shape", shapes.KEYS)
def test_differences_and_their_errors_are_the_textbooks(shape):
    case, scores, _ = scored(shape, is_clean=False)
    found = results.keyed(scores.comparisons.filter(weighting="traffic"), ("metric", "class"))
    errors = results.keyed(DIFFERENCES[shape].filter(weighting="traffic"), ("metric", "class"))
    row = found["strict_accuracy", "(all)"]
    old, new = (shapes.textbook(case, row[side]) for side in ("baseline_version", "model_version"))
    both = [None not in pair for pair in zip(*case.answers.values(), strict=True)]
    for name in old.keys() - {("mean_signed_error", "(all)")}:
        w = case.columns["weight"] * (both if "roc_auc" in name[0] else graded(case, name[0]))

        def difference(w, name=name):
            return new[name](w) - old[name](w)

        row = found[name]
        assert row["difference"] == pytest.approx(difference(w)), row
        assert row["ci_low"] <= row["difference"] <= row["ci_high"], row
        assert_error(errors[name], difference, w, case.columns["site"])


@pytest.mark.parametrize("shape", shapes.KEYS)
def test_each_item_has_its_outcome_and_cost(shape):
    case, scores, _ = scored(shape, is_clean=False)
    found = results.keyed(scores.outcomes.filter(model_version="a"), ["item_id"])
    for i, item in enumerate(zip(case.truths, case.undecided, case.answers["a"], strict=True)):
        row, (truth, undecided, answer) = found[str(i),], item
        assert row["outcome"] == shapes.outcome(*item)
        assert row["cost"] == pytest.approx(shapes.price(shape, *item) * case.columns["stake"][i])
        if shape == "sets" and isinstance(answer, frozenset):
            assert row["predicted"] == ("|".join(sorted(answer)) or "(none)")
            assert row["missed"] == sorted((truth or set()) - answer)
            assert row["added"] == sorted(answer - (truth or set()) - undecided)


@pytest.mark.parametrize("shape", shapes.KEYS)
def test_no_constant_answer_is_cheaper_than_the_baseline(shape):
    case, _, found = scored(shape, is_clean=False)
    names = shapes.PATHS if shape == "tree" else LABELS
    sizes = range(len(names) + 1) if shape == "sets" else [1]
    answers = [frozenset(own) for n in sizes for own in itertools.combinations(names, n)]
    items, w = list(zip(case.truths, case.undecided, strict=True)), case.columns["weight"]
    costs, accuracies = [], []
    for answer in (*answers, "unsure"):
        prices = [shapes.price(shape, *item, answer) for item in items]
        costs.append(np.average(prices * case.columns["stake"], weights=w))
        is_right = [shapes.outcome(*item, answer).startswith("correct") for item in items]
        accuracies.append(np.average(is_right, weights=w))
    cell = "a", "traffic", "(all)"
    assert found[*cell, "baseline_cost", "(all)"]["value"] == pytest.approx(min(costs))
    assert found[*cell, "baseline_accuracy", "(all)"]["value"] == pytest.approx(max(accuracies))


@pytest.mark.parametrize("shape", shapes.KEYS)
def test_the_difference_at_other_costs_and_weights_is_the_textbooks(shape):
    case, scores, _ = scored(shape, is_clean=False)
    curve, w = scores.sensitivity, case.columns["weight"]
    sides = curve.select("baseline_version", "model_version").row(0)
    old, new = (shapes.textbook(case, model) for model in sides)
    for row in curve.filter(kind="group_weight").to_dicts():
        in_group = case.columns["region"] == row["parameter"].removeprefix("region=")
        name = row["metric"], "(all)"
        moved = w * np.where(in_group, row["value"], 1) * graded(case, row["metric"])
        assert row["metric"] == case.rubric.get("rank_by", "expected_cost")
        assert row["difference"] == pytest.approx(new[name](moved) - old[name](moved), abs=1e-9)
    costs = curve.filter(kind="cost")
    assert set(costs["parameter"]) == {*shapes.AMOUNTS[shape], "abstained", "confident_guess"}
    items = list(zip(case.truths, case.undecided, *map(case.answers.get, sides), strict=True))
    for row in costs.gather_every(3).to_dicts():
        changed = {row["parameter"]: row["value"]}
        extra = [
            shapes.price(shape, *item, b, changed) - shapes.price(shape, *item, a, changed)
            for *item, a, b in items
        ]
        expected = np.average(extra * case.columns["stake"], weights=w)
        assert row["difference"] == pytest.approx(expected, abs=1e-9), row


def test_each_labels_tuned_threshold_is_the_cheapest_on_validation():
    case = shapes.evaluation("sets", seed=4, is_clean=False)
    is_seen = np.arange(len(case.truths)) < 100
    references = case.references.with_columns(split=np.where(is_seen, "validation", "dev"))
    chances = pl.DataFrame(case.chances["a"], [f"p_{label}" for label in LABELS])
    rubric = case.rubric | {"threshold": {"objective": "min_cost"}, "slices": []}
    scores = results.score_unranked((references, {"a": chances.with_row_index("item_id")}, rubric))
    chosen = dict(scores.label_thresholds.select("class", "threshold").rows())
    stakes = case.columns["weight"] * case.columns["stake"] * is_seen
    for label, own in zip(LABELS, case.chances["a"].T, strict=True):
        without, given = (
            np.array(
                [
                    0
                    if truth is None
                    else shapes.price("sets", truth & {label}, open_, frozenset(said))
                    for truth, open_ in zip(case.truths, case.undecided, strict=True)
                ]
            )
            for said in ([], [label])
        )
        tried = [np.inf, *sorted(set(own[is_seen]), reverse=True)]
        costs = [stakes @ np.where(own >= threshold, given, without) for threshold in tried]
        assert chosen[label] == tried[np.argmin(np.round(costs, 9))]
    said = dict(
        scores.outcomes.filter(model_version="a+tuned").select("item_id", "predicted").rows()
    )
    for i, own in enumerate(case.chances["a"]):
        flagged = [label for label, p in zip(LABELS, own, strict=True) if p >= chosen[label]]
        assert said[str(i)] == ("|".join(flagged) or "(none)")


def test_several_labels_agree_with_scikit_learn():
    case, _, found = scored("sets", is_clean=True)
    truth, said = (
        np.array([[label in own for label in LABELS] for own in side])
        for side in (case.truths, case.answers["b"])
    )
    for cell in CELLS:
        w, chances = {"sample_weight": weights(case, *cell)}, case.chances["b"]
        whole = {
            "strict_accuracy": sk.accuracy_score(truth, said, **w),
            "hamming_loss": sk.hamming_loss(truth, said, **w),
            "macro_roc_auc": sk.roc_auc_score(truth, chances, **w),
        } | {
            f"{kind}_f1": sk.f1_score(truth, said, average=kind, zero_division=1, **w)
            for kind in ("micro", "macro", "weighted", "samples")
        }
        by_label = {
            "precision": sk.precision_score(truth, said, average=None, **w),
            "recall": sk.recall_score(truth, said, average=None, **w),
            "f1": sk.f1_score(truth, said, average=None, **w),
            "roc_auc": sk.roc_auc_score(truth, chances, average=None, **w),
            "average_precision": sk.average_precision_score(truth, chances, average=None, **w),
        }
        assert_values(found, cell, whole, by_label)


def test_grades_and_rankings_agree_with_scikit_learn():
    case, _, found = scored("grades", is_clean=True)
    truth, said = (
        np.array([LABELS.index(*x) for x in s]) for s in (case.truths, case.answers["b"])
    )
    buckets = np.array([shapes.PATHS[label][0] for label in LABELS])
    for cell in CELLS:
        w, chances = {"sample_weight": weights(case, *cell)}, case.chances["b"]
        whole = {
            "linear_kappa": sk.cohen_kappa_score(truth, said, weights="linear", **w),
            "quadratic_kappa": sk.cohen_kappa_score(truth, said, weights="quadratic", **w),
            "bucket_kappa": sk.cohen_kappa_score(buckets[truth], buckets[said], **w),
            "mean_absolute_error": sk.mean_absolute_error(truth, said, **w),
            "macro_roc_auc": sk.roc_auc_score(truth, chances, multi_class="ovr", **w),
        }
        for k in (2, 3, 5):
            whole[f"top_{k}_accuracy"] = sk.top_k_accuracy_score(truth, chances, k=k, **w)
        aucs = sk.roc_auc_score(truth, chances, multi_class="ovr", average=None, **w)
        assert_values(found, cell, whole, {"roc_auc": aucs})


def assert_values(found, cell, whole, by_label):
    expected = {(metric, "(all)"): value for metric, value in whole.items()}
    for metric, values in by_label.items():
        expected |= {(metric, label): value for label, value in zip(LABELS, values, strict=True)}
    assert {name: found["b", *cell, *name]["value"] for name in expected} == pytest.approx(expected)
