"""A figure that leaves some items out must not pass for what it left out."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

N = 600
IDS = [f"i{i}" for i in range(N)]


def start(folder, keys, references, **models):
    folder.write("rubric.yaml", f"version: 1\n{keys}\n")
    files = {"references/v1": references} | {f"predictions/{k}": v for k, v in models.items()}
    for name, columns in files.items():
        frame = pl.DataFrame({"item_id": IDS, **columns}, nan_to_null=True)
        folder.write(f"{name}.csv", frame.write_csv())
    folder.cli("freeze")
    folder.cli("run")


def test_grades_are_compared_on_the_items_that_both_models_graded(folder):
    rng = np.random.default_rng(0)
    truth, is_hard = rng.integers(4, size=N), rng.random(N) < 0.3
    old = np.where(rng.random(N) < np.where(is_hard, 0.9, 0.05), rng.integers(4, size=N), truth)
    new = np.where(rng.random(N) < 0.15, rng.integers(4, size=N), old)
    start(
        folder,
        "labels: ['0', '1', '2', '3']\nordered: true\ngates:\n"
        "- {metric: mean_absolute_error, worse_by_at_most: 0.02}\n"
        "- {metric: quadratic_kappa, worse_by_at_most: 0.02}",
        {"label": truth},
        old={"label": old},
        new={"label": np.where(is_hard, "", new.astype(str))},
    )
    errors, kappas = folder.json("gate", "new", "--baseline", "old", status=1)
    truth, old, new = truth[~is_hard], old[~is_hard], new[~is_hard]
    assert errors["value"] == pytest.approx(abs(new - truth).mean() - abs(old - truth).mean())
    before, after = (cohen_kappa_score(truth, said, weights="quadratic") for said in (old, new))
    assert kappas["value"] == pytest.approx(after - before)
    assert errors["n_items"] == kappas["n_items"] == len(truth)


def test_scores_that_a_rare_class_or_the_baseline_lacks(folder):
    rng = np.random.default_rng(0)
    is_bad = rng.random(N) < 0.08
    score = 0.3 * is_bad + 0.7 * rng.random(N)
    is_lost = is_bad & (score < 0.6)
    assert is_lost.mean() < 0.05
    label = np.where(score > 0.7, "bad", "ok")
    start(
        folder,
        "labels: [ok, bad]\npositive: bad\n"
        "gates: [{metric: roc_auc, min: 0.6}, {metric: roc_auc, worse_by_at_most: 0.5}]",
        {"label": np.where(is_bad, "bad", "ok")},
        whole={"label": label, "score": score},
        holed={"label": label, "score": np.where(is_lost, np.nan, score)},
    )
    lacking = f"has no score or confidence for {is_lost.sum() / is_bad.sum():.1%} of the positives"
    own, _ = folder.json("gate", "holed", "--baseline", "whole", status=3)
    assert (own["verdict"], f"the model {lacking}" in own["reason"]) == ("inconclusive", True)
    own, relative = folder.json("gate", "whole", "--baseline", "holed", status=3)
    assert (own["verdict"], f"the baseline {lacking}" in relative["reason"]) == ("pass", True)


def test_a_labels_own_scores_are_counted_where_the_label_is_decided(folder):
    rng = np.random.default_rng(0)
    truth = rng.random((2, N)) < [[0.3], [0.08]]
    chances = 0.3 * truth + 0.7 * rng.random((2, N))
    start(
        folder,
        "labels: [bug, ui]\nmulti_label: true\n"
        "gates: [{metric: roc_auc, class: bug, min: 0.6}, {metric: roc_auc, class: ui, min: 0.6}]",
        {"bug": np.where(rng.random(N) < 0.2, "", truth[0].astype(int).astype(str))}
        | {"ui": truth[1].astype(int)},
        m={
            "p_bug": chances[0],
            "p_ui": np.where(truth[1] & (chances[1] < 0.5), np.nan, chances[1]),
        },
    )
    bug, ui = folder.json("gate", "m", status=3)
    assert (bug["verdict"], "of the items of `ui`" in ui["reason"]) == ("pass", True)


def test_a_baselines_invalid_answers_are_no_gain(folder):
    rng = np.random.default_rng(0)
    start(
        folder,
        "labels: [a, b]\ngates: [{metric: strict_accuracy, worse_by_at_most: 0.02}]",
        {"label": ["a"] * N},
        old={"label": np.where(rng.random(N) < 0.6, "Error 429", "a")},
        new={"label": np.where(rng.random(N) < 0.3, "b", "a")},
    )
    (row,) = folder.json("gate", "new", "--baseline", "old", status=1)
    assert row["value"] == pytest.approx(-0.3, abs=0.06)
