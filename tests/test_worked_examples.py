"""The manual's worked examples state the figures that the product gives."""

import re

import numpy as np
import polars as pl
import pytest

import fourcounts
from fourcounts.irt import compact
from tests.generated_docs import DOCS
from tests.studies.labelled import study


def run_code_of(page):
    names = {}
    exec(re.search(r"(?s)```python\n(.*?)```", (DOCS / page).read_text("utf-8"))[1], names)
    return names


def assert_says(page, sentence, **figures):
    text = " ".join((DOCS / page).read_text("utf-8").replace("−", "-").split())
    expected = sentence.format(**figures)
    assert expected in text, f"{page} should say: {expected}"


def row(frame, **where):
    return frame.filter(**where).row(named=True)


@pytest.fixture(scope="module")
def tickets():
    return run_code_of("metrics.md")["scores"]


@pytest.mark.parametrize(
    ("metric", "sentence"),
    [
        ("strict_accuracy", "90 / 100 = {value:.3f}"),
        ("strict_accuracy", "a standard error of {std_error:.3f}"),
        ("strict_accuracy", "n = {effective_n:.1f} its interval is {ci_low:.1%} to {ci_high:.1%}"),
        ("bucketed_accuracy", "96 / 100 = {value:.3f}"),
        ("expected_cost", "20) / 100 = {value:.3f}"),
        ("expected_cost", "0.104, with n = {effective_n:.1f}"),
        ("expected_cost", "the blend is {ci_low:.3f} to {ci_high:.3f}"),
        ("precision", "19 / 22 = {value:.3f}"),
        ("recall", "19 / 20 = {value:.3f}"),
        ("false_positive_rate", "3 / 80 = {value:.4f}"),
        ("f1", "38 / 42 = {value:.3f}"),
        ("f1", "F1 is then {ci_low:.3f} to {ci_high:.3f}"),
        ("macro_f1", "/ 3 = {value:.3f}"),
        ("macro_f1", "The result is {ci_low:.3f} to {ci_high:.3f}"),
        ("cohen_kappa", "0.644 = {value:.3f}"),
        ("mcc", "0.642 = {value:.3f}"),
        ("mcc", "so the interval is {ci_low:.3f} to {ci_high:.3f}"),
        ("baseline_accuracy", "{note} is right for {value:.0%}"),
        ("baseline_cost", "{note} costs 80 × 4 / 100 = {value:.1f}"),
    ],
)
def test_one_models_figures(tickets, metric, sentence):
    shown = tickets.metrics.filter(pl.col("class").is_in(["(all)", "outage"]), slice="(all)")
    assert_says("metrics.md", sentence, **row(shown, model_version="old", metric=metric))


@pytest.mark.parametrize(
    ("page", "metric", "sentence"),
    [
        ("metrics.md", "strict_accuracy", "0.115, or {ci_low:.3f} to {ci_high:.3f}"),
        ("metrics.md", "expected_cost", "3.49, the interval is {ci_low:.3f} to {ci_high:.3f}"),
        ("metrics.md", "precision", "12.8, the interval is {ci_low:.3f} to {ci_high:.3f}"),
        ("deciding.md", "strict_accuracy", "take {units_to_settle} customers"),
    ],
)
def test_differences(tickets, page, metric, sentence):
    shown = tickets.comparisons.filter(pl.col("class").is_in(["(all)", "outage"]))
    assert_says(page, sentence, **row(shown, metric=metric))


@pytest.mark.parametrize(
    ("truth", "said", "keys"),
    [
        (
            "bug|ui docs [] bug",
            "bug docs ui bug|docs",
            {"multi_label": True, "costs": {"missed": 5, "false_alarm": 1}},
        ),
        (
            "crash crash refund wifi",
            "slow wifi refund charge",
            {
                "buckets": {
                    "billing": ["refund", "charge"],
                    "tech": ["app", "wifi"],
                    "app": ["crash", "slow"],
                }
            },
        ),
        ("0 1 2 3 1", "1 1 3 2 3", {"ordered": True}),
    ],
    ids=["Several labels an item", "Nested buckets", "Ordered labels"],
)
def test_sets_trees_and_grades(request, truth, said, keys):
    sides = [pl.DataFrame({"label": x.split()}).with_row_index("item_id") for x in (truth, said)]
    labels = sorted(set(re.findall(r"\w+", f"{truth} {said}")))
    metrics = fourcounts.score(*sides, keys | {"version": 1, "labels": labels}).metrics
    shown = metrics.filter(pl.col("class").is_in(["(all)", "2"]), slice="(all)")
    page = (DOCS / "metrics.md").read_text("utf-8")
    section = page.split(f"\n## {request.node.callspec.id}\n")[1].split("\n## ")[0]
    stated = dict(re.findall(r"(?m)^\| `(\w+)` .* = ([\d.]+) \|$", section))
    assert len(stated) == 5
    assert {name: f"{row(shown, metric=name)['value']:.3f}" for name in stated} == stated


def test_the_spam_filter():
    items = pl.DataFrame({"item_id": range(10), "split": "validation"})
    labels = pl.Series([{"s": "spam", "h": "ham"}[letter] for letter in "ssshshshhh"])
    models = {
        "filter": items.select("item_id", score=pl.Series([0.9] * 4 + [0.6] * 2 + [0.2] * 4)),
        "flags all": items.select("item_id", label=pl.lit("spam")),
    }
    miss = {"reference": "spam", "predicted": "ham", "cost": 2}
    rubric = {"version": 1, "labels": ["spam", "ham"], "positive": "spam"}
    rubric |= {"costs": {"cross_bucket": 1, "pairs": [miss]}}
    rubric |= {"threshold": {"objective": "min_cost"}}
    scores = fourcounts.score(items.with_columns(label=labels), models, rubric)

    metrics = scores.metrics.filter(model_version="filter+tuned", slice="(all)")
    for metric, sentence in [
        ("roc_auc", "/ 25 = {value:.3f}"),
        ("average_precision", "/ 5 = {value:.3f}"),
        ("brier_score", "/ 10 = {value:.3f}"),
        ("brier_score", "which gives {ci_low:.3f} to {ci_high:.3f}"),
        ("calibration_error", "0.05 = {value:.3f}"),
    ]:
        assert_says("calibration.md", sentence, **row(metrics, metric=metric))
    kept = row(scores.risk_coverage, n_answered=8)
    assert_says("calibration.md", "coverage of {coverage:.2f} and a risk of {risk:.2f}", **kept)
    assert len(scores.threshold_curve) == 4
    for point in scores.threshold_curve.rows(named=True):
        assert_says("deciding.md", "| {threshold} | {fn} | {fp} | {expected_cost:.1f} |", **point)
    assert_says("deciding.md", "`min_cost` chooses {threshold}:", **row(scores.thresholds))
    tie = row(scores.tipping_points, kind="cost_ratio")
    assert_says("deciding.md", "the `cost_ratio` is {value:g}:", **tie)


def test_label_quality():
    def answers(*wrong):
        labels = ["no" if (i % 2 == 1) != (i in wrong) else "yes" for i in range(100)]
        return {"item_id": range(100), "label": labels}

    models = {
        "a": answers(0, *range(50, 59)),
        "b": answers(0, 1, 2, *range(60, 67)),
        "c": answers(*range(30, 36), *range(76, 100)),
    }
    annotations = [
        {"item_id": i, "annotator": who, "label": {"y": "yes", "n": "no"}[letter]}
        for who, letters in {"A": "yyyyyynnnn", "B": "yyyyynynnn"}.items()
        for i, letter in enumerate(letters, start=10)
    ]
    items = answers() | {"length": ["short"] * 50 + ["long"] * 50}
    found = study({"labels": ["yes", "no"], "slices": ["length"]}, items, models, annotations)
    (suspect,) = (each for each in found["suspect_labels"] if each["item_id"] == "0")
    (groups,), (agreement,) = found["difficulty_validation"], found["agreement"]
    for figures, sentence in [
        (groups, "{easier_accuracy:.1%} on 50 short items and {harder_accuracy:.1%} on"),
        (groups, "is {ci_low:.3f} to {ci_high:.3f}, so `{harder_group}` is `{verdict}`"),
        (agreement, "0.505 = {alpha:.3f}"),
        (agreement, "its interval is {alpha_low:.3f} to {alpha_high:.3f}"),
        (suspect, "`suspicion` is {suspicion:.3f}"),
        (suspect, "about {n_by_chance:.0f} labels in doubt"),
    ]:
        assert_says("labels.md", sentence, **figures)


def test_the_scale_and_the_compact_set():
    names = run_code_of("irt.md")
    fit, responses = names["fit"], names["responses"].astype(float)
    first = "finds {fit.difficulty[0]:.2f}, with a standard error of {fit.difficulty_se[0]:.2f}"
    assert_says("irt.md", first, fit=fit)
    assert_says("irt.md", "ability is {fit.ability[2]:.2f}", fit=fit)

    chosen = compact.choose(responses[:-1], np.full(50, 1 / 50), 5)
    found = chosen.estimates(responses[-1:, chosen.items])
    for sentence in ("0.288 = {anchor[0]:.3f}", "/ 50 = {p_irt[0]:.3f}", "so {gp_irt[0]:.3f}"):
        assert_says("irt.md", sentence, **found)
    assert_says("irt.md", "true score is {score:.3f}", score=responses[-1].mean())


def test_weights_by_shares():
    items = pl.DataFrame({"item_id": range(100), "kind": ["routine"] * 80 + ["hard"] * 20})
    answers = items.select("item_id", label=pl.Series(["a"] * 72 + ["b"] * 18 + ["a"] * 10))
    halves = {"by": "kind", "shares": {"routine": 0.5, "hard": 0.5}}
    rubric = {"version": 1, "labels": ["a", "b"], "weightings": {"traffic": halves}}
    scores = fourcounts.score(items.with_columns(label=pl.lit("a")), answers, rubric)
    assert_says("rubric.md", "accuracy is {strict_accuracy:.0%}.", **row(scores.scorecard))
