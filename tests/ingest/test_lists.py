"""Sets and rankings as they are stored. Nothing here is scored."""

import json

import numpy as np
import polars as pl
import pytest

from fourcounts.base import label_sets, settings_file
from fourcounts.ingest import files, lists
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.settings import PredictionReading, SourceSettings
from fourcounts.rubric.lock import Lock
from fourcounts.rubric.model import Rubric
from fourcounts.store.store import in_memory
from fourcounts.validation import terms

TERMS = lists.SetTerms(("Bug", "UI", "can't log in", "7"), ("sorry; no idea",), none=("None",))


def key(text, terms=TERMS, **reading):
    return lists.label_key(PredictionReading.model_validate(reading), terms)(text)


@pytest.mark.parametrize(
    "text",
    [
        *("bug|ui", "UI; Bug;", "ui,bug,ui", "bug\nui", "ｂｕｇ | ui", '"bug", "ui"'),
        *(json.dumps(["ui", "bug", None]), repr(["ui", "bug"]), repr(("ui", "bug"))),
        *("{'ui', 'bug'}", "frozenset({'ui', 'bug'})", "{bug,ui}", "[bug, ui]"),
        *(str(np.array(["bug", "ui"])), repr(np.array(["bug", "ui"])), 'c("bug", "ui")'),
        *(repr(list(np.array(["bug", "ui"]))), '{"bug": true, "ui": 1, "7": false}'),
    ],
)
def test_every_spelling_of_a_set_has_one_key(text):
    assert key(text) == '["bug","ui"]'


@pytest.mark.parametrize(
    ("text", "members"),
    [
        *((text, []) for text in ("[]", "set()", "NONE", "['none']", "{}", "character(0)")),
        (repr(["can't log in", "ui"]), ["can't log in", "ui"]),
        ("[can't log in, ui]", ["can't log in", "ui"]),
        ("[7.0]", ["7"]),
        ("Sorry; no idea", ["sorry; no idea"]),
        ("none|ui", ["none", "ui"]),
        ('["bug", "ui"', ['["bug"', "ui"]),
    ],
)
def test_the_members_of_odd_cells(text, members):
    assert label_sets.members(key(text)) == members


def test_settings_apply_to_each_member():
    assert key("['Bug']") == "bug"  # as without `multi_label`, so that seals hold
    assert key("defect|ui", aliases={"Defect": "bug"}) == key("both", aliases={"both": "ui|bug"})
    assert key('So: {"tags": ["UI", 7]}', extract={"json": "tags"}) == '["7","ui"]'
    assert key("a, b|c", lists.SetTerms(("a, b", "c"))) == '["a, b","c"]'
    assert key("b a", lists.SetTerms(("a", "b"), separator=" ")) == '["a","b"]'


def stored(kind, columns, multi_label=True, labels=("a", "b")):
    store, n = in_memory(), len(next(iter(columns.values())))
    keys = {"version": "1", "labels": labels, "multi_label": multi_label}
    terms.adopt(store, settings_file.from_mapping(Rubric, keys, "rubric"), Lock())
    frame = pl.DataFrame({"item_id": range(n), **columns})
    files.read_changed(store, [Source(kind, "x", "x", frame, "x", SourceSettings())])
    (file,) = store.manifest.files.values()
    if file.verdict.refused:
        return next(check.message for check in file.verdict.checks if not check.passed)
    store.supply("kept", file.parts.values(), kind)
    return store.con.sql(f"FROM {store.graph.relation('kept')} ORDER BY line").pl()


def test_a_column_for_each_label():
    columns = {"A": ["1", "0", None, None, "?"], "b": ["yes", "0", "x", None, "0"]}
    found = stored("references", columns)
    assert found["label_key"].to_list() == ['["a","b"]', "[]", "b", None, "a=?"]
    assert found["ref_undecided"].to_list() == [None, None, '["a"]', None, None]
    assert "ref_undecided" not in stored("references", columns, {"blank": "none"}).columns
    assert stored("predictions", columns)["label_key"].equals(found["label_key"])


def test_fractions_under_the_labels_names_are_probabilities():
    found = stored("predictions", {"a": [0.2, 0.9], "b": [0.5, 1.0]})
    assert found["label_key"].null_count() == 2
    assert found["probabilities"].null_count() == 0


def test_a_label_that_was_added_in_review_is_decided():
    found = stored("references", {"label": [["a"], ["a", "b"]], "undecided": ["B", "b"]})
    assert found["ref_undecided"].to_list() == ['["b"]', None]


@pytest.mark.parametrize(
    ("columns", "labels", "cause"),
    [
        ({"a": [1], "bb": [0]}, ["a", "b"], "none for `b`"),
        ({"a": ["x", None] * 5, "b": [None, "x"] * 5}, ["a", "b"], "never say no"),
        ({"label": [[0, 1, 1], [1, 0, 0]]}, ["0", "1", "2"], "a 0 or 1 for every label"),
        ({"label": ["a"], "undecided": ["yes"]}, ["a", "b"], "`yes` is no label"),
    ],
)
def test_what_would_be_misread_is_refused(columns, labels, cause):
    assert cause in stored("references", columns, labels=labels)


def test_a_row_of_labels_is_not_taken_for_the_header(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b, c, d]\nmulti_label: true\n")
    folder.write("references/v1.csv", "item_id,label\n1,a\n2,a|b|c|d\n3,b\n")
    folder.cli("run")
    assert folder.query("SELECT n_rows FROM reference_versions") == [{"n_rows": 3}]


def test_a_ranking_keeps_its_order_and_gives_the_answer():
    found = stored("predictions", {"ranked_labels": ["['B', 'a', 'b']", "a|z", "[]"]}, False)
    assert found["pred_ranked_labels"].to_list() == ['["b","a"]', '["a","z"]', None]
    assert found["label_key"].to_list() == ["b", "a", None]
