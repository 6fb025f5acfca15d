import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fourcounts.base.errors import InputError
from harness.writers import WRITERS
from tests.ingest.readers.support import read, write

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

KEYS = ["item_id", "label", "a", "b"]
ONE_LINE = "ab0é€#\\'\",;|\t \xa0"


def tables(alphabet):
    def rows(width):
        row = st.lists(st.text(alphabet, max_size=5), min_size=width, max_size=width)
        return st.lists(row, max_size=6).map(lambda body: [KEYS[:width], *body])

    return st.integers(2, 4).flatmap(rows)


dialects = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
)


def as_line(row, dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerow(row)
    return text.getvalue().removesuffix("\r\n")


def cleaned(numbered_rows):
    rows = [(line, *(cell.strip() or None for cell in row)) for line, row in numbered_rows]
    return [row for row in rows if any(row[1:])]


def outcome(path):
    try:
        return read(path)
    except InputError as error:
        return str(error)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("random")


@seeded
@given(
    table=tables(ONE_LINE + "\r\n"),
    dialect=dialects,
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    codec=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    preamble=st.sampled_from([[], [""], ["Results, March", ""]]),
)
def test_a_table_comes_back_from_any_dialect(folder, table, dialect, newline, codec, preamble):
    text, numbered = "".join(line + newline for line in preamble), []
    for row in table:
        numbered.append((len(text.splitlines()) + 1, row))
        text += as_line(row, dialect) + newline
    # In cp1252, these bytes after an é would also spell a UTF-8 character.
    if codec == "cp1252" and not text.encode(codec).decode(errors="ignore").isascii():
        codec = "utf-8"
    assert read(write(folder, text.encode(codec))) == (table[0], cleaned(numbered[1:]))


@seeded
@given(table=tables(ONE_LINE), dialect=dialects, newline=st.sampled_from(["\n", "\r\n"]))
def test_a_table_of_one_line_rows_comes_back(folder, table, dialect, newline):
    path = write(folder, newline.join(as_line(row, dialect) for row in table))
    assert read(path) == (table[0], cleaned(enumerate(table[1:], 2)))


@seeded
@given(tables(ONE_LINE + "\r\n住").filter(lambda table: len(table) > 1))
def test_a_table_comes_back_from_json_lines(folder, table):
    text = "\n".join(json.dumps(dict(zip(table[0], row, strict=True))) for row in table[1:])
    assert read(write(folder, text, "m.jsonl")) == (table[0], cleaned(enumerate(table[1:], 1)))


@seeded
@given(
    start=st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb", b"sep=", b"item_id,label\n", b'{"a":']),
    rest=st.binary(max_size=20) | st.text(ONE_LINE + "\r\n{}[]", max_size=20).map(str.encode),
    name=st.sampled_from(["m.csv", "m.tsv", "m.jsonl", "m.parquet"]),
)
def test_any_bytes_give_a_table_or_a_refusal(folder, start, rest, name):
    result = outcome(write(folder, start + rest, name))
    if isinstance(result, str):
        assert result.startswith("the source")
    else:
        assert all(any(row[1:]) for row in result[1])


@pytest.mark.parametrize("suffix", WRITERS)
@settings(seeded, max_examples=12)
@given(table=tables(ONE_LINE + "\r\n住<&").filter(lambda table: len(table) > 1))
def test_a_table_comes_back_from_any_format(folder, suffix, table):
    WRITERS[suffix](path := folder / f"any{suffix}", table)
    columns, rows = read(path)
    assert columns == table[0]
    assert [row[1:] for row in rows] == [row[1:] for row in cleaned(enumerate(table[1:]))]
