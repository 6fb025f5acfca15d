import polars as pl
import pytest

import fourcounts


def frame(labels):
    return pl.DataFrame({"item_id": range(len(labels)), "label": labels})


def test_the_model_supplies_the_second_class():
    scores = fourcounts.score(frame(["mild"] * 4), frame(["Mild", "none", "severe", "NA"]))
    assert scores.rubric_labels["label"].to_list() == ["mild", "none", "severe"]
    assert scores.scorecard["strict_accuracy"].to_list() == [0.25]


@pytest.mark.parametrize("answers", [["True", "False"], ["1", "1.0"]])
def test_answers_that_show_no_second_class_are_refused(answers):
    with pytest.raises(fourcounts.InputError, match="every item has the label `1`"):
        fourcounts.score(frame(["1", "1"]), frame(answers))


def test_what_may_be_lists_of_labels_is_refused_unless_a_rubric_declares_them():
    items = frame(["bug|api", "ui|api", "bug|ui"])
    with pytest.raises(fourcounts.InputError, match=r"several labels in one cell: `bug\|api`"):
        fourcounts.score(items, items)
    declared = fourcounts.score(items, items, {"multi_label": False})
    assert declared.scorecard["n_correct"].to_list() == [3]


def test_a_label_that_usually_means_none_is_warned_of():
    items = frame(["a", "b", "NA", "-100"])
    checks = fourcounts.score(items, items).checks.filter(check_name="inferred_labels_are_labels")
    assert checks.select("severity", "examples").rows() == [("warning", ["`-100`", "`NA`"])]
