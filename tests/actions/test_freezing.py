import hashlib
import shutil

import pytest

from fourcounts.actions.freeze import freeze_rubric
from fourcounts.base.project import Project
from fourcounts.rubric.lock import read_lock
from harness.folders import Folder

RUBRIC = """
    version: 1
    labels: [cat, dog]
    weightings: {traffic: {column: w}}
    costs: {cross_bucket: 10}
"""
REFERENCES = """
    item_id,label,split,w
    d1,cat,dev,1
    d2,dog,dev,1
    t1,cat,test,1
    t2,dog,test,2.5
    t3,dog,test,1
"""
V1 = "references/v1.csv"


def contents(folder):
    names = ("scorecard", "metrics", "confusion", "class_counts", "outcomes", "reference_items")
    columns = "COLUMNS(lambda c: c != 'status')"
    return {n: folder.query(f"SELECT {columns} FROM {n} ORDER BY ALL") for n in (*names, "history")}


def card(folder, split="test", reference="v1"):
    (row,) = folder.query(
        f"FROM scorecard WHERE split = '{split}' AND reference_version = '{reference}'"
    )
    return row


def said(folder, command, status=0):
    return " ".join(folder.cli(command, status=status).output.split())


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("draft"))
    folder.write("rubric.yaml", RUBRIC)
    folder.write(V1, REFERENCES)
    folder.write("predictions/m.csv", "item_id,label\nd1,cat\nd2,cat\nt1,cat\nt2,cat\nt3,dog\n")
    folder.said = said(folder, "run")
    return folder


@pytest.fixture(scope="module")
def scored(draft, tmp_path_factory):
    folder = draft.copy(tmp_path_factory.mktemp("scored") / "eval")
    folder.said = said(folder, "freeze")
    folder.cli("run")
    return folder


@pytest.fixture
def frozen(scored, tmp_path):
    return scored.copy(tmp_path / "eval")


def test_a_draft_holds_test_back_everywhere(draft):
    assert "3 test items" in draft.said
    assert "fourcounts freeze" in draft.said
    assert not card(draft, "dev")["frozen"]
    found = draft.query("SELECT schema, name, column_names FROM (SHOW ALL TABLES)")
    assert len(found) > 10
    for table in found:
        rows = draft.query(f"FROM {table['schema']}.{table['name']}")
        held = [row for row in rows if {"test", "t1", "t2", "t3"} & set(map(str, row.values()))]
        if table["name"] == "reference_items":
            assert len(held) == 3
            assert not {"cat", "dog"} & {cell for row in held for cell in row.values()}
        elif table["name"] not in ("predictions", "revision_predictions"):
            assert held == [], table["name"]
    assert [row["item_id"] for row in draft.json("failures", "m")] == ["d2"]
    assert "held back" in draft.cli("show", "m", "--split", "test", status=2).stderr


def test_freeze_then_run_scores_test(scored):
    assert "Sealed 3 test rows of v1" in scored.said
    row = card(scored)
    assert (row["frozen"], row["earlier_freezes"], row["test_looks"]) == (True, 0, 1)
    assert row["strict_accuracy"] == pytest.approx(2 / 4.5)


def test_the_seal_digest_is_pinned_because_locks_hold_it(scored):
    rows = ["t1 1 cat no", "t2 2.5 dog no", "t3 1 dog no"]
    hashes = (hashlib.md5(row.replace(" ", "\x1f").encode()).hexdigest() for row in rows)
    (seal,) = read_lock(scored.root / "rubric.lock").seals
    assert seal.digest == f"{sum(int(text[:16], 16) for text in hashes):x}" == "1f0e98c2daf0495aa"


def test_a_changed_rubric_stops_until_it_is_a_new_version(frozen, scored):
    frozen.edit("rubric.yaml", "cross_bucket: 10", "cross_bucket: 20")
    for command in ("run", "freeze"):
        message = said(frozen, command, status=2)
        assert "costs.cross_bucket: 10 -> 20" in message
        assert "raise `version`" in message
    assert contents(frozen) == contents(scored)
    assert card(frozen)["status"] == "stale"

    (frozen.root / "rubric.lock").unlink()
    assert "10 -> 20" in said(frozen, "freeze", status=2)

    frozen.edit("rubric.yaml", "version: 1", "version: 2")
    frozen.edit("predictions/m.csv", "t3,dog", "t3,cat")
    frozen.cli("freeze")
    frozen.cli("run")
    row = card(frozen)
    assert (row["status"], row["earlier_freezes"], row["test_looks"]) == ("current", 1, 2)
    assert row["expected_cost"] == pytest.approx(20 * 3.5 / 4.5)


def test_edited_test_rows_stop_until_they_are_a_new_version(frozen, scored):
    frozen.edit(V1, "t1,cat", "t1,dog")
    frozen.edit(V1, "2.5", "3")
    frozen.edit(V1, "t3,dog,test", "t3,dog,dev")
    message = said(frozen, "run", status=2)
    assert "references/v1.csv: 3 changes to sealed test rows" in message
    assert "t1 (label was `cat`, is now `dog`)" in message
    assert "t2 (w was `2.5`, is now `3`)" in message
    assert "t3 (no longer in test)" in message
    assert "new reference version" in message
    assert contents(frozen) == contents(scored)

    shutil.copy(frozen.root / V1, frozen.root / "references/v2.csv")
    frozen.write(V1, REFERENCES)
    frozen.cli("run")
    assert card(frozen) == card(scored)
    assert card(frozen, reference="v2")["strict_accuracy"] == 0

    # No freeze has seen v2: scoring sealed it.
    frozen.edit("references/v2.csv", "t2,dog", "t2,cat")
    assert "t2 (label was `dog`, is now `cat`)" in said(frozen, "run", status=2)
    assert card(frozen, reference="v2")["strict_accuracy"] == 0


def test_the_lock_alone_guards_a_fresh_clone(frozen):
    shutil.rmtree(frozen.root / "warehouse")
    frozen.edit(V1, "t1,cat", "t1,dog")
    assert "the 3 test rows of v1 are not as they were" in said(frozen, "run", status=2)
    assert frozen.query("FROM scorecard") == []
    frozen.write(V1, REFERENCES)
    assert "already frozen" in said(frozen, "freeze")
    frozen.edit("rubric.yaml", "cross_bucket: 10", "cross_bucket: 20")
    assert "10 -> 20" in said(frozen, "freeze", status=2)


def test_saving_again_and_editing_dev_break_no_seal(frozen, scored):
    (frozen.root / V1).write_bytes(
        b"\xef\xbb\xbfW;Split;Label;Item ID;note\r\n1.0;Test;DOG;t3;\r\n2.50;test;dog;t2;seen\r\n"
        b'1;test;"cat";t1;\r\n1;dev;cat;d1;\r\n1;dev;cat;d2;\r\n'
    )
    frozen.edit("rubric.yaml", "version: 1", "name: pets  # only a name\nversion: 1")
    frozen.cli("run")
    assert card(frozen) == card(scored)
    assert (card(scored, "dev")["n_correct"], card(frozen, "dev")["n_correct"]) == (1, 2)
    assert "already frozen" in said(frozen, "freeze")
    assert (frozen.root / "rubric.lock").read_text() == (scored.root / "rubric.lock").read_text()


def test_a_seal_follows_a_file_that_becomes_a_batch(frozen):
    (frozen.root / V1).unlink()
    frozen.write("references/v1/march.csv", REFERENCES)
    frozen.cli("freeze")
    frozen.edit("references/v1/march.csv", "t1,cat", "t1,dog")
    assert "t1 (label was `cat`, is now `dog`)" in said(frozen, "freeze", status=2)


def test_freezes_that_a_merge_brings_are_counted(frozen, tmp_path):
    other = Folder(tmp_path / "other")
    for cost in ("5", "6"):
        other.write("rubric.yaml", RUBRIC.replace("10", cost).replace("version: 1", "version: 0"))
        other.cli("freeze")
        lock = other.root / "rubric.lock"
        frozen.write("rubric.lock", lock.read_text() + (frozen.root / "rubric.lock").read_text())
        shutil.rmtree(other.root)
    assert freeze_rubric(Project.at(frozen.root)).terms.earlier_freezes == 2
