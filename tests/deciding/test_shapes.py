"""Gates on several, nested and ordered labels, in folders that change from night to night."""

import json

import numpy as np
import polars as pl
import pytest

from harness.folders import Folder
from tests.scoring import shapes

pytestmark = pytest.mark.slow

# Rules that the better model `a` meets and `b` breaks. A limit is put halfway between the two.
RULES = {
    "sets": [("hamming_loss", "(all)"), ("samples_f1", "(all)"), ("roc_auc", "ant")],
    "tree": [("level_accuracy", "2"), ("bucket_kappa", "(all)"), ("top_2_accuracy", "(all)")],
    "grades": [("quadratic_kappa", "(all)"), ("macro_roc_auc", "(all)")],
}


def build(root, case, rubric):
    folder = Folder(root)
    folder.write("rubric.yaml", json.dumps(rubric))
    folder.write("references/v1/night-1.csv", case.references[:100].write_csv())
    for model, answers in case.predictions.items():
        folder.write(f"predictions/{model}.csv", answers.write_csv())
    folder.cli("freeze")
    folder.cli("run")
    return folder


@pytest.mark.parametrize("shape", RULES)
def test_gates_follow_a_new_batch_and_a_corrected_version(tmp_path, shape):
    case = shapes.evaluation(shape, seed=5, is_clean=True)
    w, gates, expected = case.columns["weight"], [], {"a": [], "b": []}
    figures = {model: shapes.textbook(case, model) for model in "ab"}
    for name in RULES[shape]:
        a, b = (figures[model][name](w) for model in "ab")
        rule = {"metric": name[0], "judge_by": "estimate"}
        rule |= {} if name[1] == "(all)" else {"class": name[1]}
        gates.append(rule | {"min" if a > b else "max": (a + b) / 2, "worse_by_at_most": 0})
        expected["a"] += [a, 0]
        expected["b"] += [b, b - a]
    folder = build(tmp_path, case, case.rubric | {"gates": gates})
    folder.write("references/v1/night-2.csv", case.references[100:].write_csv())
    folder.cli("run")
    for model, status, verdict in (("a", 0, "pass"), ("b", 1, "fail")):
        lines = folder.json("gate", model, "--baseline", "a", status=status)
        assert [line["value"] for line in lines] == pytest.approx(expected[model])
        assert {line["verdict"] for line in lines} == {verdict}

    case.truths[:30] = case.answers["b"][:30]
    folder.write("references/v2.csv", case.references.write_csv())
    folder.cli("run")
    found = folder.query("""
        FROM metrics WHERE reference_version = 'v2' AND model_version = 'b'
            AND weighting = 'traffic' AND slice = '(all)'
    """)
    ours = {(row["metric"], row["class"]): row["value"] for row in found}
    corrected = {name: figure(w) for name, figure in shapes.textbook(case, "b").items()}
    assert {name: ours[name] for name in corrected} == pytest.approx(corrected)


def test_a_promoted_model_keeps_each_labels_threshold(tmp_path):
    case = shapes.evaluation("sets", seed=5, is_clean=True)
    case.columns["split"] = np.array(["validation"] * len(case.truths))
    case.chances["b"], case.answers["b"] = case.chances["a"], case.answers["a"]
    folder = build(tmp_path, case, case.rubric | {"threshold": {"objective": "max_f1"}})

    def thresholds(model):
        own = f"FROM label_thresholds WHERE model_version = '{model}+tuned'"
        return {row["class"]: row["threshold"] for row in folder.query(own)}

    first = thresholds("a")
    folder.cli("promote", "a+tuned")
    every_label = [pl.lit(1).alias(label) for label in shapes.LABELS]
    later = case.references[100:].with_columns(every_label)
    folder.write("references/v1/night-2.csv", later.write_csv())
    folder.cli("run")
    assert thresholds("a") == first != thresholds("b")


def test_labels_left_unanswered_earn_no_pass(tmp_path):
    """An invalid reply gives no label, which Hamming loss and false alarms hardly mind."""
    case = shapes.evaluation("sets", seed=5, is_clean=True)
    case.answers["b"] = ["gibberish" if i % 3 else t for i, t in enumerate(case.truths)]
    rules = [{"metric": "hamming_loss", "max": 0.5}]
    rules.append({"metric": "false_positive_rate", "class": "pet", "max": 0.6})
    folder = build(tmp_path, case, case.rubric | {"gates": rules})
    folder.cli("gate", "a")
    for line in folder.json("gate", "b", status=3):
        assert "are missing or invalid" in line["reason"]
