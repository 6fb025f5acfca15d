"""Writes a table of text in each format. `rows[0]` is the header."""

import csv
import gzip
import io
import json

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter


def _delimited(path, rows, delimiter=",", codec="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    content = text.getvalue().encode(codec)
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def _records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def _table(rows):
    return pa.Table.from_pylist(_records(rows))


def _ipc(path, rows, new):
    table = _table(rows)
    with path.open("wb") as file, new(file, table.schema) as writer:
        writer.write_table(table, max_chunksize=2)


def _duckdb(path, rows):
    path.unlink(missing_ok=True)
    with duckdb.connect(path) as con:
        con.from_arrow(_table(rows)).create("items")


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


WRITERS = {
    ".csv": _delimited,
    ".csv.gz": _delimited,
    ".tsv": lambda path, rows: _delimited(path, rows, "\t", "utf-16"),
    ".txt": lambda path, rows: _delimited(path, rows, "|"),
    ".json": lambda path, rows: path.write_text(json.dumps({"rows": _records(rows)}, indent=1)),
    ".jsonl": lambda path, rows: path.write_text("\n".join(map(json.dumps, _records(rows)))),
    ".xlsx": lambda path, rows: workbook(path, items=rows),
    ".parquet": lambda path, rows: pq.write_table(_table(rows), path),
    ".arrow": lambda path, rows: _ipc(path, rows, pa.ipc.new_file),
    ".arrows": lambda path, rows: _ipc(path, rows, pa.ipc.new_stream),
    ".duckdb": _duckdb,
}
