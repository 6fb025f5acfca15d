"""Held back means held back: in versions with no split column, and in files' other columns."""

import json

import duckdb
import pytest

from harness.folders import Folder

IDS = range(12)  # from 8 on they are in test
WRONG = (1, 11)


def references(test=range(8, 12), *, split=True, spelling="{}"):
    rows = [
        f"{spelling.format(i)},{'ab'[i % 2]},north,{'SECRET' if i >= 8 else 'open'}"
        + f",{'test' if i in test else 'dev'}" * split
        for i in IDS
    ]
    return "\n".join(["item_id,label,area,reason" + ",split" * split, *rows])


def predictions():
    rows = [
        f"{i},{'ab'[(i + (i in WRONG)) % 2]},{'SECRET' if i >= 8 else 'open'},{int(i in WRONG)},0.5"
        for i in IDS
    ]
    return "\n".join(["item_id,label,gold,is_wrong,p_true", *rows])


def start(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\nslices: [area]\n")
    folder.write("predictions/m.csv", predictions())
    return folder


def sizes(folder):
    cards = folder.query("FROM scorecard WHERE status = 'current'")
    return {(card["reference_version"], card["split"]): card["n_items"] for card in cards}


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    """v1 has no split column and is scored first. v2 brings the splits, and v3 lacks them again."""
    folder = start(Folder(tmp_path_factory.mktemp("inherited") / "eval"))
    folder.write("references/v1.csv", references(split=False))
    folder.cli("run")
    assert sizes(folder) == {("v1", "dev"): 12}
    folder.write("references/v2.csv", references())
    folder.write("references/v3.csv", references(split=False, spelling="{}.0"))
    judged = [f"{i}.0,{name},a" for i in IDS for name in "pq"]
    folder.write("annotations/v3.csv", "\n".join(["item_id,annotator,label", *judged]))
    rules = [("is_wrong", ["0"]), ("label", ["a"])]
    expectations = [
        {
            "type": "expect_column_values_to_be_in_set",
            "severity": "warning",
            "kwargs": {"column": column, "value_set": values},
        }
        for column, values in rules
    ]
    folder.write("expectations/predictions.json", json.dumps({"expectations": expectations[:1]}))
    folder.write("expectations/references.json", json.dumps({"expectations": expectations[1:]}))
    folder.cli("run")
    return folder


@pytest.mark.parametrize(("version", "warns"), [("v2", True), ("v1", False)])
def test_forgetting_the_version_with_the_splits_warns(draft, version, warns):
    asked = draft.cli("forget", "--reference", version, input="n\n", status=None).output
    assert ("v1, v3 will no longer hold back" in " ".join(asked.replace("`", "").split())) == warns


def test_items_stay_held_back_in_earlier_and_later_versions(draft):
    assert sizes(draft) == {(version, "dev"): 8 for version in ("v1", "v2", "v3")}
    assert {row["n_held_back"] for row in draft.query("FROM reference_versions")} == {4}
    assert {row["item_id"] for row in draft.query("FROM failures")} == {"1", "1.0"}
    held = draft.query("SELECT DISTINCT label, ref_area FROM reference_items WHERE is_held_back")
    assert held == [{"label": None, "ref_area": "north"}]


def test_a_test_items_other_columns_show_nowhere(draft, tmp_path):
    shown = draft.query(
        """SELECT count(label) AS a, count(pred_is_wrong) AS b, count(probabilities) AS c
        FROM predictions"""
    )
    assert shown == [{"a": 12, "b": 8, "c": 8}]
    draft.cli("export", "-o", tmp_path / "all.duckdb")
    with duckdb.connect(tmp_path / "all.duckdb") as con:
        tables = [name for (name,) in con.execute("SHOW TABLES").fetchall()]
        everything = str([con.execute(f"FROM {name}").fetchall() for name in tables])
    assert "open" in everything
    assert "SECRET" not in everything + draft.page()


def test_users_suites_name_no_test_item(draft):
    found = draft.query("FROM checks WHERE check_name LIKE 'expectations/%'")
    assert {row["input"]: (row["n_failing"], row["examples"]) for row in found} == {
        "predictions/m.csv": (2, ["1"]),
        "references/v1.csv": (6, ["1", "3", "5", "7"]),
        "references/v2.csv": (6, ["1", "3", "5", "7"]),
        "references/v3.csv": (6, ["1.0", "3.0", "5.0", "7.0"]),
    }


def test_a_review_sheet_is_refused_unless_asked_for(draft, tmp_path):
    assert "holds back 4" in draft.cli("suspects", "-o", tmp_path / "x.csv", status=2).stderr
    suspects = {row["item_id"] for row in draft.query("FROM suspect_labels")}
    assert suspects == {"1.0", "3.0", "5.0", "7.0"}
    draft.cli("suspects", "-o", tmp_path / "x.csv", "--with-held-back")
    last = (tmp_path / "x.csv").read_text().splitlines()[-4:]
    assert [line.split(",")[0] for line in last] == ["8.0", "9.0", "10.0", "11.0"]


def test_after_the_freeze_they_are_sealed_scored_and_counted(draft, tmp_path):
    folder = draft.copy(tmp_path / "eval")
    assert "Sealed 4 test rows of v3" in " ".join(folder.cli("freeze").output.split())
    folder.cli("run")
    (card,) = folder.query("FROM scorecard WHERE reference_version = 'v3' AND split = 'test'")
    assert (card["n_items"], card["n_correct"], card["test_looks"]) == (4, 3, 1)
    assert len(folder.query("FROM predictions WHERE pred_gold = 'SECRET'")) == 4

    folder.edit("references/v3.csv", "11.0,b", "11.0,a")
    folder.write("references/v4.csv", references(test=range(7, 12)))
    said = " ".join(folder.cli("run", status=2).stderr.split())
    assert "11.0 (label was `b`, is now `a`)" in said
    assert "7 (new in test)" in said
    assert "With no `split` column in references/v1.csv" in said
    folder.write("references/v1.csv", references())
    folder.write("references/v3.csv", references(spelling="{}.0"))
    folder.cli("run")


def test_a_refused_version_holds_back_too_and_results_follow_its_splits(folder):
    start(folder).write("references/v2.csv", references(split=False))
    folder.write("references/v1.csv", references().replace("0,a,", "0,no such label,", 1))
    folder.cli("run", status=2)
    assert sizes(folder) == {("v2", "dev"): 8}
    assert folder.query("FROM predictions WHERE pred_gold = 'SECRET'") == []
    folder.write("references/v1.csv", references(test=()))
    folder.cli("run")
    assert sizes(folder) == {("v1", "dev"): 12, ("v2", "dev"): 12}
