"""What must hold for every metric, in the package and in the textbook alike."""

import math

import polars as pl
import pytest

from fourcounts.base.metrics import METRICS
from tests.scoring import generate, results
from tests.scoring.generate import LABELS, Evaluation
from tests.scoring.results import FIGURES, assert_rows
from tests.scoring.textbook import ALL


@pytest.fixture(scope="module", params=["textbook", "package"])
def compute(request):
    return getattr(results, f"{request.param}_metrics")


@pytest.fixture(scope="module", params=["full", "missing_excluded"])
def evaluation(request):
    evaluation = generate.evaluation(request.param, seed=4, n_units=24)
    # The two rubrics share out the weightings, since each one multiplies the work.
    names = {"full": ["traffic", "balanced"], "missing_excluded": ["each_unit", "challenge_x5"]}
    evaluation.rubric["weightings"] = {x: generate.WEIGHTINGS[x] for x in names[request.param]}
    return evaluation


@pytest.fixture(scope="module")
def figures(compute, evaluation):
    return compute(evaluation)


def changed(evaluation, change):
    """The evaluation with `change` applied to each of its frames."""
    predictions = {model: change(frame) for model, frame in evaluation.predictions.items()}
    return Evaluation(change(evaluation.references), predictions, evaluation.rubric)


def test_row_order_does_not_matter(compute, evaluation, figures):
    shuffled = changed(evaluation, lambda frame: frame.sample(fraction=1, shuffle=True, seed=1))
    assert_rows(compute(shuffled), figures, FIGURES, tolerance=1e-12)


def test_label_names_and_order_do_not_matter(compute, evaluation, figures):
    names = dict(zip(LABELS, ["zèbre", "007", "NA", "it's; --", "1.10", "None"], strict=True))

    def renamed(part):
        if isinstance(part, dict):
            return {key: renamed(value) for key, value in part.items()}
        return [renamed(x) for x in part] if isinstance(part, list) else names.get(part, part)

    rubric = renamed(evaluation.rubric | {"labels": LABELS[::-1]})
    other = changed(evaluation, lambda frame: frame.with_columns(pl.col("label").replace(names)))
    expected = {(*key[:-1], renamed(key[-1])): row for key, row in figures.items()}
    assert_rows(compute(other._replace(rubric=rubric)), expected, FIGURES)


def test_package_ignores_the_case_and_outer_spaces_of_labels():
    evaluation, _ = results.scored("full", 1)
    shouted = " " + pl.col("label").str.to_uppercase() + "  "
    other = changed(evaluation, lambda frame: frame.with_columns(label=shouted))
    expected = results.actual_metrics("full", 1)
    assert_rows(results.package_metrics(other), expected, FIGURES, tolerance=1e-12)


def test_integer_weights_equal_repeated_rows(compute, evaluation):
    """Copies stay in their unit, so the standard errors agree too. Intervals need not."""
    copies = pl.col("item_id").cast(pl.Int64, strict=False).fill_null(0) % 3 + 1

    def repeated(frame):
        frame = frame.with_columns(copy=pl.int_ranges(copies)).explode("copy")
        return frame.with_columns(item_id=pl.format("{}/{}", "item_id", "copy")).drop("copy")

    rubric = evaluation.rubric | {"weightings": {"traffic": {"column": "copies"}}}
    references = evaluation.references.with_columns(copies=copies)
    weighted = Evaluation(references, evaluation.predictions, rubric)
    actual, expected = (
        {key[:2] + key[3:]: row for key, row in compute(each).items() if key[2] == weighting}
        for each, weighting in [(weighted, "traffic"), (changed(weighted, repeated), "none")]
    )
    assert_rows(actual, expected, ["value", "std_error", "n_units"], tolerance=1e-7)


def test_perfect_predictions_reach_the_best_value(figures):
    describe_the_data = {"abstention_rate", "alert_rate", "baseline_accuracy", "baseline_cost"}
    reached = set()
    for (model, *_, metric, _), row in figures.items():
        if model == "perfect" and metric not in describe_the_data and row["value"] is not None:
            best = 0 if metric.endswith(("_rate", "_cost")) else 1
            assert row["value"] == pytest.approx(best, abs=1e-12), row
            reached.add(metric)
    assert reached == {key[-2] for key in figures} - describe_the_data


def test_intervals_hold_their_value_and_are_never_a_point(figures):
    for key, row in figures.items():
        if row["value"] is not None and not key[-2].startswith("baseline_"):
            least = -1 if METRICS[key[-2]].interval == "agreement" else 0
            assert least - 1e-12 <= row["ci_low"] <= row["value"] + 1e-12, key
            assert row["ci_high"] >= max(row["value"] - 1e-12, row["ci_low"] + 1e-6), key
            assert key[-2] == "expected_cost" or row["ci_high"] <= 1 + 1e-12, key


def test_the_gap_between_the_accuracies_is_the_within_bucket_rate(figures):
    gaps = []
    for cell in {key[:-2] for key in figures}:
        strict, bucketed, within = (
            figures[*cell, metric, ALL]["value"]
            for metric in ("strict_accuracy", "bucketed_accuracy", "within_bucket_rate")
        )
        if strict is not None:
            assert bucketed - strict == pytest.approx(within, abs=1e-12), cell
            gaps.append(within)
    assert max(gaps) > 0


@pytest.mark.parametrize("kind", generate.RUBRICS)
def test_package_leaves_undefined_figures_null_and_says_why(kind):
    rows = results.scored(kind, 1)[1].metrics.to_dicts()
    assert all(row[c] is None or math.isfinite(row[c]) for row in rows for c in FIGURES)
    undefined = [row for row in rows if row["value"] is None]
    assert undefined
    for row in undefined:
        assert row["note"], row
        assert (row["std_error"], row["ci_low"], row["ci_high"]) == (None, None, None), row
