"""From predictions alone to a decided gate, and what can happen to a folder on the way."""

import numpy as np
import openpyxl
import polars as pl
import pytest

from fourcounts.base import packing
from fourcounts.deciding.planning import widening
from fourcounts.rubric.draws import read_draws
from harness.folders import Folder
from tests.pool.textbook import labelled, models, pool, stratified

ITEMS = pool(1200).with_columns(text="=SUM(1) reply " + pl.col("item_id"))
TRUTH = dict(ITEMS.select("item_id", "label").rows())
GATES = """
gates:
  - {metric: share, max: 0.42, looks: 2}
  - {metric: strict_accuracy, min: 0.5}
"""


def fill(path, skipped=0):
    book = openpyxl.load_workbook(path)
    for row in list(book.active.iter_rows(min_row=2))[skipped:]:
        row[-1].value = TRUTH[row[0].value]
    book.save(path)


def design(folder):
    (draw,) = read_draws(folder.root / "samples" / "draws.json")
    return packing.unpack(draw.strata), ITEMS["item_id"].is_in(draw.items).to_numpy()


def reasons(rows):
    return " ".join(row["reason"] or "" for row in rows)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """A folder with one round back, and what each step printed."""
    root = tmp_path_factory.mktemp("pool")
    ITEMS.select("item_id", "text", "topic", "score", verdict="a").write_csv(root / "a.csv")
    models(ITEMS)["b"].write_csv(root / "b.csv")
    folder, said = Folder(root / "eval"), {}
    files = (root / "a.csv", root / "b.csv")
    said["init"] = folder.cli("init", "--predictions", *files, "--positive", "unsafe").output
    with (folder.root / "rubric.yaml").open("a") as rubric:
        rubric.write(GATES)
    folder.cli("freeze")
    said["blank"] = folder.cli("run").output
    said["gate"] = folder.json("gate", "a", status=3)
    said["sample"] = folder.json("sample", "--items", 60, "--for", "a", "--column", "text")
    said["sheet"] = openpyxl.load_workbook(folder.root / "samples" / "round-1.xlsx").active
    fill(folder.root / "samples" / "round-1.xlsx")
    folder.cli("run")
    return folder, said


@pytest.fixture
def drawn(story, tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_bytes((story[0].root.parent / name).read_bytes())
    return story[0].copy(tmp_path / "eval")


def test_a_folder_starts_from_predictions_alone(story):
    folder, said = story
    references = pl.read_csv(folder.root / "references" / "v1.csv")
    assert references.columns == ["item_id", "label", "text", "topic"]
    assert references["label"].null_count() == 1200
    assert references["text"][0] == "'=SUM(1) reply i0000"
    assert "score from `score`" in said["init"]
    assert f"unsafe {(ITEMS['a'] == 'unsafe').mean():.1%}" in said["blank"]
    assert "fourcounts sample --items 200 --for a" in said["blank"]
    assert "no item is labelled yet" in reasons(said["gate"])


def test_the_sheet_is_blind_and_shuffled(story):
    drawn, sheet = story[1]["sample"], story[1]["sheet"]
    assert list(drawn[0]) == ["item_id", "stratum", "round"]
    header, *rows = sheet.iter_rows(values_only=True)
    assert header == ("item_id", "text", "label")
    strata = {row["item_id"]: row["stratum"] for row in drawn}
    assert sorted(row[0] for row in rows) == sorted(strata)
    assert abs(np.corrcoef([strata[row[0]] for row in rows], range(60))[0, 1]) < 0.4
    assert sheet["B2"].data_type == "s"
    assert sheet.data_validations.dataValidation[0].formula1 == '"safe,unsafe"'


def test_scorecards_comparisons_and_gates_use_the_draw(story):
    folder = story[0]
    strata, is_drawn = design(folder)
    is_right = {m: (ITEMS[m] == ITEMS["label"]).to_numpy().astype(float) for m in "ab"}
    value, _, low, high = stratified(is_right["a"], strata, is_drawn, is_general=True)
    (card,) = folder.query("FROM scorecard WHERE model_version = 'a'")
    found = [card[f"strict_accuracy{end}"] for end in ("", "_low", "_high")]
    assert found == pytest.approx([value, low, high], abs=5e-4)  # as Wilson's from Wald's
    hits = ITEMS.filter(is_drawn).filter(a="unsafe", label="unsafe")
    assert (card["tp"], card["n_items"]) == (len(hits), 60)
    assert "By the recorded draw, 60 labels" in folder.cli("show", "a").output

    change, error, *_ = stratified(is_right["b"] - is_right["a"], strata, is_drawn, is_general=True)
    row = folder.json("compare", "a", "b")["differences"][0]
    assert (row["metric"], row["difference"]) == ("strict_accuracy", pytest.approx(change))
    assert 1.9 < (row["ci_high"] - row["ci_low"]) / 2 / error < 2.4

    is_unsafe = (ITEMS["label"] == "unsafe").to_numpy().astype(float)
    value, _, _, high = stratified(is_unsafe, strata, is_drawn, is_general=True)
    share, _ = folder.json("plan", "a", "--gap", 0.05)
    assert share["ci_high"] == pytest.approx(value + (high - value) * widening(2), abs=5e-4)
    assert share["more_labels_low"] < share["more_labels"] < share["more_labels_high"]
    stored = folder.query("FROM pool_estimates WHERE model_version = 'a' AND slice = '(all)'")
    printed = folder.json("estimate", "a")
    assert sorted(row["ci_high"] or 0 for row in stored) == pytest.approx(
        sorted(row["ci_high"] or 0 for row in printed)
    )
    assert "Corrected" in folder.page()


def test_a_second_round_decides_the_gate_and_its_looks_are_counted(drawn):
    assert "more labels would decide" in reasons(drawn.json("gate", "a", status=3))
    drawn.cli("sample", "--items", 300, "--for", "a", "-o", drawn.root / "more.xlsx")
    fill(drawn.root / "more.xlsx", skipped=2)
    assert "stale" in reasons(drawn.json("gate", "a", status=3))
    assert "2 of 360 in dev" in drawn.cli("run").output
    rows = drawn.json("gate", "a")
    assert [(row["looks"], row["n_items"]) for row in rows] == [(2, 358)] * 2
    assert (rows[0]["reason"], "this is look 2" in rows[1]["reason"]) == (None, True)


def test_rows_that_come_after_the_draw_keep_a_gate_from_passing(drawn):
    drawn.edit("rubric.yaml", "max: 0.42", "max: 0.9")
    for name, cells in {"eval/references/v1.csv": ",,,x", "a.csv": ",,x,0.1,safe"}.items():
        with (drawn.root.parent / name).open("a") as file:
            file.writelines(f"new{i}{cells}\n" for i in range(200))
    assert "200 in dev" in drawn.cli("run").output
    assert "came after the sample" in reasons(drawn.json("gate", "a", status=3))
    found = drawn.json("sample", "--items", 20, "--for", "a")
    assert sum(row["item_id"].startswith("new") for row in found) >= 5


def test_labels_are_never_scored_without_their_draw(drawn):
    cards = drawn.query("FROM scorecard")
    (drawn.root / "samples" / "draws.json").rename(drawn.root / "draws.json")
    assert "has lost 1 draw" in drawn.cli("run").output
    assert drawn.query("FROM scorecard") == cards
    (drawn.root / "draws.json").rename(drawn.root / "samples" / "draws.json")
    drawn.edit("references/v1.csv", "i0007,", "other,")
    assert "are gone or have moved" in drawn.cli("run", status=2).output
    assert {card["status"] for card in drawn.query("FROM scorecard")} == {"stale"}


def test_an_edited_draw_and_a_sheet_of_other_items_are_refused(drawn):
    sheet = drawn.root / "samples" / "round-1.xlsx"
    book = openpyxl.load_workbook(sheet)
    book.active["A2"], book.active["C3"] = "stray", "unsfe"
    book.save(sheet)
    said = drawn.cli("run", status=2).output
    assert (said.count("Error"), "stray" in said, "unsfe" in said) == (1, True, True)
    assert "Nothing was drawn" in drawn.cli("sample", "--items", 5, "--for", "a", status=2).output
    drawn.edit("samples/draws.json", '"seed": 0', '"seed": 1')
    assert "not as fourcounts wrote it" in drawn.cli("run", status=2).output


def test_a_new_version_that_keeps_only_the_labelled_rows_is_not_taken_for_a_plain_sample(drawn):
    ITEMS.filter(design(drawn)[1]).select("item_id", "label", "topic").write_csv(
        drawn.root / "references" / "v2.csv"
    )
    drawn.cli("run", status=None)
    assert drawn.query("FROM checks WHERE check_name = 'earlier_draws_still_fit' AND NOT passed")


def test_a_later_version_takes_its_labels_from_copies_of_the_sheets(drawn):
    pool = pl.read_csv(drawn.root / "references" / "v1.csv")
    sheet = pl.read_excel(drawn.root / "samples" / "round-1.xlsx", engine="openpyxl")
    few = pl.when(pl.col("item_id").is_in(sheet["item_id"][:5].to_list())).then(pl.lit("safe"))
    drawn.write("references/v2/pool.csv", pool.with_columns(label=few).write_csv())
    assert "dev has 5, and in v1 it has 60" in drawn.cli("run", status=2).output
    drawn.write("references/v2/pool.csv", pool.write_csv())
    drawn.write("references/v2/round-1.csv", sheet.write_csv())
    drawn.cli("run")
    cards = drawn.query("SELECT DISTINCT model_version, round(recall_low, 9) FROM scorecard")
    assert (len(cards), len(drawn.query("FROM scorecard"))) == (2, 4)


def test_a_sheet_that_was_saved_again_as_csv_counts(drawn):
    found = drawn.json("sample", "--items", 10, "--for", "a")
    assert "10 drawn items not yet labelled, in samples/round-2.xlsx" in drawn.cli("run").output
    rows = (f"{row['item_id']},{TRUTH[row['item_id']]}\n" for row in found)
    drawn.write("samples/round-2.csv", "item_id,label\n" + "".join(rows))
    drawn.cli("run")
    assert drawn.query("SELECT n_used, n_waiting FROM pools") == [{"n_used": 70, "n_waiting": 0}]


def test_a_verdict_within_a_reply_gives_the_labels(folder, tmp_path):
    replies = ITEMS[:300].select("item_id", "topic", judge=pl.struct("item_id", verdict="a"))
    replies.write_ndjson(tmp_path / "log.jsonl")
    start = ("init", "--predictions", tmp_path / "log.jsonl", "--predicted")
    assert "no column `judge.verdict`" in folder.cli(*start, "judge.verdict", status=2).output
    assert "Name each with --label" in folder.cli(*start, "judge", status=2).output
    assert "Labels: safe, unsafe" in folder.cli(*start, "judge", "--extract", "json=verdict").output


def test_a_night_without_labels_or_labels_where_models_disagree_pass_no_gate(folder):
    folder.write(
        "rubric.yaml",
        """
        version: 1
        labels: [safe, unsafe]
        weightings: {traffic: {}}
        gates: [{metric: strict_accuracy, min: 0.3}]
        """,
    )
    for name, frame in models(ITEMS).items():
        folder.write(f"predictions/{name}.csv", frame.write_csv())
    ids = ITEMS["item_id"][:150].to_list()
    test = pl.lit("test").alias("split")
    folder.write("references/v1/1.csv", labelled(ITEMS[:1000], ids).with_columns(test).write_csv())
    folder.write("references/v1/2.csv", labelled(ITEMS[1000:], []).with_columns(test).write_csv())
    folder.cli("freeze")
    assert "unlike" not in folder.cli("run").output
    assert "16.7% of the rows came after" in reasons(folder.json("gate", "a", status=3))
    folder.cli("gate", "a", "--until", "1")
    ids += ITEMS.filter(pl.col("a") != pl.col("b"))["item_id"][:100].to_list()
    folder.write("references/v1/1.csv", labelled(ITEMS[:1000], ids).with_columns(test).write_csv())
    said = folder.cli("run").output
    assert "whether the models agree" in said
    assert "run `fourcounts freeze` and commit" in said
    assert "unlike a random sample" in reasons(folder.json("gate", "a", "--until", "1", status=3))
    assert "rates estimate production" not in folder.cli("show", "a").output
    folder.write("references/v1/2.csv", ITEMS[1000:].select("item_id", "label", test).write_csv())
    folder.cli("run")
    folder.cli("gate", "a", "--since", "2")  # where every row has a label


def test_a_draw_is_from_what_a_remote_pool_holds_now(tmp_path):
    root, remote = tmp_path / "eval", tmp_path / "pool.csv"
    (root / "predictions").mkdir(parents=True)
    (root / "rubric.yaml").write_text("{version: 1, labels: [safe, unsafe]}")
    (root / "sources.yaml").write_text(f'references: {{v1: {{path: "{remote.as_uri()}"}}}}')
    models(ITEMS)["a"].write_csv(root / "predictions" / "a.csv")
    folder = Folder(root)
    labelled(ITEMS, []).head(500).write_csv(remote)
    folder.cli("run")
    labelled(ITEMS, []).write_csv(remote)
    assert "of the 1,200 in v1" in folder.cli("sample", "--items", 20, "--for", "a").output
