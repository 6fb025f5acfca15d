import csv
import gzip
import io
import random

import polars as pl
import pytest

from fourcounts.base import database
from fourcounts.base.errors import StoreError
from fourcounts.ingest import readers
from fourcounts.ingest.readers import blocks, limits, spool
from tests.ingest.readers.support import read, refusal, write

CLEAN = "item_id,label\n007,café\nNA,C#\n1.10,None\n"
CELLS = [("007", "café"), ("NA", "C#"), ("1.10", "None")]

VARIATIONS = {
    "clean": CLEAN,
    "no last line end": CLEAN.rstrip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Results\n\n" + CLEAN,
    "padded title": "Results,\n,\n" + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n , \n  \n,,,\n"),
    "padded cells": CLEAN.replace(",", "\xa0\t, ").replace("\n", " \n"),
    "spaces before quotes": CLEAN.replace(",C#", ',  "C#"'),
    "typed headers": CLEAN.replace("item_id,label", " Item ID ,LABEL"),
    "trailing empty columns": CLEAN.replace("\n", ",,\n"),
    "leading empty column": "".join("," + line for line in CLEAN.splitlines(keepends=True)),
    **{
        codec: CLEAN.encode(codec)
        for codec in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "marked utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
}


@pytest.mark.parametrize("expected", [("item_id", "label"), ()])
@pytest.mark.parametrize("variation", VARIATIONS)
def test_a_variation_gives_the_clean_table(tmp_path, variation, expected):
    columns, rows = read(write(tmp_path, VARIATIONS[variation]), expected)
    assert (columns, [row[1:] for row in rows]) == (["item_id", "label"], CELLS)


@pytest.mark.parametrize("preamble", ["Label", "Run 4, March, final", "By,Ann\nModel,label"])
def test_expected_columns_find_the_header_below_a_preamble(tmp_path, preamble):
    columns, rows = read(write(tmp_path, f"{preamble}\n{CLEAN}"))
    assert (columns, [row[1:] for row in rows]) == (["item_id", "label"], CELLS)


def test_a_cell_that_spells_an_expected_column_is_not_the_header(tmp_path):
    path = write(tmp_path, "id,gold\n1,x\n2,label\n")
    assert read(path) == (["id", "gold"], [(2, "1", "x"), (3, "2", "label")])


def test_a_header_may_end_far_below_its_start(tmp_path):
    path = write(tmp_path, 'item_id,"label' + "\n" * 300 + '",note\na,b,c\n')
    assert read(path) == (["item_id", "label", "note"], [(302, "a", "b", "c")])


def test_decimal_commas_are_not_delimiters(tmp_path):
    path = write(tmp_path, "id;p\na;0,5\nb;0,7\n")
    assert read(path, ()) == (["id", "p"], [(2, "a", "0,5"), (3, "b", "0,7")])


def test_one_column(tmp_path):
    assert read(write(tmp_path, "id\na\n\nb;c\nd\n")) == (["id"], [(2, "a"), (4, "b;c"), (5, "d")])


def test_line_is_where_the_row_starts(tmp_path):
    path = write(tmp_path, 'Title\nitem_id,label\na,"x\r\ny"\n\n,\nb,""\n')
    assert read(path)[1] == [(3, "a", "x\r\ny"), (7, "b", None)]


@pytest.mark.parametrize("text", ["item_id,label", "item_id;label\n", "Title\nitem_id,label\n\n"])
def test_a_header_alone_gives_no_rows(tmp_path, text):
    assert read(write(tmp_path, text)) == (["item_id", "label"], [])


def test_an_unnamed_column_with_values_gets_a_free_name(tmp_path):
    assert read(write(tmp_path, ",label,\n0,x,\n")) == (["unnamed_1", "label"], [(2, "0", "x")])
    assert read(write(tmp_path, ",unnamed_1\n0,x\n"))[0] == ["unnamed_1_", "unnamed_1"]


def test_column_names_stay_text(tmp_path):
    path = write(tmp_path, 'line,"a""b",{{x}},o\'k,住宅\n1,2,3,4,5\n')
    assert read(path)[0] == ["line", 'a"b', "{{x}}", "o'k", "住宅"]


def test_a_long_cell_is_read_whole(tmp_path):
    cell = "x" * 3_000_000
    assert read(write(tmp_path, f"item_id,label\na,{cell}\n"))[1] == [(2, "a", cell)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_large_clean_file_keeps_its_lines(tmp_path, newline):
    numbers = range(2, 400_000)
    rows = "".join(f'{n},"the ""{n}"", café"{newline}' for n in numbers)
    path = write(tmp_path, f"\ufeffitem_id,label{newline}{rows}{newline}")
    assert read(path)[1] == [(n, str(n), f'the "{n}", café') for n in numbers]


@pytest.mark.parametrize("size", [1, 5, 16])
def test_where_blocks_end_changes_nothing(tmp_path, monkeypatch, size):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", size)
    text = 'item_id,label\na,"x\ny"\n\n,,\nb,\n'
    assert read(write(tmp_path, text))[1] == [(2, "a", "x\ny"), (6, "b", None)]
    message = refusal(write(tmp_path, text + "c\nd,x\n\ne,x\nf,x,y\n"))
    assert "line 7: this row has 1 cell, but the header on line 1 has 2 (2 rows" in message
    assert "line 9: a quote is never" in refusal(write(tmp_path, text + 'c\nd,x\ne,"\nf,x\n'))


def as_python_reads(text, delimiter):
    """The rows of two columns below a `sep=` line and a header, or the line of the first fault."""
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 3
    try:
        for cells in reader:
            rows.append((line, *(cell.strip(" \t\r\n\ufeff") or None for cell in cells)))
            line = reader.line_num + 3
    except csv.Error:
        return line
    filled = [row for row in rows if any(row[1:])]
    return next((row[0] for row in filled if len(row) != 3), filled)


@pytest.mark.parametrize("delimiter", [",", "\t", " ", "§"])
def test_random_text_is_read_as_pythons_csv_module_reads_it(tmp_path, monkeypatch, delimiter):
    rng = random.Random(delimiter)
    bits = ["a", "é", '"', '""', " ", "  ", "\n", "\r", "\r\n", "\ufeff", "\x1f", delimiter]

    def cell():
        text = "".join(rng.choices(bits, k=rng.randrange(4)))
        quoted = '"' + text.replace('"', '""') + '"'
        return rng.choices([quoted, f"  {quoted}", 'b"', "c", text], [4, 2, 1, 2, 1])[0]

    for _ in range(100):
        monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", rng.choice([1, 7, 1000]))
        ends = rng.choices(["\n", "\r", "\r\n", "\r \n"], k=rng.randrange(4))
        text = "".join(cell() + delimiter + cell() + end for end in [*ends, ""])
        path = write(tmp_path, f"sep={delimiter}\nitem_id{delimiter}label\n{text}")
        if isinstance(expected := as_python_reads(text, delimiter), int):
            assert f"line {expected}:" in refusal(path), repr(text)
        else:
            assert read(path)[1] == expected, repr(text)


def test_cells_and_rows_have_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 8)
    monkeypatch.setattr(limits, "CELL_CHARACTERS", 20)
    monkeypatch.setattr(limits, "ROW_BYTES", 100)
    assert read(write(tmp_path, f'{CLEAN}a,"{"é" * 20}"'))[1][-1] == (5, "a", "é" * 20)
    assert "line 5: a cell has over 20" in refusal(write(tmp_path, f"{CLEAN}a,{'x' * 21}"))
    assert "line 5: a quote is not closed, or" in refusal(write(tmp_path, f'{CLEAN}a,"{CLEAN * 9}'))
    assert "line 5: a row has over" in refusal(write(tmp_path, CLEAN + "a," * 200))


def test_under_a_memory_limit_many_rows_lie_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 8)
    monkeypatch.setattr(spool, "MOST_BYTES_IN_MEMORY", 1)
    path, spill = write(tmp_path, CLEAN), tmp_path / "spill"
    rows = readers.load(database.connect(spill), path, shown="m", expected=()).rows
    assert [tuple(row.values())[1:] for row in rows.to_pylist()] == CELLS
    assert not rows["line"].chunks[-1].buffers()[1].is_mutable
    assert not list(spill.iterdir())
    with pytest.raises(StoreError, match="Cannot keep a large file's rows"):
        readers.load(database.connect(path / "spill"), path, shown="m", expected=())


def test_damage_deep_in_a_large_file_is_found(tmp_path):
    path = write(tmp_path, "item_id,label\n" + "abcdefghijklmnop,x\n" * 300_000 + "b,y,\nc,z\n")
    assert "line 300002: this row has 3 cells" in refusal(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("\ufeff\n ,\n", "the file is empty"),
        (CLEAN + "a,b,c\n", "line 5: this row has 3 cells, but the header on line 1 has 2. Put"),
        (CLEAN + "a,b,\n", "line 5: this row has 3 cells"),
        (CLEAN + "a", "line 5: this row has 1 cell, but"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2: this row has 3 cells, but the header on line 1 has 2 (2"),
        (CLEAN + 'a,"b\nc,d\n', "line 5: a quote is never closed"),
        (CLEAN + 'a,"b\nc,"d"\n', "line 5: a quoted cell is not closed"),
        ('"item_id,label\na,b\n', "line 1: a quote is never closed"),
        ("Item ID,item-id\n", "line 1: the columns `Item ID` and `item-id` have the same name"),
        (CLEAN + "a,b\0\0\0", "line 5: there are zero bytes"),
        (CLEAN.encode() + b"a,caf\xc3", "line 5: some bytes are not UTF-8"),
        (CLEAN.encode() + b"a,caf\xe9\n", "line 5: some bytes are not UTF-8"),
        (CLEAN.encode("utf-16")[:-1], "line 4: some bytes are not UTF-16"),
        (b"item_id,label\na,\x81\n", "line 2: the text is not UTF-8, UTF-16 or Windows-1252"),
        (b"PK\x03\x04\x14\0", "an Excel workbook"),
        (gzip.compress(gzip.compress(CLEAN.encode(), mtime=0), mtime=0), "gzip twice"),
    ],
)
def test_damage_is_refused(tmp_path, content, message):
    assert message in refusal(write(tmp_path, content))


def test_parquet_named_csv_is_refused(tmp_path):
    pl.DataFrame({"a": [1]}).write_parquet(tmp_path / "m.csv")
    assert "Rename it to end in .parquet" in refusal(tmp_path / "m.csv")


def test_a_wide_table_is_trimmed_like_a_narrow_one(tmp_path):
    keys = [f"p_{n}" for n in range(300)]
    lines = [keys, [" "] * 300, ["", *(f"{n}\xa0" for n in range(1, 300))]]
    path = write(tmp_path, "\n".join(map(",".join, lines)))
    assert read(path) == (keys, [(3, None, *map(str, range(1, 300)))])
