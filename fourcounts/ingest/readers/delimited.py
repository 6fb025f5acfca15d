"""CSV and TSV, through Python's `csv` module, which alone says on what line each row starts."""

import csv
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fourcounts.base.database import Connection
from fourcounts.base.text import count
from fourcounts.ingest.readers import cells, encoding, layout, limits, raw
from fourcounts.ingest.readers.layout import Layout
from fourcounts.ingest.readers.raw import Hints, Loaded

# Each chunk's SQL takes time to plan, in proportion to the columns.
_LEAST_ROWS = 2048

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
        chunks = _chunks(records, len(headers), found, hints)
        keys = raw.create(con, headers, chunks, "readers/tidy_raw")
    return Loaded(keys, "line", has_decimal_commas=found.delimiter == ";")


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
        for row in reader:
            yield line, row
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


def _chunks(
    records: Iterator[Record], width: int, found: Layout, hints: Hints
) -> Iterator[pa.Table]:
    """Passes over blank lines, and refuses rows that do not fit the header."""
    lines: list[int] = []
    texts: list[str] = []
    for line, row in records:
        if len(row) == width:
            lines.append(line)
            texts += row
            if len(texts) >= raw.CHUNK_CELLS and len(lines) >= _LEAST_ROWS:
                yield _chunk(lines, texts, width)
                lines, texts = [], []
        elif _is_filled(row):
            n = 1 + sum(len(other) != width and _is_filled(other) for _, other in records)
            in_all = f" ({n:,} rows do not fit)" if n > 1 else ""
            advice = (
                f"Put quotes around any cell that holds `{found.delimiter}`, or name the extra "
                "column."
                if len(row) > width
                else "Add the missing cells or remove the row. If the file was cut short, export "
                "it again."
            )
            raise hints.refusal(
                f"this row has {count(len(row), 'cell')}, but the header on line "
                f"{found.header_line} has {width:,}{in_all}. {advice}",
                line,
            )
    yield _chunk(lines, texts, width)


def _is_filled(row: list[str]) -> bool:
    return any(cell.strip(raw.SPACES) for cell in row)


def _chunk(lines: list[int], texts: list[str], width: int) -> pa.Table:
    """Trimmed, with no empty row, and with a null for each empty cell."""
    trimmed = pc.utf8_trim(cells.text_array(texts), raw.SPACES)
    is_empty = pc.equal(trimmed, "")
    flat = pc.if_else(is_empty, None, trimmed)
    kept = np.flatnonzero(~is_empty.to_numpy(zero_copy_only=False).reshape(-1, width).all(axis=1))
    columns = {f"c{i}": flat.take(kept * width + i) for i in range(width)}
    return pa.table({"line": np.array(lines, np.int64)[kept], **columns})
