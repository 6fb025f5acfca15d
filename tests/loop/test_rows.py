"""Rows that are added to a sheet, or move in it, make no prompt look better."""

import pytest
from click.testing import CliRunner

from fourcounts.cli import main
from tests.support import table

RUBRIC = """
    version: 1
    labels: [cat, dog]
    gates: [{metric: strict_accuracy, worse_by_at_most: 0}]
"""
GOLD = [("cat", "dog")[i % 3 == 0] for i in range(130)]
OTHER = {"cat": "dog", "dog": "cat"}


def test_rows_that_the_baseline_never_saw_earn_no_pass(folder):
    def save(n_items, n_wrong):
        folder.write("references/v1.csv", table("item_id,label", enumerate(GOLD[:n_items])))
        said = [OTHER[x] if i < n_wrong else x for i, x in enumerate(GOLD[:n_items])]
        folder.write("predictions/m.csv", table("item_id,label", enumerate(said)))
        return folder.cli("run").output

    folder.write("rubric.yaml", RUBRIC)
    folder.cli("freeze")
    save(100, 5)
    folder.cli("promote", "m")
    assert "gate passed" not in save(130, 15)
    (line,) = folder.json("gate", "m", status=1)
    assert (line["value"], line["n_items"]) == (pytest.approx(-0.1), 100)
    warnings = {w["code"]: w["message"] for w in folder.json("compare", "m@1", "m")["warnings"]}
    assert "fixed 0 and broke 10" in warnings["baseline_lacks_items"]


def test_rows_that_move_under_their_numbers_are_no_improvement(folder, tmp_path):
    rows = [(f"the text of ticket {max(i, 1)}", x, x) for i, x in enumerate(GOLD[:60])]
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(table("text,gold,llm", rows))
    assert "known by its place" in folder.cli("init", "--references", sheet).output
    folder.write("rubric.yaml", RUBRIC)
    for command in (["freeze"], ["run"], ["promote", "llm"]):
        folder.cli(*command)
    sheet.write_text(table("text,gold,llm", rows[:4] + rows[5:]))
    said = folder.cli("run").output
    assert "spoils 1 earlier revision: `llm@1`" in said
    assert not [words for words in ("fixed", "changed in place", "gate passed") if words in said]
    folder.cli("gate", "llm", status=3)


def test_a_grade_that_no_reference_has_is_still_a_step(tmp_path):
    pairs = [(0, 0), (1, 2), (3, 1), (3, 2), (1, 1), (0, 0), (3, 3), (1, 1)] * 4
    (tmp_path / "t.csv").write_text(table("gold,judge", pairs))
    command = ["score", str(tmp_path / "t.csv"), "--ordered", "--format", "csv"]
    (line,) = (
        x
        for x in CliRunner().invoke(main, command).stdout.splitlines()
        if "mean_abs" in x and ",batch," not in x
    )
    assert ",0.5," in line
