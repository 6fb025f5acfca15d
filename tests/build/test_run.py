"""`run` over the life of a folder. Each stage is one run, with a model for each case."""

import shutil
import subprocess
import sys

import pytest

from harness.folders import Folder

TRUTH = {f"i{n}": "cat" if n <= 4 else "dog" for n in range(1, 9)}
AWKWARD = ["a|b", "../x", "O'Brien", "住宅", "a...b", "50%7C", "org/name:8b", "x@001"]


def answers(wrong=(), items=TRUTH):
    other = {"cat": "dog", "dog": "cat"}
    return [f"{i},{other[TRUTH[i]] if i in wrong else TRUTH[i]}" for i in items]


def table(lines, header="item_id,label"):
    return "\n".join([header, *lines]) + "\n"


def cards(folder, reference="v1"):
    found = folder.query(f"FROM scorecard WHERE reference_version = '{reference}'")
    return {card["model_version"]: card for card in found}


def facts(folder, model, reference="v1"):
    card = cards(folder, reference)[model]
    return card["revision"], card["n_correct"], card["n_items"], card["status"]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("run") / "m[1]")
    ids = list(TRUTH)
    folder.write("rubric.yaml", "version: 1\nlabels: [cat, dog]\npositive: dog\n")
    folder.write("references/v1/jan.csv", table(answers(items=ids[:6])))
    folder.write("references/v1/feb.csv", table(answers(items=ids[6:])))
    for name in ("corrupted", "rewritten", "reordered", "deleted", "m1"):
        folder.write(f"predictions/{name}.csv", table(answers({"i1"})))
    folder.write("predictions/m[1]/all.csv", table(answers({"i1", "i2", "i3"})))
    folder.write("predictions/C#/all.csv", table(answers()))
    folder.write("predictions/aliased.csv", table(answers()).replace("dog", "hound"))
    folder.write("predictions/sharded/0.csv", table(answers(items=ids[:3])))
    folder.write("predictions/sharded/deep/1.csv", table(answers({"i4"}, ids[3:6])))
    folder.write("predictions/mixed/many/many.csv", table(answers(items=ids[:4])))
    shared = [f"{row},{m}" for n, m in enumerate(AWKWARD) for row in answers(ids[:n])]
    shared += [f"{row},mixed" for row in answers(items=ids[4:])]
    folder.write("predictions/many.csv", table(shared, "item_id,label,model"))
    scores = dict(zip(ids, (0.1, 0.2, 0.3, 0.6, 0.4, 0.7, 0.8, 0.9), strict=True))
    folder.write(
        "predictions/scored.csv", table([f"{i},{s}" for i, s in scores.items()], "item_id,score")
    )
    folder.write(
        "predictions/likely.csv",
        table([f"{i},{1 - s:.1f},{s}" for i, s in scores.items()], "item_id,p_cat,p_dog"),
    )
    folder.write("sources.yaml", "predictions:\n  scored: {threshold: {fixed: 0.4}}\n")
    folder.cli("run", dagster=True)
    return folder


@pytest.fixture(scope="module")
def second(first, tmp_path_factory):
    """The folder after a day's edits, one of them a mistake."""
    folder = first.copy(tmp_path_factory.mktemp("run") / "second")
    folder.write("predictions/corrupted.csv", 'item_id,label\ni1,"cat\ni2,cat,x,y\n')
    folder.write("predictions/rewritten.csv", table(answers({"i1", "i2"})))
    folder.write("predictions/reordered.csv", table(reversed(answers({"i1"}))))
    folder.write("predictions/sharded/2.csv", table(answers(items=["i7", "i8"])))
    folder.edit("sources.yaml", "predictions:", "predictions:\n  aliased: {aliases: {hound: dog}}")
    (folder.root / "predictions/deleted.csv").unlink()
    (folder.root / "references/v1/feb.csv").unlink()
    folder.unrun = folder.cli("show", "rewritten")
    folder.result = folder.cli("run", status=2)
    return folder


def test_awkward_names_in_a_model_column_stay_as_typed(first):
    assert [cards(first)[name]["n_correct"] for name in AWKWARD] == [8, 7, 6, 5, 4, 3, 2, 1]
    assert "many" not in cards(first)
    assert {path.name for path in first.root.parent.iterdir()} == {"m[1]"}
    for name in AWKWARD:
        assert {row["model_version"] for row in first.json("show", name)} == {name}


def test_a_folders_name_is_no_pattern_and_no_leftover(first):
    assert [cards(first)[name]["n_correct"] for name in ("m[1]", "m1", "C#")] == [5, 7, 8]


def test_a_model_has_the_rows_of_its_own_files_and_of_shared_ones(first):
    assert facts(first, "mixed") == (1, 8, 8, "current")


def test_answers_come_from_scores_and_probabilities(first):
    counts = {m: [c[n] for n in ("tp", "fp", "fn", "tn")] for m, c in cards(first).items()}
    assert counts["scored"] == [4, 1, 0, 3]  # a score at the threshold is positive
    assert counts["likely"] == [3, 1, 1, 3]


def test_a_batch_with_no_rows_is_left_out_until_a_shard_covers_it(first, second):
    assert facts(first, "sharded") == (1, 5, 6, "current")
    assert facts(second, "sharded") == (1, 7, 8, "current")
    by_batch = first.query("""
        SELECT slice_value, n_items FROM metrics
        WHERE model_version = 'm1' AND slice = 'batch' AND metric = 'strict_accuracy'
    """)
    assert {row["slice_value"]: row["n_items"] for row in by_batch} == {"jan": 6, "feb": 2}


def test_a_second_run_scores_nothing_and_imports_nothing_heavy(first):
    before = first.warehouse.stat().st_mtime_ns
    script = """if True:
        import sys
        from fourcounts.cli import main
        main(["run", "--format", "json", "-p", sys.argv[1]], standalone_mode=False)
        print([name for name in ("dagster", "great_expectations") if name in sys.modules])
    """
    command = [sys.executable, "-c", script, first.root]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["[]", "[]"]
    assert "Nothing new to score" in done.stderr
    assert first.warehouse.stat().st_mtime_ns == before
    assert "not up to date" not in first.cli("status").stderr


def test_reading_says_when_files_have_changed(second):
    assert "not up to date" in second.unrun.stderr


def test_a_corrupt_file_blocks_only_its_own_scorecard(second):
    assert "Error: predictions/corrupted.csv" in second.result.stderr
    assert facts(second, "corrupted") == (1, 7, 8, "stale")
    assert [m for m, card in cards(second).items() if card["status"] == "stale"] == ["corrupted"]
    assert "STALE" in second.cli("show", "corrupted").stdout
    assert "is stale" in second.cli("failures", "corrupted", "--format", "csv").stderr
    assert "corrupted.csv" in second.cli("run", status=2).stderr


def test_a_mended_file_recovers(second, tmp_path):
    folder = second.copy(tmp_path / "mended")
    folder.write("predictions/corrupted.csv", table(answers({"i1"})))
    folder.cli("run")
    assert facts(folder, "corrupted") == (1, 7, 8, "current")


def test_only_changed_answers_make_a_revision(first, second):
    assert facts(second, "rewritten") == (2, 6, 8, "current")
    assert facts(first, "aliased") == (1, 4, 8, "current")
    assert facts(second, "aliased") == (2, 8, 8, "current")
    assert facts(second, "reordered") == (1, 7, 8, "current")


@pytest.mark.parametrize(("name", "right"), [("@1", 7), ("@previous", 7), ("@2", 6)])
def test_show_takes_a_revision(second, name, right):
    assert f"{right} of 8" in second.cli("show", f"rewritten{name}").stdout.split("Constant")[0]
    assert facts(second, "rewritten") == (2, 6, 8, "current")


def test_what_was_ingested_outlives_its_file(second):
    assert facts(second, "deleted") == (1, 7, 8, "current")
    assert len(second.query("FROM outcomes WHERE model_version = 'deleted'")) == 8
    assert len(second.query("FROM reference_items WHERE batch = 'feb'")) == 2


def test_history_gains_a_row_only_for_a_new_result(second):
    def history(model):
        found = second.query(f"FROM history WHERE model_version = '{model}' ORDER BY publication")
        return [(row["publication"], row["revision"], row["n_correct"]) for row in found]

    assert history("rewritten") == [(1, 1, 7), (2, 2, 6)]
    assert history("m1") == history("corrupted") == [(1, 1, 7)]


def test_a_scope_leaves_the_rest_unscored_or_stale(first, tmp_path):
    folder = first.copy(tmp_path / "scoped")
    folder.write("references/v2.csv", table(answers({"i1"})))
    folder.write("predictions/rewritten.csv", table(answers()))
    scored = folder.json("run", "--model", "m1", "--model", "a|b", "--reference", "v2")
    assert {(c["model_version"], c["reference_version"], c["n_correct"]) for c in scored} == {
        ("m1", "v2", 8),
        ("a|b", "v2", 7),
    }
    assert set(cards(folder, "v2")) == {"m1", "a|b"}
    assert facts(folder, "rewritten") == (1, 7, 8, "stale")
    assert "Did you mean `rewritten`?" in folder.cli("run", "--model", "rewriten", status=2).stderr


def test_a_result_of_an_earlier_rubric_is_never_shown_under_the_new_one(second, tmp_path):
    folder = second.copy(tmp_path / "redrafted")
    folder.edit("rubric.yaml", "positive: dog", "positive: cat\nweightings: {traffic: {}}")
    folder.cli("run", "--model", "m1", status=2)
    assert [m for m, card in cards(folder).items() if card["status"] == "current"] == ["m1"]
    assert "Weighting: traffic" in folder.cli("show", "m1").stdout
    assert "has no scorecard" in folder.cli("show", "corrupted", status=2).stderr
    assert folder.query("FROM history WHERE model_version = 'corrupted'")


def test_reading_says_when_freeze_has_taken_in_changes(first, tmp_path):
    folder = first.copy(tmp_path / "frozen")
    folder.cli("freeze")
    folder.cli("status")
    folder.write("predictions/m1.csv", table(answers()))
    folder.cli("freeze")
    assert "not up to date" in folder.cli("query", "FROM scorecard").stderr


def test_a_warehouse_without_its_store_is_not_overwritten(second, tmp_path):
    folder = second.copy(tmp_path / "storeless")
    shutil.rmtree(folder.root / "warehouse" / "store")
    assert "manifest.json is missing" in folder.cli("run", status=2).stderr
    assert folder.json("query", "SELECT max(publication) AS n FROM history") == [{"n": 2}]


def test_one_sheet_holds_both_sides(folder):
    sheet = folder.root.parent / "sheet.csv"
    sheet.write_text("Filing,label,LLM,Odds\n1,cat,cat,0.9\n2,cat,dog,0.8\n3,dog,,0.1\n")
    (folder.root / "link.csv").symlink_to(sheet)
    folder.write("rubric.yaml", "version: 1\nlabels: [cat, dog]\npositive: dog\n")
    folder.write(
        "sources.yaml",
        """
        references:
          v1: {path: ../sheet.csv, columns: {item_id: Filing}}
        predictions:
          prompt: {path: ../sheet.csv, columns: {item_id: Filing, label: LLM}, blank: missing}
          odds: {path: link.csv, columns: {item_id: Filing, score: Odds}, threshold: {fixed: 0.5}}
        """,
    )
    folder.cli("run")
    prompt = cards(folder)["prompt"]
    assert (prompt["n_correct"], prompt["n_cross_bucket"], prompt["n_missing"]) == (1, 1, 1)
    assert facts(folder, "odds") == (1, 0, 3, "current")  # not scored on the sheet's own labels
