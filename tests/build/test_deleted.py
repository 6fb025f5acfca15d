"""Pruning loses nothing, and a deleted file never stands in for a new one."""

import pytest

from harness.folders import Folder
from tests.support import table

RUBRIC = """
    version: 1
    labels: [a, b]
    gates: [{metric: strict_accuracy, min: 0.9, judge_by: estimate}]
"""


def rows(batch, numbers, wrong=()):
    return [(f"{batch}-{i}", "ab"[(i + (i in wrong)) % 2]) for i in numbers]


def shard(folder, path, batch, numbers, wrong=()):
    folder.write(f"predictions/{path}.csv", table("item_id,label", rows(batch, numbers, wrong)))


def annotate(folder, name, wrong):
    judged = [(*row, who) for who in "pq" for row in rows("n1", range(40), wrong * (who == "p"))]
    folder.write(f"annotations/v1/{name}.csv", table("item_id,label,annotator", judged))


def delete(folder, pattern):
    for path in list(folder.root.glob(pattern)):
        path.unlink()


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    """Every model began with two shards of each of two batches, and all was right."""
    folder = Folder(tmp_path_factory.mktemp("deleted") / "eval")
    folder.write("rubric.yaml", RUBRIC)
    models = ("kept", "pruned", "rerun", "renamed", "mended", "halved", "gone", "retried")
    for batch in ("n1", "n2"):
        for version in ("v1", "v1 - Copy"):
            text = table(
                "item_id,label", rows(batch, range(40), range(20) if "C" in version else ())
            )
            folder.write(f"references/{version}/{batch}.csv", text)
        for model in models:
            shard(folder, f"{model}/{batch}a", batch, range(20))
            shard(folder, f"{model}/{batch}b", batch, range(20, 40))
    annotate(folder, "first", list(range(20)))
    folder.cli("freeze")
    folder.cli("run")
    folder.cli("promote", "kept")

    delete(folder, "references/v1 - Copy/*")
    folder.unrun = folder.json("gate", "kept", status=1)
    for model in ("rerun", "gone"):
        delete(folder, f"predictions/{model}/*")
    for model in ("pruned", "mended", "renamed"):
        delete(folder, f"predictions/{model}/n1*")
    delete(folder, "predictions/halved/n2*")
    delete(folder, "annotations/v1/*")
    shard(folder, "rerun/n2a", "n2", range(20), [0])
    shard(folder, "mended/n2a", "n2", range(20), [0])
    shard(folder, "renamed/first", "n1", range(40))
    shard(folder, "halved/new", "n2", range(10), [0])
    shard(folder, "retried/again", "n1", range(20))
    annotate(folder, "corrected", [])
    folder.cli("run")
    delete(folder, "predictions/retried/n1a.csv")
    folder.cli("run")
    return folder


@pytest.mark.parametrize(
    ("model", "revision", "n_correct", "n_missing", "files"),
    [
        ("kept", 1, 80, 0, "present"),
        ("pruned", 1, 80, 0, "pruned"),
        ("renamed", 1, 80, 0, "present"),
        ("retried", 1, 80, 0, "present"),
        ("gone", 1, 80, 0, "deleted"),
        ("mended", 2, 79, 0, "pruned"),  # another night's shards stay
        ("rerun", 2, 59, 20, "pruned"),  # those of the same night go
        ("halved", 2, 49, 30, "present"),
    ],
)
def test_which_deleted_shards_count(later, model, revision, n_correct, n_missing, files):
    (card,) = later.query(
        f"FROM scorecard WHERE model_version = '{model}' AND reference_version = 'v1'"
    )
    assert (card["revision"], card["n_correct"], card["n_missing"]) == (
        revision,
        n_correct,
        n_missing,
    )
    status = {
        r["reference_version"]: r for r in later.json("status") if r["model_version"] == model
    }
    assert (status["v1"]["status"], status["v1"]["files"]) == ("current", files)
    assert status["v1 - Copy"]["files"] == "deleted"


def test_a_deleted_version_can_be_asked_for_but_is_not_the_default(later):
    assert "v1 - Copy/n1.csv" in later.unrun[0]["reason"]
    assert "(deleted)" in later.unrun[0]["reason"]
    assert {row["reference_version"] for row in later.json("show")} == {"v1"}
    (line,) = later.json("gate", "kept", "--reference", "v1 - Copy", status=1)
    assert line["value"] == 0.5
    assert "rests on deleted files" in line["reason"]


def test_a_model_with_no_file_is_gated_only_when_asked(later, tmp_path):
    folder = later.copy(tmp_path / "eval")
    folder.write("references/v2.csv", table("item_id,label", rows("n1", range(40))))
    folder.cli("run")
    gated = folder.query("SELECT model_version FROM gate_results WHERE reference_version = 'v2'")
    assert len(gated) == 7
    assert {"model_version": "gone"} not in gated
    assert "predictions/gone/n1a.csv" in folder.json("gate", "gone")[0]["reason"]


def test_a_renamed_file_of_annotations_replaces_the_old(later):
    assert {row["alpha"] for row in later.query("FROM agreement")} == {1}
    assert not later.query("FROM deleted_files WHERE kind = 'annotations'")


def test_a_refusal_over_a_deleted_file_gives_advice_that_works(folder):
    folder.write("rubric.yaml", RUBRIC)
    folder.write("references/v 1/old.csv", table("item_id,label", rows("n1", range(40))))
    folder.cli("run")
    delete(folder, "references/*/old.csv")
    folder.write("references/v 1/new.csv", table("item_id,label", rows("n1", range(30), [0])))
    assert "fourcounts forget --reference 'v 1'" in folder.cli("run", status=2).stderr
    folder.cli("forget", "--reference", "v 1", "--yes")
    folder.cli("run")
    assert folder.query("SELECT n_rows FROM reference_versions") == [{"n_rows": 30}]


def started(folder, **batches):
    folder.write("rubric.yaml", RUBRIC)
    for path, names in batches.items():
        found = [row for name in names for row in rows(name, range(20))]
        folder.write(f"references/{path.replace('_', '/')}.csv", table("item_id,label", found))
    for name in ("n1", "n2"):
        shard(folder, f"m/{name}", name, range(20 if name == "n1" else 10))
    folder.cli("freeze")
    folder.cli("run")
    return folder


def n_correct(folder):
    return [card["n_correct"] for card in folder.query("FROM scorecard")]


def test_appending_after_a_pruning_loses_nothing(folder):
    started(folder, v1=["n1", "n2"])
    delete(folder, "predictions/m/n1.csv")
    shard(folder, "m/n2", "n2", range(20))
    folder.cli("run")
    assert n_correct(folder) == [40]


def test_a_version_in_one_file_does_not_make_all_nights_one_batch(folder):
    started(folder, v1_n1=["n1"], v1_n2=["n2"], v2=["n1", "n2"])
    delete(folder, "predictions/m/n1.csv")
    shard(folder, "m/n2", "n2", range(20), [0])
    folder.cli("run")
    assert n_correct(folder) == [39, 39]


def test_no_pass_rests_on_a_deleted_file_that_the_next_run_drops(folder):
    started(folder, v1=["n1"])
    shard(folder, "m/part", "n1", range(12))
    folder.cli("run")
    delete(folder, "predictions/m/n2.csv")
    folder.cli("gate", "m")
    delete(folder, "predictions/m/n1.csv")
    assert "n1.csv (deleted) changed" in folder.json("gate", "m", status=3)[0]["reason"]


def test_rows_taken_out_of_a_shared_file_are_gone(folder):
    def write(name, *models):
        found = [(*row, model) for model in models for row in rows(name, range(20))]
        folder.write(f"predictions/all/{name}.csv", table("item_id,label,model", found))

    folder.write("rubric.yaml", RUBRIC)
    truth = rows("n1", range(20)) + rows("n2", range(20))
    folder.write("references/v1.csv", table("item_id,label", truth))
    write("n1", "a", "b")
    write("n2", "a", "b")
    folder.cli("run")
    write("n2", "a")
    folder.cli("run")
    assert sorted(n_correct(folder)) == [20, 40]


def test_a_deleted_shard_keeps_no_threshold_in_force(folder):
    folder.write(
        "rubric.yaml", "{version: 1, labels: [a, b], positive: a, threshold: {fixed: 0.5}}"
    )
    folder.write("sources.yaml", "predictions: {m: {threshold: {fixed: 0.7}}}")
    for name in ("n1", "n2"):
        folder.write(f"references/v1/{name}.csv", table("item_id,label", rows(name, range(20))))
        scores = [(item, {"a": 0.9, "b": 0.6}[label]) for item, label in rows(name, range(20))]
        folder.write(f"predictions/m/{name}.csv", table("item_id,score", scores))
    folder.cli("run")
    assert n_correct(folder) == [40]
    delete(folder, "predictions/m/n1.csv")
    delete(folder, "sources.yaml")
    folder.cli("run")
    assert n_correct(folder) == [20]


def test_forgetting_a_version_keeps_the_annotations_that_another_uses(later, tmp_path):
    folder = later.copy(tmp_path / "eval")
    assert "annotations stay" in folder.cli("forget", "--reference", "v1", "--yes").output
    assert folder.query("FROM agreement")
