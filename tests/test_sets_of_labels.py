"""A multi-label folder through its life: sealed, corrected, reviewed and read."""

import csv
import json

import polars as pl
import pytest
from click.testing import CliRunner

import fourcounts
from fourcounts.base.metrics import OUTCOMES
from fourcounts.cli import main
from fourcounts.warehouse.selection import Choice, select
from harness.folders import Folder
from tests.support import table

RUBRIC = """
    version: 1
    labels: [bug, docs, ui]
    multi_label: {separator: ";"}
    buckets: {app: [bug, ui]}
"""
TRUTH = ["bug;ui", "docs", "[]", "ui", "bug", "bug;docs"]
SAID = ["ui", "docs", "bug", "bug", "bug", "docs;bug"]
CASES = [  # item_id, label, test_type, case_id, expected_direction, watched_label; then the answer
    ("m1", "bug;ui", "MFT", "", "", "", "ui;bug"),
    ("m2", "bug;ui", "MFT", "", "", "", "ui"),
    ("same", "", "INV", "5", "", "", "bug;docs"),
    ("less", "", "INV", "5", "", "", "bug"),
    ("kept", "", "DIR", "5", "up", "bug", "bug"),
    ("lost", "", "DIR", "5", "up", "docs", "bug"),
]


def references(labels):
    header = "item_id,label,test_type,case_id,expected_direction,watched_label,capability,split"
    rows = [(i, label, "", "", "", "", "", "test") for i, label in enumerate(labels)]
    return table(
        header,
        [*rows, *((*case[:-1], "basics", "dev" if case[2] == "MFT" else "test") for case in CASES)],
    )


@pytest.fixture(scope="module")
def tickets(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("sets"))
    folder.write("rubric.yaml", RUBRIC)
    folder.write("references/v1.csv", references(TRUTH))
    answers = [*enumerate(SAID), *((case[0], case[-1]) for case in CASES)]
    folder.write("predictions/m.csv", table("item_id,label", answers))
    folder.write("annotations/v1.csv", "item_id,annotator,label\n0,A,ui\n0,B,ui;bug\n")
    folder.cli("freeze")
    folder.write("references/v1.csv", references(["UI; bug; ui", "['docs']", *TRUTH[2:]]))
    folder.write("references/v2.csv", references(["ui", *TRUTH[1:5], "docs;bug"]))
    folder.cli("run")
    return folder


def test_only_a_changed_set_is_a_change_of_the_references(tickets):
    changes = tickets.query("SELECT item_id, from_label, to_label FROM reference_changes")
    assert [tuple(row.values()) for row in changes] == [("0", "bug|ui", "ui")]
    query = "FROM reference_impact WHERE metric = 'micro_f1' AND split = 'test'"
    (impact,) = tickets.query(query)
    assert (impact["from_value"], impact["to_value"]) == pytest.approx((10 / 14, 10 / 13))


def test_behavioural_tests_judge_sets(tickets):
    query = "SELECT item_id, failure FROM capability_failures WHERE reference_version = 'v1'"
    assert sorted(tuple(row.values()) for row in tickets.query(query)) == [
        ("less", "changed"),
        ("lost", "wrong_direction"),
        ("m2", "wrong_label"),
    ]


def words(result):
    return [line.split() for line in result.stdout.splitlines()]


def test_show_and_failures_speak_of_each_label(tickets):
    lines = words(tickets.cli("show", "m", "--reference", "v1"))
    assert ["bug", "2", "1", "2", "1"] in lines  # found, missed, added, neither
    assert next(line for line in lines if line[:1] == ["Micro-F1"])[1].startswith("71.4%")
    assert next(line for line in lines if line[:1] == ["app"])[1] == "4"
    failures = words(tickets.cli("failures", "m", "--reference", "v1"))
    assert failures[0][-2:] == ["missed", "added"]
    assert ["3", "within_bucket", "ui", "bug"] in [line[1:] for line in failures]


def test_mistakes_in_half_of_an_items_trials_add_up():
    """No two of them are alike, so each cell of the matrix holds half an item."""
    names = list("abcdefgh")
    truth = pl.DataFrame({"item_id": range(8), "label": names})
    said = {"item_id": [*range(8)] * 2, "trial": [1] * 8 + [2] * 8, "label": names + ["[]"] * 8}
    scores = fourcounts.score(truth, pl.DataFrame(said), {"multi_label": True})
    chosen = select(scores._warehouse(), scores.scorecard["model_version"][0], Choice())
    kind, case = chosen.read("kinds_of_mistake", most=1, outcomes=OUTCOMES)
    assert (kind["n_items"], case["n_items"]) == (4, 1)


def test_a_review_sheet_spells_sets_as_the_rubric_reads_them(tickets, tmp_path):
    tickets.cli("suspects", "--reference", "v1", "--output", tmp_path / "review.csv")
    with (tmp_path / "review.csv").open() as file:
        labels = {row["item_id"]: row["label"] for row in csv.DictReader(file)}
    assert [labels[str(i)] for i in range(6)] == TRUTH


def test_a_sheet_takes_one_option_and_a_frame_one_key(tmp_path):
    cells = [[text.replace(";", "|").strip("[]") for text in side] for side in (TRUTH, SAID)]
    (tmp_path / "s.csv").write_text(table("gold,pred", zip(*cells, strict=True)))
    command = ["score", str(tmp_path / "s.csv"), "--format", "json"]
    assert "--blank none" in CliRunner().invoke(main, command).output
    rows = json.loads(CliRunner().invoke(main, [*command, "--blank", "none"]).stdout)
    assert next(row["value"] for row in rows if row["metric"] == "micro_f1") == pytest.approx(
        10 / 14
    )
    frames = [pl.DataFrame({"item_id": range(6), "label": side}) for side in cells]
    with pytest.raises(fourcounts.InputError, match="'blank': 'none'"):
        fourcounts.score(*frames)
    lists = [f.with_columns(pl.col("label").str.extract_all(r"\w+")) for f in frames]
    for scores in (
        fourcounts.score(*lists),
        fourcounts.score(*frames, {"multi_label": {"blank": "none"}}),
    ):
        assert scores.scorecard.select("n_items", "n_correct").row(0) == (6, 3)
