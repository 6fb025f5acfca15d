"""CSV and TSV, through Python's `csv` module, which alone says on what line each row starts."""

import csv
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fourcounts.base.database import Connection
from fourcounts.base.text import count
from fourcounts.ingest.readers import cells, encoding, layout, limits, raw
from fourcounts.ingest.readers.layout import Layout
from fourcounts.ingest.readers.raw import Hints, Loaded

if TYPE_CHECKING:
    from _csv import Reader

# Each chunk takes time in proportion to the columns, however few its rows.
_LEAST_ROWS = 2048
# A row goes to Arrow as one text, which is quicker than cell by cell. No text file holds this.
_BETWEEN_CELLS = "\0"


class _Records(NamedTuple):
    """Rows as they were parsed, with their cells trimmed, and a null for each empty one."""

    lines: NDArray[np.int64]  # on which each row starts
    firsts: NDArray[np.int64]  # where in `texts` each row starts
    widths: NDArray[np.int64]
    is_filled: NDArray[np.bool_]
    texts: pa.Array


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    # The limit is shared by the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    codec = encoding.settle(path, hints)
    found = layout.settle(path, codec, hints)
    with path.open(encoding=codec, newline="") as file:
        reader = csv.reader(
            itertools.islice(file, found.header_line - 1, None),
            delimiter=found.delimiter,
            skipinitialspace=True,
            strict=True,
        )
        (header,), _ = _parse(reader, 1, found, hints)
        headers = header.split(_BETWEEN_CELLS)
        raw.check_headers(headers, hints, found.header_line)
        table = pa.concat_tables(_chunks(reader, len(headers), found, hints))
    keys = raw.create(con, headers, table, "readers/tidy_raw")
    # Arrow would keep the memory for itself, and it is DuckDB that needs it next.
    del table
    pa.default_memory_pool().release_unused()
    return Loaded(keys, "line", has_decimal_commas=found.delimiter == ";")


def _parse(
    reader: "Reader", most: int, found: Layout, hints: Hints
) -> tuple[list[str], NDArray[np.int64]]:
    """The next rows, and the line on which each starts. Only this loop runs once for each row."""
    rows, lines_above = [], [reader.line_num]
    try:
        for row in itertools.islice(reader, most):
            rows.append(_BETWEEN_CELLS.join(row))
            lines_above.append(reader.line_num)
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
            found.header_line + lines_above[-1],
        ) from error
    return rows, found.header_line + np.fromiter(lines_above, np.int64, len(rows))


def _records(reader: "Reader", most: int, found: Layout, hints: Hints) -> Iterator[_Records]:
    """Up to `most` rows at a time, and once at least."""
    while True:
        rows, lines = _parse(reader, most, found, hints)
        split = pc.split_pattern(cells.text_array(rows), _BETWEEN_CELLS)
        trimmed = pc.utf8_trim(split.flatten(), raw.SPACES)
        has_text = pc.not_equal(trimmed, "")
        offsets = split.offsets.to_numpy().astype(np.int64)
        is_filled = np.logical_or.reduceat(has_text.to_numpy(zero_copy_only=False), offsets[:-1])
        texts = pc.if_else(has_text, trimmed, None)
        yield _Records(lines, offsets[:-1], np.diff(offsets), is_filled, texts)
        if len(rows) < most:
            return


def _chunks(reader: "Reader", width: int, found: Layout, hints: Hints) -> Iterator[pa.Table]:
    """Passes over empty rows, and refuses rows that do not fit the header."""
    batches = _records(reader, max(_LEAST_ROWS, raw.CHUNK_CELLS // width), found, hints)
    for records in batches:
        if len(misfits := _misfits(records, width)):
            n = len(misfits) + sum(len(_misfits(later, width)) for later in batches)
            n_cells = int(records.widths[misfits[0]])
            in_all = f" ({n:,} rows do not fit)" if n > 1 else ""
            advice = (
                f"Put quotes around any cell that holds `{found.delimiter}`, or name the extra "
                "column."
                if n_cells > width
                else "Add the missing cells or remove the row. If the file was cut short, export "
                "it again."
            )
            raise hints.refusal(
                f"this row has {count(n_cells, 'cell')}, but the header on line "
                f"{found.header_line} has {width:,}{in_all}. {advice}",
                int(records.lines[misfits[0]]),
            )
        firsts = records.firsts[records.is_filled]
        columns = {f"c{i}": records.texts.take(firsts + i) for i in range(width)}
        yield pa.table({"line": records.lines[records.is_filled], **columns})


def _misfits(records: _Records, width: int) -> NDArray[np.intp]:
    return np.flatnonzero(records.is_filled & (records.widths != width))
