import gzip
import json

import polars as pl
import pyarrow as pa
import pytest

from fourcounts.base import database
from fourcounts.ingest import readers
from fourcounts.ingest.readers import limits
from harness.writers import WRITERS
from tests.ingest.readers.support import read, refusal, write

RECORD = '{"item_id": 1.10, "label": NaN}'
PACKED = gzip.compress(b"item_id,label\n1.10,\n")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.json", f"[{RECORD}]"),
        ("m.json", f'{{"tags": ["a"], "rows": [{RECORD}]}}'),
        ("m.json", f"{RECORD}\n{{}}\n"),
        ("m.jsonl", f"[\n  {RECORD}\n]"),
        ("m.json.gz", gzip.compress(f"[{RECORD}]".encode("utf-16"), mtime=0)),
        ("m.csv", PACKED),
        ("m.csv.gz", "item_id,label\n1.10,\n"),
        ("m.txt", "Results\n\nitem_id\tlabel\n1.10\t\n"),
        ("m.txt", f"[{RECORD}]"),
    ],
    ids=lambda value: value if str(value).startswith("m.") else "",
)
def test_a_table_is_found(tmp_path, name, content):
    columns, rows = read(write(tmp_path, content, name))
    assert (columns, [row[1:] for row in rows]) == (["item_id", "label"], [("1.10", None)])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.json", f"[\n{RECORD},\n{RECORD[:9]}", "line 3: this is not valid JSON"),
        ("m.json", f"[{RECORD}]\n[{RECORD}]", "line 2: this is not valid JSON"),
        ("m.json", f"[{RECORD}, 3]", "row 2: this is not an object"),
        ("m.json", f'{{"dev": [{RECORD}], "test": [{RECORD}]}}', "2 arrays of objects (dev, test)"),
        ("m.json", '{"label": {"0": "x"}}', 'orient="records"'),
        ("m.json", '[{"a": 1, "a": 2}]', "`a` appears twice"),
        ("m.json", "[]", "empty"),
        ("m.csv.gz", PACKED[:-4], "damaged or cut short"),
        ("m.txt", "Dear all, here are the files.\nThanks\nBye\n", "not plainly a table"),
    ],
    ids=lambda value: value if str(value).startswith("m.") else "",
)
def test_a_refusal_names_its_cause(tmp_path, name, content, message):
    assert message in refusal(write(tmp_path, content, name))


def test_an_arrow_stream_cut_between_batches_is_refused(tmp_path):
    WRITERS[".arrows"](path := tmp_path / "m.arrows", [["a"], ["x"]])
    path.write_bytes(path.read_bytes()[:-8])
    assert "cut short" in refusal(path)


@pytest.mark.parametrize(("delimiter", "expected"), [(";", True), (",", False), ("\t", False)])
def test_semicolons_suggest_decimal_commas(tmp_path, delimiter, expected):
    path = write(tmp_path, f"a{delimiter}b\n1{delimiter}2\n")
    loaded = readers.load(database.connect(), path, shown="m", expected=())
    assert loaded.has_decimal_commas is expected


def test_a_large_clean_file_keeps_its_line_numbers(tmp_path):
    rows = "".join(f"{line},{'x' * 60}\n" for line in range(2, 600_002))
    con = database.connect()
    loaded = readers.load(con, write(tmp_path, "item_id,label\n" + rows), shown="m", expected=())
    assert loaded.rows["line"].equals(loaded.rows["col_item_id"].cast(pa.int64()))
    assert len(loaded.rows) == 600_000
    assert not con.execute("SHOW TABLES").fetchall()


def test_the_limit_on_columns(tmp_path):
    names = [f"c{i}" for i in range(limits.COLUMNS + 1)]
    objects = "\n".join(json.dumps({name: 1}) for name in names)
    assert "more than 16,384 columns" in refusal(write(tmp_path, ",".join(names)))
    assert "more than 16,384 columns" in refusal(write(tmp_path, objects, "m.jsonl"))


def test_the_limit_on_nesting(tmp_path):
    deepest = "[" * 100 + "]" * 100
    assert read(write(tmp_path, f'[{{"a": {deepest}}}]', "m.json"))[1] == [(1, deepest)]
    message = refusal(write(tmp_path, f'[{{"a": [{deepest}]}}]', "m.json"))
    assert "row 1: a value is nested too deeply: the limit is 100" in message


def test_the_limit_on_a_cell():
    table = pa.table({"a": ["x", "x" * (limits.CELL_CHARACTERS + 1)]})
    assert "row 2: a cell has over 67,108,864 characters" in refusal(table)


def test_the_limit_on_unpacking(tmp_path):
    path = write(tmp_path, gzip.compress(bytes(1 << 20)) * 129, "m.csv.gz")
    assert "unpacks to over 128 MiB" in refusal(path)


@pytest.mark.parametrize("codec", ["zstd", "lz4"])
@pytest.mark.parametrize("new", [pa.ipc.new_file, pa.ipc.new_stream])
@pytest.mark.parametrize("is_coded", [False, True])
def test_the_limit_on_an_arrow_file(tmp_path, monkeypatch, codec, new, is_coded):
    texts = pa.array(["x" * 1_000_000, None, "y" * 1_000_000])
    table = pa.table({"a": ["a", "", "c"], "b": texts.dictionary_encode() if is_coded else texts})
    path = tmp_path / "m.arrow"
    with new(path, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write_table(table, max_chunksize=2)
    monkeypatch.setattr(limits, "ARROW_BYTES", 2_010_000)
    assert len(read(path)[1]) == 2
    monkeypatch.setattr(limits, "ARROW_BYTES", 1_990_000)
    assert "the limit for an Arrow file" in refusal(path)


@pytest.mark.parametrize("codec", ["uncompressed", "zstd", "lz4"])
@pytest.mark.parametrize("method", ["write_ipc", "write_ipc_stream"])
def test_arrow_files_from_polars_are_within_the_limit(tmp_path, codec, method):
    frame = pl.DataFrame({"a": ["x" * 20, None], "b": pl.Series(["p", "q"], dtype=pl.Categorical)})
    getattr(frame, method)(tmp_path / "m.arrow", compression=codec)
    assert read(tmp_path / "m.arrow")[1] == [(1, "x" * 20, "p"), (2, None, "q")]


def test_arrow_rows_that_take_no_room_count_too(tmp_path):
    table = pa.table({"a": pa.Array.from_buffers(pa.null(), 1 << 30, [None])})
    with pa.ipc.new_file(tmp_path / "m.arrow", table.schema) as writer:
        writer.write_table(table)
    assert "unpacks to over 128 MiB" in refusal(tmp_path / "m.arrow")
