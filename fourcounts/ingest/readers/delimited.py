"""CSV and TSV: through DuckDB where each line is plainly one row, or else through Python."""

import csv
import itertools
import re
import struct
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from fourcounts import sql
from fourcounts.base.database import Connection
from fourcounts.base.text import count
from fourcounts.ingest.readers import encoding, layout, limits, raw
from fourcounts.ingest.readers.layout import Layout
from fourcounts.ingest.readers.raw import Hints, Loaded

_BLOCK = 1 << 22
# Beyond this, the pattern for a tidy row outgrows the fast matcher.
_WIDEST_TIDY = 64

Record = tuple[int, list[str]]


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    # The limit is shared by the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    codec = encoding.settle(path, hints)
    found = layout.settle(path, codec, hints)
    with path.open(encoding=codec, newline="") as file:
        records = _records(file, found, hints)
        _, headers = next(records)
        raw.check_headers(headers, hints, found.header_line)

        keys = _load_directly(con, path, found, headers) if codec == encoding.UTF8 else None
        if keys is None:
            table = _to_arrow(records, len(headers), found, hints)
            keys = raw.create_from_arrow(con, headers, table)
    return Loaded(keys, "line", has_decimal_commas=found.delimiter == ";")


def _load_directly(
    con: Connection, path: Path, found: Layout, headers: list[str]
) -> list[str] | None:
    """Has DuckDB write `raw` and returns its keys, or None where the file is not plain enough."""
    keys, width = [raw.key_of(header) for header in headers], len(headers)
    is_tidy = all(keys) and width <= _WIDEST_TIDY and _is_plain(path, found, width, True)
    if not is_tidy and not _is_plain(path, found, width, False):
        return None
    location = sql.path_literal(path.absolute())
    try:
        con.execute(
            sql.render("readers/csv_cells", path=location, delimiter=found.delimiter, width=width)
        )
    except (duckdb.InvalidInputException, duckdb.IOException):
        return None  # DuckDB has limits of its own, such as on a line's length.
    if is_tidy:
        con.execute(sql.render("readers/tidy_raw", keys=keys))
    else:
        keys = raw.create(con, headers, "readers/csv_lines")
    con.execute("DROP TABLE csv_cells")
    return keys


def _is_plain(path: Path, found: Layout, width: int, must_be_tidy: bool) -> bool:
    """Whether every line is one row of `width` cells, with quotes only around whole cells.

    DuckDB forgives some damage, such as a surplus empty cell, and skips blank lines without
    counting them. Given only such files, it agrees with Python on every cell and line number.
    In a tidy file, moreover, no cell needs trimming and no row starts with an empty cell.
    """
    # DuckDB's patterns take a backslash for a folder separator.
    location = path.absolute().as_posix()
    if found.header_line > 1 or width == 1 or "\\" in location or not location.isprintable():
        return False
    if not found.delimiter.isascii():
        return False
    row = _row_pattern(re.escape(found.delimiter), width, must_be_tidy)
    with path.open("rb") as file:
        block = file.readline(_BLOCK).removeprefix(b"\xef\xbb\xbf")
        newline = r"\r\n" if block.endswith(b"\r\n") else r"\n"
        while block:
            following = file.read(_BLOCK) + file.readline(_BLOCK)
            ending = "" if following else f"(?:{row}|(?:{newline})*)"
            pattern = rf"\A(?:{row}{newline})*{ending}\z"
            try:
                if not _matches(block, pattern):
                    return False
            except pa.ArrowInvalid:  # too many columns for one pattern
                return False
            block = following
    return True


def _row_pattern(delimiter: str, width: int, must_be_tidy: bool) -> str:
    quoted, bare = r'(?:[^"\r\n]|"")', rf'[^"\r\n{delimiter}]'
    if not must_be_tidy:
        return delimiter.join([f'(?:"{quoted}*"|{bare}*)'] * width)
    quoted_end, bare_end = f'(?:[^"{raw.SPACES}]|"")', f'[^"{raw.SPACES}{delimiter}]'
    filled = f'"{quoted_end}(?:{quoted}*{quoted_end})?"|{bare_end}(?:{bare}*{bare_end})?'
    return delimiter.join([f"(?:{filled})", *[f'(?:{filled}|""|)'] * (width - 1)])


def _matches(block: bytes, pattern: str) -> bool:
    # Made from buffers, the array is no copy, and Arrow does not import pandas.
    buffers = [None, pa.py_buffer(struct.pack("qq", 0, len(block))), pa.py_buffer(block)]
    text = pa.Array.from_buffers(pa.large_string(), 1, buffers)
    return bool(pc.match_substring_regex(text, pattern).true_count)


def _records(lines: Iterator[str], found: Layout, hints: Hints) -> Iterator[Record]:
    """The header and then the rows, each with the line on which it starts."""
    reader = csv.reader(
        itertools.islice(lines, found.header_line - 1, None),
        delimiter=found.delimiter,
        skipinitialspace=True,
        strict=True,
    )
    line = found.header_line
    try:
        for cells in reader:
            yield line, cells
            line = found.header_line + reader.line_num
    except csv.Error as error:
        if "expected after" in str(error):
            problem = "a quoted cell is not closed, or has text after its closing quote"
        elif "limit" in str(error):
            problem = (
                f"a quote is not closed, or a cell has over {limits.CELL_CHARACTERS:,} characters"
            )
        else:
            problem = "a quote is never closed, so the file may be cut short"
        raise hints.refusal(
            f"{problem}. Export the file again, or put quotes around the whole cell and double "
            'each quote inside it ("").',
            line,
        ) from error


def _to_arrow(records: Iterator[Record], width: int, found: Layout, hints: Hints) -> pa.Table:
    schema = pa.schema([("line", pa.int64()), *((f"c{i}", pa.string()) for i in range(width))])
    rows = _full_rows(records, width, found, hints)
    chunks = [schema.empty_table()]
    while chunk := list(itertools.islice(rows, raw.CHUNK_CELLS // width + 1)):
        lines, cells = zip(*chunk, strict=True)
        chunks.append(pa.table([lines, *zip(*cells, strict=True)], schema=schema))
    return pa.concat_tables(chunks)


def _full_rows(
    records: Iterator[Record], width: int, found: Layout, hints: Hints
) -> Iterator[Record]:
    """Passes over blank lines, and refuses rows that do not fit the header."""
    first, ragged = None, 0
    for record in records:
        if len(record[1]) == width:
            yield record
        elif any(cell.strip(raw.SPACES) for cell in record[1]):
            first = first or record
            ragged += 1
    if first is None:
        return
    line, cells = first
    advice = (
        f"Put quotes around any cell that holds `{found.delimiter}`, or name the extra column."
        if len(cells) > width
        else "Add the missing cells or remove the row. If the file was cut short, export it again."
    )
    in_all = f" ({ragged:,} rows do not fit)" if ragged > 1 else ""
    raise hints.refusal(
        f"this row has {count(len(cells), 'cell')}, but the header on line {found.header_line} "
        f"has {width:,}{in_all}. {advice}",
        line,
    )
