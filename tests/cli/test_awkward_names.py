"""Labels, ids and model names that mean something elsewhere go through every command as text."""

import csv
import io
import json

import openpyxl
import polars as pl
import pytest

from harness.folders import Folder

pytestmark = pytest.mark.slow

NAMES = ["NA", "None", "no", "1.10", "C#", "O'Brien", "a|b", "../x", "=1+1", "<b>", "住宅"]


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Each name is a label, an id, a unit, a slice value and a model. Model i gets item i wrong."""
    folder = Folder(tmp_path_factory.mktemp("awkward") / "eval")
    folder.write(
        "rubric.yaml",
        f"""
        version: 1
        labels: {json.dumps(NAMES, ensure_ascii=False)}
        positive: O'Brien
        unit: group
        slices: [group]
        gates: [{{metric: recall, class: a|b, worse_by_at_most: 0, judge_by: estimate}}]
        """,
    )
    references = [(name, name, name, "test") for name in NAMES]
    folder.write("references/O'1.csv", table([("item_id", "label", "group", "split"), *references]))
    answers = [
        (model, name, NAMES[i - (name == model)]) for model in NAMES for i, name in enumerate(NAMES)
    ]
    folder.write("predictions/all.csv", table([("model", "item_id", "label"), *answers]))
    folder.cli("freeze")
    folder.cli("run")
    return folder


def test_every_name_is_a_model_with_its_own_failure(awkward):
    assert {row["model_version"] for row in awkward.json("status")} == set(NAMES)
    assert {row["model_version"] for row in awkward.json("show")} == set(NAMES)
    for i, name in enumerate(NAMES):
        (failure,) = awkward.json("failures", name)
        found = [failure[column] for column in ("item_id", "reference", "predicted", "unit")]
        assert found == [name, name, NAMES[i - 1], name]
    for command in (["show"], ["show", "../x"], ["status"], ["query", "FROM rubric_labels"]):
        printed = awkward.cli(*command).stdout
        assert all(name in printed for name in NAMES), command
    assert [path.name for path in awkward.root.parent.iterdir()] == ["eval"]


def test_deciding_exporting_and_forgetting(awkward, tmp_path):
    folder = awkward.copy(tmp_path / "eval")
    compared = folder.json("compare", "<b>", "=1+1", "--items", "--slice", "group==1+1")
    assert [(row["item_id"], row["change"]) for row in compared["items"]] == [("=1+1", "broke")]
    folder.cli("promote", "住宅")
    verdict = folder.cli("gate", "a|b", "--format", "markdown", status=1).stdout
    assert r"Recall of a\|b" in verdict
    assert "住宅" in verdict

    for suffix in ("xlsx", "parquet"):
        folder.cli("export", "rubric_labels", "--output", tmp_path / f"labels.{suffix}")
    cells = list(openpyxl.load_workbook(tmp_path / "labels.xlsx").active["A"])[1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in NAMES}
    assert set(pl.read_parquet(tmp_path / "labels.parquet")["label"]) == set(NAMES)

    folder.cli("forget", "../x", "--yes")
    assert {row["model_version"] for row in folder.query("FROM models")} == set(NAMES) - {"../x"}
