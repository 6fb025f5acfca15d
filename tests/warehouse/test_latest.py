"""The tables at one plain grain: for each shape of label, and as a folder changes."""

import numpy as np
import pytest
from sklearn import metrics as sk
from sklearn.preprocessing import MultiLabelBinarizer

import fourcounts
from tests.support import answers, pets

LABELS = ["a", "b", "c", "d"]
SHAPES = {
    "sets": ({"multi_label": True}, "micro_f1"),
    "tree": ({"buckets": {"abc": ["ab", "c"], "ab": ["a", "b"]}, "positive": "ab"}, "f1"),
    "grades": ({"ordered": True, "rank_by": "quadratic_kappa"}, "quadratic_kappa"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_item_counts_once_whatever_the_shape(shape):
    rng, (keys, ranked_by) = np.random.default_rng(1), SHAPES[shape]
    truth, said = rng.choice(LABELS, (2, 60)).tolist()
    weight = rng.integers(1, 4, 60)
    if shape == "sets":
        truth, said = ([{*rng.choice(LABELS, rng.integers(3))} for _ in range(60)] for _ in "ts")
    rubric = {"version": 1, "labels": LABELS, **keys}
    scores = fourcounts.score(truth, said, rubric, weight=weight, slices=np.arange(60) % 3)
    cells = scores.latest_confusion
    assert (cells["n_items"].sum(), cells["weight"].sum()) == (60, weight.sum())

    coder = MultiLabelBinarizer(classes=LABELS)
    y, guess = coder.fit_transform(truth), coder.fit_transform(said)
    expected = sk.precision_recall_fscore_support(y, guess, sample_weight=weight)[:3]
    classes = scores.latest_classes
    assert classes.select("label", "n_items").rows() == [*zip(LABELS, y.sum(axis=0), strict=True)]
    assert (
        pytest.approx(np.array(expected))
        == classes.select("precision", "recall", "f1").to_numpy().T
    )
    if shape == "sets":
        value = sk.f1_score(y, guess, average="micro", sample_weight=weight)
    elif shape == "tree":
        value = sk.f1_score(y[:, :2].sum(axis=1), guess[:, :2].sum(axis=1), sample_weight=weight)
    else:
        value = sk.cohen_kappa_score(truth, said, weights="quadratic", sample_weight=weight)
    (row,) = scores.latest_leaderboard.rows(named=True)
    assert (row["rank"], row["value"]) == (1, pytest.approx(value))
    assert row["ranked_by"].removeprefix("bucket_") == ranked_by


def test_they_follow_revisions_refusals_rubrics_and_versions(folder):
    def found(columns, table="leaderboard"):
        rows = folder.query(f"SELECT model_version, {columns} FROM latest_{table} ORDER BY ALL")
        return [tuple(row.values()) for row in rows]

    pets(folder, old="ccdc", new="dddc").cli("run")
    folder.write("predictions/new.csv", answers("ccdd"))
    folder.write("predictions/old.csv", "item_id,label\n0,cat\n0,dog\n")
    folder.cli("run", status=2)
    assert found("rank, value, status") == [("new", 1, 1, "current"), ("old", None, 0.75, "stale")]
    assert {*found("status", "confusion"), *found("status", "classes")} == {*found("status")}
    trend = [("new", 1, 0.25), ("new", 2, 1), ("old", 1, 0.75)]
    assert found("revision, strict_accuracy", "trend") == trend

    folder.edit("references/v1.csv", "cat", "cow")
    folder.cli("run", status=2)
    assert found("rank, is_leader") == [("new", None, False), ("old", None, False)]
    folder.edit("references/v1.csv", "cow", "cat")

    folder.edit("rubric.yaml", "labels", "positive: cat\nlabels")
    folder.cli("run", status=2)
    assert found("revision, strict_accuracy", "trend") == [("new", 2, 1)]
    assert found("ranked_by") == [("new", "f1")]

    rows = "0,cat,dev\n1,dog,validation\n2,dog,validation\n3,cat,test\n"
    folder.write("references/v2.csv", f"item_id,label,split\n{rows}")
    folder.cli("run", status=2)
    assert found("reference_version, split, n_items", "trend") == [("new", "v2", "validation", 2)]
    assert found("predicted, n_items", "confusion") == [("new", "cat", 1), ("new", "dog", 1)]
