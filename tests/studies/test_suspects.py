import csv
import random
import shutil

import openpyxl
import pytest
from scipy import stats

from harness.folders import Folder
from tests import support
from tests.studies.labelled import by, study, study_folder

LABELS = ["a", "b", "c", "d"]


def table(labels):
    return {"item_id": list(labels), "label": list(labels.values())}


def test_synthetic_label_noise_comes_first_and_each_reason_is_given():
    rng = random.Random(5)
    truth = {str(i): rng.choice(LABELS) for i in range(600)}
    flipped = {item: LABELS[LABELS.index(truth[item]) - 1] for item in map(str, range(15))}
    cases = {  # the reference is `a`; the models run from the best to the worst
        "scattered": "bcdcdb",
        "inverted": "bbbaaa",
        "only_weak_differ": "aaabbb",
        "split": "aaaaaa",
        "overruled": "aaaaaa",
    }
    models = {
        f"m{m}": table(
            {i: label if rng.random() < skill else rng.choice(LABELS) for i, label in truth.items()}
            | {item: answers[m] for item, answers in cases.items()}
        )
        for m, skill in enumerate([0.9, 0.88, 0.86, 0.6, 0.55, 0.5])
    }
    annotations = {
        "item_id": ["split", "split", "overruled", "overruled"],
        "annotator": ["x", "y", "x", "y"],
        "label": ["a", "b", "c", "c"],
    }
    items = table(truth | flipped | dict.fromkeys(cases, "a"))
    found = by("item_id", study({"labels": LABELS}, items, models, annotations)["suspect_labels"])
    for item in flipped:
        assert found[item]["rank"] <= 25
        assert found[item]["likely_label"] == truth[item]
    assert {item: found[item]["reason"] for item in cases if item in found} == {
        "scattered": "every model is wrong",
        "inverted": "strong models agree on another label; negative discrimination",
        "split": "annotators are split",
        "overruled": "no annotator chose the reference",
    }
    assert [found["split"][c] for c in ("likely_label", "rival_label")] == ["a", "b"]
    assert found["split"]["suspicion"] == (0 + 1 / 2) / 2
    assert (found["0"]["beats_chance"], found["split"]["beats_chance"]) == (True, None)


def test_weak_models_accuse_right_labels_as_often_as_chance_says(folder):
    rng = random.Random(1)
    truth = {str(i): "ab"[i % 2] for i in range(200)}
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]")
    files = {"references/v1": truth}
    for m in range(3):  # each is wrong on 43 of a label's 100 items
        wrong = {*rng.sample(range(0, 200, 2), 43), *rng.sample(range(1, 200, 2), 43)}
        files[f"predictions/m{m}"] = {str(i): "ab"[(i + (i in wrong)) % 2] for i in range(200)}
    for name, labels in files.items():
        folder.write(f"{name}.csv", support.table("item_id,label", labels.items()))
    folder.cli("run")
    found = folder.json("suspects")
    two_or_three_wrong = stats.binom.sf(1, 3, 0.43)
    assert found[0]["n_by_chance"] == pytest.approx(200 * two_or_three_wrong, abs=3)
    assert {row["beats_chance"] for row in found} == {False}
    assert not any("strong" in row["reason"] for row in found)
    for form in ("table", "markdown", "csv", "json"):
        assert "no better than chance" in folder.cli("suspects", "--format", form).stdout
    assert (
        "no better than chance" in folder.cli("suspects", "-o", folder.root.parent / "x.csv").stderr
    )
    assert "no better than chance" in folder.page()


def test_weak_models_that_fail_on_the_same_hard_items_do_not_beat_chance():
    rng = random.Random(2)
    truth = {str(i): LABELS[i % 4] for i in range(200)}

    def answer(item, label):
        if int(item) < 64 and rng.random() < 0.85:
            return LABELS[LABELS.index(label) - 1]
        return label if rng.random() < 0.8 else rng.choice(LABELS)

    models = {f"m{m}": table({i: answer(i, x) for i, x in truth.items()}) for m in range(3)}
    first, *_ = study({"labels": LABELS}, table(truth), models)["suspect_labels"]
    assert first["reason"] == "models agree on another label; every model is wrong"
    assert first["beats_chance"] is False
    assert "too weak to overrule a label" in first["note"]


def test_models_that_give_the_commonest_label_accuse_nothing():
    truth = {str(i): "b" if i < 10 else "a" for i in range(200)}
    models = {f"m{m}": table(dict.fromkeys(truth, "a") | {str(20 + m): "b"}) for m in range(3)}
    assert study({"labels": ["a", "b"]}, table(truth), models)["suspect_labels"] == []


def test_cifar10_suspects_hold_items_that_the_review_changed(real):
    folder = real("cifar10")
    old, new = (
        by("item_id", csv.DictReader((folder.root / f"references/{v}.csv").read_text().split("\n")))
        for v in ("v1", "v2")
    )
    changed = {
        i for i in old if new[i]["label"] != old[i]["label"] or new[i]["unanswerable"] == "1"
    }
    found = study_folder(folder, without=["cleanlab_vgg"])["suspect_labels"]
    assert len(changed) == 54
    top = {row["item_id"] for row in found if row["rank"] <= 100}
    assert len(changed & top) == 17  # as docs/labels.md reports
    assert all(row["beats_chance"] for row in found)


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("suspects") / "eval")
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\nweightings: {traffic: {column: w}}")
    folder.write("sources.yaml", "references: {v1: {decimal: ',', aliases: {Bee: b}}}")
    folder.write(
        "references/v1.csv",
        """
        item_id;label;split;w;note
        held;a;test;1;
        007;A;dev;1.000;=1+1
        1.10;Bee;dev;2,5;'quoted
        blank;;dev;1;-x
        @doubt;a;validation;1;1e5
        """,
    )
    folder.write("predictions/m.csv", "item_id,label\n007,a\n1.10,a\n@doubt,b\nheld,b")
    folder.write("annotations/v1.csv", "item_id,annotator,label\n@doubt,x,b\nheld,x,b\n007,x,a")
    folder.cli("run")
    return folder


def test_the_command_lists_no_held_back_item(reviewed):
    (row,) = reviewed.json("suspects")
    assert (row["item_id"], row["reference"], row["likely_label"]) == ("@doubt", "a", "b")
    assert reviewed.json("suspects", "--split", "dev") == []
    assert "held back" in reviewed.cli("suspects", "--split", "test", status=2).stderr
    lines = [line.split() for line in reviewed.cli("suspects").stdout.splitlines()]
    assert ["1", "@doubt", "a", "b", "1.00", "unbacked"] in lines
    assert "no annotator chose" in reviewed.cli("suspects", "--format", "markdown").stdout
    assert "note: 1e5" in reviewed.cli("suspects", "--column", "Note").stdout
    assert reviewed.json("suspects", "--column", "note") == [row | {"ref_note": "1e5"}]


@pytest.mark.parametrize(
    ("name", "flags", "message"),
    [
        ("sheet.xlsx", [], "holds back 1 test item"),
        ("sheet.csv", ["--with-held-back"], "formula"),
        ("references/v2.xlsx", ["--with-held-back"], "belongs to the evaluation"),
        ("predictions/m.csv", ["--with-held-back"], "exists"),
        ("sheet.txt", [], "names no format"),
    ],
)
def test_a_sheet_that_would_do_harm_is_refused(reviewed, name, flags, message):
    before = set(reviewed.root.rglob("*"))
    result = reviewed.cli("suspects", "--output", reviewed.root / name, *flags, status=2)
    assert message in " ".join(result.stderr.split())
    assert set(reviewed.root.rglob("*")) == before


def test_a_sheet_comes_back_with_only_its_edits(reviewed, tmp_path):
    folder = reviewed.copy(tmp_path / "eval")
    folder.cli("suspects", "--output", tmp_path / "sheets", "--with-held-back")
    (path,) = (tmp_path / "sheets").iterdir()
    book = openpyxl.load_workbook(path)
    assert [c.value for c in book.active["A"][1:]] == ["@doubt", "007", "1.10", "blank", "held"]
    assert [c.value for c in book.active[2]][:5] == ["@doubt", "a", None, 1, "b"]
    assert {c.data_type for c in book.active["I"] if c.value} == {"s"}
    book.active["B2"] = "b"
    book.save(folder.root / "references/v2.xlsx")
    shutil.copytree(tmp_path / "sheets", folder.root / "references/v3")
    (folder.root / "references/v3" / path.name).rename(folder.root / "references/v3/old.xlsx")
    folder.write("references/v3/new.csv", "item_id,label,split,w\nlate,a,dev,1")
    assert "Run `fourcounts run`" in folder.cli("suspects", "-o", tmp_path / "x", status=2).stderr
    folder.cli("run")

    def items(version):
        found = folder.query(
            f"""SELECT item_id, reference, weight, split, ref_note
            FROM reference_items
            LEFT JOIN outcomes USING (reference_version, item_id, split, ref_note)
            WHERE reference_version = '{version}'"""
        )
        return by("item_id", found)

    old = items("v1")
    assert (old["007"]["weight"], old["007"]["ref_note"], len(old)) == (1000, "=1+1", 5)
    assert items("v2") == old | {"@doubt": old["@doubt"] | {"reference": "b"}}
    assert "2 batches" in folder.cli("suspects", "-o", tmp_path / "x.xlsx", status=2).stderr
    folder.cli("suspects", "-o", tmp_path / "x", "--with-held-back")
    assert {path.name for path in (tmp_path / "x").iterdir()} == {"old.xlsx", "new.xlsx"}
