"""Files as people really have them, and what sources.yaml makes of them."""

import json

import polars as pl
import pytest

import fourcounts
from fourcounts.ingest.replies import answer_taker
from fourcounts.ingest.settings import Extraction
from fourcounts.store.store import in_memory
from harness.folders import Folder

LABELS = ["4", "C", "CI", "single_family"]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def reply(item, text):
    return {"id": item, "out": {"choices": [{"text": text}]}}


@pytest.fixture(scope="module")
def messy(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("messy"))
    folder.write(
        "rubric.yaml", f"version: 1\nlabels: {LABELS}\nweightings: {{traffic: {{column: w}}}}"
    )
    folder.write(
        "references/v1.csv", "item_id;label;w\n1;4;1,5\n2;C;50%\n3;CI;1,000\n07;single_family;2\n"
    )
    files = {
        "floats.csv": "item_id,label,confidence\n1.0,4.0,90%\n2.0,CI,0.5\n3.0,CI,1\n",
        "sloppy.csv": "item_id,label\n1,4\n2,C\n7,C\n3,Single-Family.\n",
        "lists.csv": 'item_id,label\n1,"C, CI"\n2,C|4\n',
        "zeros.csv": "item_id,label\n01,4\n02,C\n",
        "vague.csv": 'item_id,label,score\n1,4,"1,500"\n',
        "declared.csv": 'item_id,label,score\n1,4,"1,500"\n',
        "nested.jsonl": lines(
            reply(1, 'Sure!\n```json\n{"Verdict": {"label": 4}}\n```'),
            reply(2, '{"verdict": {"label": "see"}}'),
            reply(3, '{"verdict": {"label": null}}'),
            {"id": "07", "out": None},
        ),
        "wrong_field.jsonl": lines(reply(1, "4")),
    }
    for name, text in files.items():
        folder.write(f"predictions/{name}", text)
    folder.write(
        "sources.yaml",
        """
        predictions:
          declared: {decimal: "."}
          nested:
            columns: {item_id: id, label: "out.choices[0].text"}
            extract: {json: verdict.label}
            aliases: {see: C}
          wrong_field: {columns: {item_id: id, label: out.choice}}
          nobody: {blank: missing}
        """,
    )
    return folder, folder.cli("run", status=2).stderr


def outcomes(folder, model):
    found = folder.query(f"SELECT item_id, outcome FROM outcomes WHERE model_version = '{model}'")
    return {row["item_id"]: row["outcome"] for row in found}


def test_decimal_commas_percentages_and_a_spreadsheets_floats(messy):
    folder, _ = messy
    found = folder.query("FROM outcomes WHERE model_version = 'floats' ORDER BY item_id")
    assert [(r["item_id"], r["outcome"], r["weight"], r["confidence"]) for r in found] == [
        ("07", "missing", 2, None),
        ("1", "correct", 1.5, 0.9),
        ("2", "cross_bucket", 0.5, 0.5),
        ("3", "correct", 1, 1),
    ]


def test_a_number_with_two_readings_is_refused_until_its_mark_is_declared(messy):
    folder, said = messy
    assert "vague.csv: 1 row whose score is not a finite number" in said
    assert "set `decimal`" in said
    assert folder.query("SELECT score FROM predictions WHERE model_version = 'declared'") == [
        {"score": 1500}
    ]


def test_a_label_is_taken_from_a_nested_reply_and_an_absent_reply_is_missing(messy):
    folder, said = messy
    expected = {"1": "correct", "2": "correct", "3": "abstained", "07": "missing"}
    assert outcomes(folder, "nested") == expected
    assert "wrong_field.jsonl: 1 required column not found: `out.choice`" in said


def test_near_misses_are_named_and_not_merged(messy):
    folder, said = messy
    expected = {"1": "correct", "2": "correct", "3": "invalid", "07": "missing"}
    assert outcomes(folder, "sloppy") == expected
    assert '"single-family.": single_family' in said
    assert "`7` and `07`" in said
    assert "`01` and `1` differ only by case or leading zeros" in said
    assert "lists.csv: 2 multi-label cells" in said
    assert "`nobody` under predictions matches nothing" in folder.cli("run", status=2).stderr


def test_multi_label_references_and_oversized_slices_are_refused_by_name():
    n = 50_001
    references = pl.DataFrame({"item_id": range(n), "label": ["a;b"] + ["a"] * (n - 1)})
    rubric = {"version": 1, "labels": ["a", "b"], "slices": ["item_id"]}
    with pytest.raises(fourcounts.InputError) as refusal:
        fourcounts.score(references, references.tail(5), rubric)
    assert "1 multi-label cell: `a;b`" in str(refusal.value)
    assert "`item_id` has 50,001 values, and the limit for this rubric is 50,000" in str(
        refusal.value
    )


def test_ids_spelled_both_ways_stay_apart_and_a_rare_list_is_only_invalid():
    ids = ["4", "4.0", "x", "X", *map(str, range(10, 30))]
    references = pl.DataFrame({"item_id": ids, "label": ["a", "b"] * 12})
    predictions = references.with_columns(label=pl.Series(["a", "b"] * 11 + ["a", "a, b"]))
    scores = fourcounts.score(references, predictions)
    assert scores.scorecard.select("n_correct", "n_invalid").row(0) == (23, 1)
    failed = dict(scores.checks.filter(passed=False).select("check_name", "n_failing").rows())
    assert (failed["ids_are_spelled_alike"], failed["answers_name_one_label"]) == (2, 1)


@pytest.mark.parametrize(
    ("settings", "text", "answer"),
    [
        ({"pattern": r"answer: (\w+)"}, "I think so.\nAnswer: CI", "CI"),
        ({"pattern": r"answer: (\w+)"}, "answer: C. No, answer: CI", None),
        ({"pattern": r"answer: (\w+)", "match": "last"}, "answer: C. No, answer: CI", "CI"),
        ({"pattern": r"\b(?:yes|no)\b", "match": "first"}, "No, not yes", "No"),
        ({"json": "label"}, 'Using {braces}, I say {"label": 1.10}', "1.10"),
        ({"json": "label"}, '[{"label": true}]', "true"),
        ({"json": "label"}, '{"label": "C"} or {"label": "CI"}', None),
        ({"json": "label"}, '{"label": "C', None),
        ({"json": "label"}, '{"example": {"label": "C"}}', None),
        ({"json": "label", "pattern": r"^\w+"}, '{"label": "CI, surely"}', "CI"),
    ],
)
def test_extraction_takes_one_answer_or_leaves_the_reply_whole(settings, text, answer):
    assert answer_taker(Extraction.model_validate(settings))(text) == (answer or text)


def test_numbers_as_people_type_them():
    con = in_memory().con
    for text, mark, expected in [
        ("0,25", None, "0.25"),
        ("12,5 %", None, "0.125"),
        ("1,234.5", None, "1234.5"),
        ("1.234,5", None, "1234.5"),
        ("1 234,5", None, "1234.5"),
        ("1,234,567", None, "1234567.0"),
        ("−3", None, "-3.0"),
        ("1.500", None, "1.5"),
        ("1,500", None, "nan"),
        ("1,500", ",", "1.5"),
        ("1.500", ",", "1500.0"),
        ("1.500", "likely ,", "nan"),
        (" 1.500", ",", "1500.0"),
        ("1,500", ".", "1500.0"),
        ("0.500", ",", "0.5"),
        ("1,5E-05", "likely ,", "1.5e-05"),
        ("1e-3", ",", "0.001"),
        ("1,2,3", None, "nan"),
    ]:
        ((found,),) = con.execute("SELECT number($1, $2::VARCHAR)", [text, mark]).fetchall()
        assert str(found) == expected, (text, mark)


@pytest.mark.parametrize("extra", [{}, {"p_": [0.0] * 3, "label": ["o'k", "1.5", "null"]}])
def test_probabilities_keep_their_labels_whatever_the_names(extra):
    labels, ids = ["o'k", "1.5", "null"], ["a", "b", "c"]
    chances = {"p_null": [0.1, None, 0.6], "p_o'k": [0.7, 0.2, 0.3], "p_1.5": [0.2, 0.8, 0.1]}
    result = fourcounts.score(
        pl.DataFrame({"item_id": ids, "label": labels}),
        pl.DataFrame({"item_id": ids, **extra, **chances}),
    )
    assert result.scorecard["n_correct"].to_list() == [3]
