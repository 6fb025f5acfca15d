import pytest

import fourcounts
from fourcounts.base import settings_file
from fourcounts.base.text import means_no_label
from fourcounts.rubric.meaning import meaning_of
from fourcounts.rubric.model import Rubric
from harness.folders import Folder
from tests.actions.test_inferred_rubric import frame
from tests.support import table

KEYS = {"version": "1", "labels": ["a", "b"]}


def rubric(**keys):
    return settings_file.from_mapping(Rubric, KEYS | keys, "rubric")


def test_an_ignored_label_scores_as_an_empty_cell():
    answers = frame(["a", "a", "b", "a", "b"])
    blank = fourcounts.score(frame(["a", "b", "b", None, None]), answers, KEYS)
    ignoring = KEYS | {"ignore": ["NA", "-100"]}
    marked = fourcounts.score(frame(["a", "b", "b", "na", "-100.0"]), answers, ignoring)
    assert marked.scorecard.select("n_items", "n_unlabelled", "n_correct").row(0) == (3, 2, 2)
    columns = ["metric", "class", "slice", "value", "ci_low", "ci_high"]
    assert set(marked.metrics.select(columns).rows()) == set(blank.metrics.select(columns).rows())


def test_a_split_of_ignored_labels_is_not_the_one_that_a_gate_reads(tmp_path):
    folder = Folder(tmp_path)
    rules = "gates: [{metric: strict_accuracy, min: 0.5}]"
    folder.write("rubric.yaml", f"version: 1\nlabels: [a, b]\nignore: [NA]\n{rules}\n")
    rows = [(i, "ab"[i % 2]) for i in range(40)]
    references = [(*row, "dev") for row in rows] + [("hidden", "NA", "validation")]
    folder.write("references/v1.csv", table("item_id,label,split", references))
    folder.write("predictions/m.csv", table("item_id,label", rows))
    folder.cli("freeze")
    folder.cli("run")
    assert "dev" in folder.cli("gate", "m").stdout


def test_it_is_part_of_the_meaning_only_when_set():
    assert meaning_of(rubric(ignore=[])) == {"labels": ["a", "b"]}
    assert meaning_of(rubric(ignore=["NA"])) == {"labels": ["a", "b"], "ignore": ["na"]}


@pytest.mark.parametrize("keys", [{"ignore": ["A"]}, {"ignore": ["?"], "unanswerable": ["?"]}])
def test_a_word_has_one_meaning(keys):
    with pytest.raises(fourcounts.InputError, match="Keep it in one list"):
        rubric(**keys)


def test_words_that_mean_no_label():
    marks = ["NA", "n/a", "#N/A", "<NA>", "NaN", "NULL", "\\N", "-100", "-999.0", "--", "#REF!"]
    assert all(map(means_no_label, marks))
    assert not any(map(means_no_label, ["none", "-1", "100", "nap", "no", "0", "n", "a", "#1"]))
