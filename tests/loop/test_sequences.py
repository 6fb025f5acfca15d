"""Revisions and label edits, together with the other things that happen to a folder."""

import pytest

from tests.loop import sheet

pytestmark = pytest.mark.slow

PETS = "version: 1\nlabels: [cat, dog]\n"


def write(folder, path, header, rows):
    folder.write(path, "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


def answer(folder, labels, header="item_id,label"):
    write(folder, "predictions/m.csv", header, enumerate(labels))


def last_line(folder, *options):
    return folder.cli("run", *options).stderr.splitlines()[-1]


def edits_of(folder):
    query = "SELECT item_id, old_label, new_label FROM label_edits ORDER BY ALL"
    return [tuple(row.values()) for row in folder.query(query)]


def test_what_is_an_edit_and_what_is_a_fix(folder):
    folder.write("rubric.yaml", f"{PETS}unanswerable: [unsure]")
    write(folder, "references/v1.csv", "item_id,label", enumerate(["cat"] * 5 + ["", "dog"]))
    answer(folder, ["cat"] * 6 + ["dog"])
    folder.cli("run")
    labels = ["CAT", "dog", "unsure", "", "cat", "dog", "dog", "cat", "cat"]
    write(folder, "references/v1.csv", "item_id,label", enumerate([*labels[:-1], "cow"]))
    folder.cli("run", status=2)
    assert edits_of(folder) == []
    write(folder, "references/v1.csv", "item_id,label", enumerate(labels))
    answer(folder, ["cat", "dog", "cat", "cat", "dog", "dog", "dog", "cat", "cat"])
    assert last_line(folder).endswith(
        "fixed 2, broke 1; strict accuracy unclear; 2 new answers left out"
    )
    assert edits_of(folder) == [
        ("1", "cat", "dog"),
        ("2", "cat", "(unanswerable)"),
        ("3", "cat", "(blank)"),
    ]
    first, _ = folder.json("history", "m")
    assert first["strict_accuracy_from_labels"] == pytest.approx(3 / 8 - 6 / 9)

    assert "was not recorded" in folder.cli("run", "--note", "late").stderr
    assert "against" not in folder.cli("run", "--note", "late", "--model", "m").stderr
    assert [row["note"] for row in folder.query("FROM revisions")] == [None, "late"]


def test_test_items_stay_hidden_and_get_no_look_unasked(folder):
    def label(labels):
        splits = ["dev"] * 4 + ["test"] * 4
        write(
            folder,
            "references/v1.csv",
            "item_id,label,split",
            zip(range(8), labels, splits, strict=True),
        )

    folder.write("rubric.yaml", PETS)
    label(["cat"] * 8)
    answer(folder, ["dog,secret"] * 8, "item_id,label,gold")
    folder.cli("run")
    label(["dog", "cat", "cat", "cat"] * 2)
    answer(folder, ["cat"] * 8)
    folder.cli("run")
    assert edits_of(folder) == [("0", "cat", "dog"), ("4", None, None)]
    assert len(folder.query("FROM revision_predictions WHERE pred_gold IS NOT NULL")) == 4
    assert not folder.query("FROM revision_outcomes WHERE split = 'test'")

    label(["dog", "dog", "cat", "cat", "dog", "cat", "cat", "cat"])
    folder.cli("freeze")
    assert "1 label changed in place" in folder.cli("run").stderr
    on_test = "SELECT DISTINCT revision FROM revision_outcomes WHERE split = 'test' ORDER BY 1"
    assert folder.query(on_test) == [{"revision": 2}]
    assert {row["split"] for row in folder.json("history", "m")} == {"dev"}
    assert "a look at test" in " ".join(
        folder.cli("history", "m", "--split", "test").stdout.split()
    )
    assert folder.query("SELECT max(test_looks) AS n FROM scorecard") == [{"n": 1}]
    folder.cli("show", "m@1")
    assert [(r["split"], r["fixed"]) for r in folder.json("history", "m")] == [
        ("test", None),
        ("test", 3),
    ]


def test_sets_of_labels(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b, c]\nmulti_label: true")
    write(folder, "references/v1.csv", "item_id,label", enumerate(["a"] * 4 + ["a|b", "c"]))
    answer(folder, ["a|b|c"] * 4 + ["a|b", "a"])
    folder.cli("run")
    write(folder, "references/v1.csv", "item_id,label", enumerate(["a|b"] * 4 + ["b|a", "c"]))
    answer(folder, ["a|b|c"] * 3 + ["a|b", "a|b", "c"])
    said = folder.cli("run").stderr
    assert "`m`, in 4 of the 4 edited labels" in said
    assert "against revision 1: fixed 2, broke 0; micro-F1 " in said
    assert edits_of(folder) == [(str(i), "a", "a|b") for i in range(4)]
    first, _ = folder.json("history", "m")
    assert first["value_from_labels"] == pytest.approx(20 / 26 - 12 / 22)
    for filters, ids in {
        ("--label", "(none)", "--predicted", "c"): ["0", "1", "2"],
        ("--label", "c"): [],
    }.items():
        assert [row["item_id"] for row in folder.json("failures", "m", *filters)] == ids


def test_each_revision_of_a_tuned_model_has_its_own_threshold(folder):
    folder.write("rubric.yaml", f"{PETS}positive: dog\nthreshold: {{objective: max_f1}}")
    rows = [(i, label, "validation") for i, label in enumerate(["cat"] * 3 + ["dog"] * 3)]
    write(folder, "references/v1.csv", "item_id,label,split", rows)
    answer(folder, [1, 2, 6, 5, 7, 8], "item_id,score")
    folder.cli("run")
    write(folder, "references/v1.csv", "item_id,label,split", [(0, "dog", "validation"), *rows[1:]])
    answer(folder, [90, 20, 30, 50, 70, 80], "item_id,score")
    assert "m+tuned on validation, against revision 1: fixed 2, broke 0" in last_line(folder)
    assert [row["f1"] for row in folder.json("history", "m+tuned")] == pytest.approx([0.8, 1])


def test_many_revisions_forgetting_and_damage(played, tmp_path):
    folder, days = played[0].copy(tmp_path / "eval"), sheet.days()
    for number, day in enumerate(days[:3], 6):
        sheet.write(folder, sheet.Day(days[-1].gold, day.said, ""))
        said = folder.cli("run").stderr
        assert ("`llm`, 8 revisions on 150 items" in said) == (number == 8)

    folder.cli("forget", "llm@2", "--yes")
    (row,) = folder.query("FROM revision_scores WHERE revision = 3")
    expected = sheet.moves(days[-1].gold, days[0].said, days[2].said)
    assert (row["previous_revision"], row["fixed"], row["broke"]) == (1, *expected)
    assert not folder.query("FROM revision_outcomes WHERE revision = 2")

    figures = "SELECT * EXCLUDE (first_seen_at, n_edited_since) FROM revision_scores"
    before = folder.query(figures)
    objects = folder.root / "warehouse" / "store" / "objects"
    for path in (*objects.glob("*.label_edits.*"), *objects.glob("*.outcomes.*")):
        path.write_bytes(b"torn")
    assert "record of 8 label edits" in folder.cli("run").stderr
    assert folder.query(figures) == list(map(pytest.approx, before))
    assert len(folder.query("FROM revision_outcomes")) == 7 * 150


def test_a_look_that_a_gate_takes_reaches_the_history_in_the_same_run(folder):
    folder.write("rubric.yaml", f"{PETS}gates: [{{metric: strict_accuracy, min: 0.1}}]")
    rows = [(i, "cat", split) for i, split in enumerate(["dev", "dev", "test", "test"])]
    write(folder, "references/v1.csv", "item_id,label,split", rows)
    answer(folder, ["cat", "dog"] * 2)
    folder.cli("run")
    folder.cli("promote", "m")
    answer(folder, ["cat"] * 4)
    folder.cli("freeze")
    assert "m on test, against revision 1: fixed 1, broke 0" in last_line(folder)
    assert folder.query("SELECT DISTINCT status FROM revision_scores") == [{"status": "current"}]
