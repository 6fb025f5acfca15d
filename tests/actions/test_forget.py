import os
import pty
import subprocess
import sys

import pytest

from fourcounts.base.project import Project
from fourcounts.store.store import read_manifest
from harness.folders import Folder

pytestmark = pytest.mark.slow

RUBRIC = """
version: 1
labels: [a, b]
gates: [{metric: strict_accuracy, worse_by_at_most: 0.1}]
"""


def answers(labels, prefix="", suffix=""):
    return "".join(f"{prefix}i{i},{label}{suffix}\n" for i, label in enumerate(labels))


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """`m` has two revisions, and the first is stale on v3. `x` and `y` share a file."""
    folder = Folder(tmp_path_factory.mktemp("forget") / "eval")
    folder.write("rubric.yaml", RUBRIC)
    for name, labels in {"v1": "aabb", "v2": "abbb", "v3": "bbba"}.items():
        folder.write(
            f"references/{name}.csv", "item_id,label,split\n" + answers(labels, "", ",test")
        )
    folder.write("predictions/m.csv", "item_id,label\n" + answers("aabb"))
    both = answers("abab", "x,") + answers("bbaa", "y,")
    folder.write("predictions/both.csv", "model,item_id,label\n" + both)
    folder.cli("freeze")
    folder.cli("run")
    folder.cli("promote", "x")
    folder.cli("gate", "y", "--baseline", "m", status=3)
    folder.write("predictions/m.csv", "item_id,label\n" + answers("aaaa"))
    folder.cli("run", "--reference", "v1", "--reference", "v2")
    return folder


@pytest.fixture
def copy(stored, tmp_path):
    return stored.copy(tmp_path / "copy")


def manifest(folder):
    return read_manifest(Project(folder.root))


def values(folder, query):
    return sorted({tuple(row.values()) for row in folder.query(query)})


def mentions(folder, name):
    """The tables in which a model or a version appears."""
    columns = "SELECT table_name, column_name FROM duckdb_columns WHERE schema_name = 'main'"
    checks = [
        f"SELECT '{table}' FROM {table} WHERE {column} = '{name}'"
        for table, column in values(folder, columns)
        if column.endswith("_version") or column == "leader"
    ]
    return {table for (table,) in values(folder, " UNION ".join(checks))}


def test_a_model_goes_whole_but_its_looks_stay(stored, copy):
    assert {"history", "gate_results", "rankings", "reference_impact"} <= mentions(stored, "m")
    before = manifest(copy)
    objects = [r.object for r in before.results if r.model == "m"]
    objects += [p.object for r in before.models["m"].revisions for p in r.shards.values()]
    said = copy.cli("forget", "m", "--yes").stderr
    assert "2 revisions" in said
    assert "again, as new, from predictions/m.csv" in said
    assert not mentions(copy, "m")
    assert not [p for name in objects for p in copy.root.glob(f"warehouse/store/objects/{name}*")]
    others = "SELECT model_version, reference_version, macro_f1, status FROM scorecard"
    assert values(copy, others) == values(stored, f"{others} WHERE model_version <> 'm'")
    assert values(copy, "SELECT model_version FROM rankings") == [("x",), ("y",)]
    copy.cli("run")
    back = "SELECT revision, test_looks FROM scorecard WHERE model_version = 'm'"
    assert values(copy, back) == [(3, 3)]


def test_an_old_revision_takes_its_stale_result(stored, copy):
    cards = "SELECT reference_version, revision, status FROM scorecard WHERE model_version = 'm'"
    assert ("v3", 1, "stale") in values(stored, cards)
    assert "as new" not in copy.cli("forget", "m@previous", "--yes").stderr
    assert values(copy, cards) == [("v1", 2, "current"), ("v2", 2, "current")]
    assert values(copy, "SELECT revision FROM history WHERE model_version = 'm'") == [(2,)]
    assert not copy.query("FROM gate_results WHERE baseline_version = 'm'")


def test_without_the_newest_revision_the_one_before_is_scored(copy):
    (copy.root / "predictions/m.csv").unlink()
    assert "Revision 1 becomes the newest" in copy.cli("forget", "m@2", "--yes").stderr
    copy.cli("run")
    cards = "SELECT reference_version, revision, strict_accuracy, test_looks FROM scorecard"
    expected = [("v1", 1, 1.0, 2), ("v2", 1, 0.75, 2), ("v3", 1, 0.25, 2)]
    assert values(copy, f"{cards} WHERE model_version = 'm'") == expected


def test_the_promoted_model_in_a_shared_file(copy):
    assert "--even-promoted" in copy.cli("forget", "x@1", "--yes", status=2).stderr
    assert "holds other models" in copy.cli("forget", "x@1", "--yes", "--even-promoted").stderr
    assert not mentions(copy, "x")
    assert manifest(copy).promoted is None
    assert values(copy, "SELECT status FROM scorecard WHERE model_version = 'y'") == [("current",)]


def test_a_middle_version_is_bridged_and_keeps_its_seal(copy):
    seals = manifest(copy).seals
    copy.cli("forget", "--reference", "v2", "--yes")
    assert not mentions(copy, "v2")
    changes = values(copy, "SELECT from_version, to_version, item_id FROM reference_changes")
    assert changes == [("v1", "v3", item) for item in ("i0", "i1", "i3")]
    assert values(copy, "SELECT status FROM scorecard WHERE model_version = 'x'") == [("current",)]
    assert manifest(copy).seals == seals


def test_a_tuned_form_goes_with_the_last_model(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\npositive: a\nthreshold: {fixed: 0.5}")
    folder.write("references/v1.csv", "item_id,label\n1,a\n2,b\n")
    folder.write("predictions/m.csv", "item_id,label,score\n1,b,0.9\n2,b,0.1\n")
    folder.cli("run")
    assert "derived from `m`" in folder.cli("forget", "m+tuned", "--yes", status=2).stderr
    assert "`m+tuned`" in folder.cli("forget", "m", "--yes").stderr
    assert not mentions(folder, "m+tuned")
    folder.cli("forget", "--reference", "v1", "--yes")
    assert not list(folder.root.glob("warehouse/store/objects/*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("m", "no terminal"),
        ("m@7 --yes", "It has: 1, 2, previous"),
        ("nobody --yes", "There is no model"),
        ("--reference v9 --yes", "There is no reference version"),
        ("m --reference v1 --yes", "either"),
    ],
)
def test_refusals_change_nothing(stored, arguments, message):
    before = manifest(stored)
    assert message in stored.cli("forget", *arguments.split(), status=2, input="y\n").stderr
    assert manifest(stored) == before


@pytest.mark.parametrize(("reply", "status", "n_revisions"), [(b"\n", 2, 2), (b"y\n", 0, 1)])
def test_a_terminal_is_asked(copy, reply, status, n_revisions):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, reply)
    command = [sys.executable, "-m", "fourcounts", "forget", "m@1", "-p", copy.root]
    done = subprocess.run(command, stdin=terminal, capture_output=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, len(manifest(copy).models["m"].revisions)) == (status, n_revisions)
