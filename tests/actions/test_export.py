import csv
import io
import re
from pathlib import Path

import duckdb
import openpyxl
import polars as pl
import pytest

from fourcounts.actions.workbook import write_workbook
from fourcounts.base.errors import InputError
from fourcounts.warehouse import catalog
from harness.folders import Folder

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[2] / "docs" / "warehouse.md").read_text("utf-8")
QUERIES = dict(re.findall(r"### (.+)\n\n```sql\n([^`]+)```", PAGE))
NOTES = ["=SUM(A1)", "+cmd", "-2+3", "@x", "-1.5", "007", "{=A1}", "<r>&</r>", 'a,"b"\nc', "né"]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    root = tmp_path_factory.mktemp("odd")
    folder = Folder(root / "it's [odd]")
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\n")
    folder.write("sources.yaml", "references:\n  v1: {path: ../answers.csv}\n")
    ids = [str(i) for i in range(len(NOTES))]
    pl.DataFrame({"item_id": ids, "label": "a", "note": NOTES}).write_csv(root / "answers.csv")
    rows = "".join(f"{i},0.75,0.25,{'x' * 32_768 if i == '3' else ''}\n" for i in ids)
    folder.write("predictions/m.csv", f"item_id,p_a,p_b,why\n{rows}")
    folder.cli("run")
    return folder


def test_the_page_has_a_dozen_queries():
    assert len(QUERIES) == PAGE.count("```sql") >= 12


@pytest.mark.parametrize("title", QUERIES)
def test_documented_query_returns_rows(example, title):
    assert example("housing").query(QUERIES[title])


def test_default_is_every_table_as_parquet(odd):
    printed = odd.cli("export").stdout.splitlines()
    paths = sorted((odd.root / "export").iterdir())
    assert sorted(printed) == sorted(map(str, paths))
    assert {path.name for path in paths} == {f"{name}.parquet" for name in catalog.tables()}
    outcomes = pl.read_parquet((odd.root / "export" / "outcomes.parquet").read_bytes())
    assert outcomes.sort("item_id")["ref_note"].to_list() == NOTES


def test_csv_guards_formulas_as_printed_csv_does(odd, tmp_path):
    odd.cli("export", "outcomes", "predictions", "--format", "csv", "--output", tmp_path)

    def read(text, column):
        return {row["item_id"]: row[column] for row in csv.DictReader(io.StringIO(text))}

    notes = read((tmp_path / "outcomes.csv").read_text("utf-8"), "ref_note")
    assert notes == read(odd.cli("query", "FROM outcomes", "--format", "csv").stdout, "ref_note")
    assert [notes[i] for i in "012345"] == ["'=SUM(A1)", "'+cmd", "'-2+3", "'@x", "-1.5", "007"]
    maps = read((tmp_path / "predictions.csv").read_text("utf-8"), "probabilities")
    assert maps["0"] == '{"a":0.75,"b":0.25}'


def test_xlsx_keeps_text_as_text(odd, tmp_path):
    odd.cli("export", "outcomes", "history", "checks", "--output", tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames == ["outcomes", "history_", "checks"]
    columns = {cells[0].value: cells[1:] for cells in book["outcomes"].columns}
    assert sorted((c.value, c.data_type) for c in columns["ref_note"]) == sorted(
        (note, "s") for note in NOTES
    )
    assert {cell.value for cell in columns["confidence"]} == {0.75}


def test_excel_limits_are_refused_and_leave_the_old_file(odd, tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_text("before")
    result = odd.cli("export", "scorecard", "predictions", "--output", path, status=2)
    assert "32,768 characters in `pred_why`" in result.stderr
    assert [(p, p.read_text()) for p in tmp_path.iterdir()] == [(path, "before")]
    with pytest.raises(InputError, match="1,048,576 rows"):
        write_workbook(duckdb.connect(), {"big": "FROM range(1048576)"}, path, tmp_path)


def test_standalone_needs_no_store(odd, tmp_path):
    path = tmp_path / "all.duckdb"
    odd.cli("export", "--standalone", "--output", path)
    assert int.from_bytes(path.read_bytes()[12:20], "little") == 64  # the format of DuckDB 1.0
    with duckdb.connect(path, read_only=True, config={"enable_external_access": False}) as con:
        tables = dict(con.execute("SELECT table_name, comment FROM duckdb_tables()").fetchall())
        assert tables == {name: table.about for name, table in catalog.tables().items()}
        assert not con.execute("FROM duckdb_columns WHERE comment IS NULL").fetchall()
        notes = con.execute("SELECT ref_note FROM outcomes ORDER BY item_id").fetchall()
        assert [note for (note,) in notes] == NOTES


def test_a_failure_midway_writes_no_file(odd, tmp_path):
    alone = Folder(tmp_path / "alone")
    alone.warehouse.parent.mkdir()
    moved = odd.copy(tmp_path / "moved")
    moved.cli("query", "SELECT 1")
    moved.warehouse.rename(alone.warehouse)
    moved.root.rename(tmp_path / "gone")
    assert "warehouse/store" in alone.cli("export", "scorecard", "outcomes", status=2).stderr
    assert not list((alone.root / "export").iterdir())


@pytest.mark.parametrize(
    ("arguments", "output", "message"),
    [
        ("outcomes", "predictions/m.csv", "belongs to the evaluation"),
        ("outcomes", "predictions/new.csv", "belongs to the evaluation"),
        ("outcomes", "../answers.csv", "belongs to the evaluation"),
        ("outcomes --format csv", "rubric.yaml", "belongs to the evaluation"),
        ("", "warehouse/store/objects", "belongs to the evaluation"),
        ("--standalone", "warehouse/warehouse.duckdb", "belongs to the evaluation"),
        ("", "x.csv", "can hold one table"),
        ("outcomes --format xlsx", "x.csv", "does not suit"),
        ("outcomes", "x.txt", "names no format"),
        ("outcome", "x.csv", "Did you mean `outcomes`"),
    ],
)
def test_refusals(odd, arguments, output, message):
    result = odd.cli("export", *arguments.split(), "--output", odd.root / output, status=2)
    assert message in result.stderr
