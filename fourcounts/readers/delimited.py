"""CSV and TSV: through DuckDB where each line is plainly one row, or else through Python."""

import csv
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from fourcounts import sql
from fourcounts.database import Connection
from fourcounts.readers import encoding, layout, raw
from fourcounts.readers.layout import Layout
from fourcounts.readers.raw import Hints, Loaded
from fourcounts.text import count

_BLOCK = 1 << 22
_LONGEST_CELL = 1 << 26

Record = tuple[int, list[str]]


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    # The limit is shared by the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    codec = encoding.settle(path, hints)
    found = layout.settle(path, codec, hints)
    with path.open(encoding=codec, newline="") as file:
        records = _records(file, found, hints)
        _, headers = next(records)
        raw.check_headers(headers, hints, found.header_line)

        if codec == encoding.UTF8 and _is_plain(path, found, len(headers)):
            try:
                location = sql.path_literal(path.absolute())
                keys = raw.create(
                    con, headers, "readers/csv_cells", path=location, delimiter=found.delimiter
                )
                return Loaded(keys, "line")
            except (duckdb.InvalidInputException, duckdb.IOException):
                pass  # DuckDB has limits of its own, such as on a line's length.
        table = _to_arrow(records, len(headers), found, hints)
    return Loaded(raw.create_from_arrow(con, headers, table), "line")


def _is_plain(path: Path, found: Layout, width: int) -> bool:
    """Whether every line is one row of `width` cells, with quotes only around whole cells.

    DuckDB forgives some damage, such as a surplus empty cell, and skips blank lines without
    counting them. Given only such files, it agrees with Python on every cell and line number.
    """
    # DuckDB's patterns take a backslash for a folder separator.
    location = path.absolute().as_posix()
    if found.header_line > 1 or width == 1 or "\\" in location or not location.isprintable():
        return False
    if not found.delimiter.isascii():
        return False
    delimiter = re.escape(found.delimiter)
    cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"\r\n{delimiter}]*)'
    row = delimiter.join([cell] * width)
    with path.open("rb") as file:
        block = file.readline(_BLOCK).removeprefix(b"\xef\xbb\xbf")
        newline = r"\r\n" if block.endswith(b"\r\n") else r"\n"
        while block:
            following = file.read(_BLOCK) + file.readline(_BLOCK)
            ending = "" if following else f"(?:{row}|(?:{newline})*)"
            pattern = rf"\A(?:{row}{newline})*{ending}\z"
            try:
                if not pc.match_substring_regex(pa.scalar(block), pattern).as_py():
                    return False
            except pa.ArrowInvalid:  # too many columns for one pattern
                return False
            block = following
    return True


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
            problem = f"a quote is not closed, or a cell has over {_LONGEST_CELL:,} characters"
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
