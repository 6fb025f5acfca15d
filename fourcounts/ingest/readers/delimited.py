"""CSV and TSV, parsed by Arrow a block at a time."""

import collections
import csv
import functools
import io
import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fourcounts.base.database import Connection
from fourcounts.base.text import count
from fourcounts.ingest.readers import blocks, cells, encoding, layout, limits, raw, spool
from fourcounts.ingest.readers.blocks import Block
from fourcounts.ingest.readers.layout import Layout
from fourcounts.ingest.readers.raw import Hints, Loaded

# More would only wait for the one thread that cuts the blocks.
_MOST_THREADS = 3


class _Misfit(NamedTuple):
    """A row that holds a value, and has too few or too many cells."""

    line: int
    n_cells: int


_Parsed = tuple[pa.Table, list[_Misfit]]


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    # The limit is shared by the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    codec = encoding.settle(path, hints)
    found = layout.settle(path, codec, hints)
    ((n_threads,),) = con.execute("SELECT current_setting('threads')").fetchall()
    with path.open(encoding=codec, newline="") as file:
        collections.deque(itertools.islice(file, found.header_line - 1), maxlen=0)
        cut = blocks.cut(file, found.delimiter, found.header_line, hints)
        first = next(cut)
        headers = _first_row(first.text[1:].decode(), found.delimiter)
        raw.check_headers(headers, hints, found.header_line)
        parsed = _in_parallel(
            lambda block: _parse(block, len(headers), found),
            itertools.chain([first], cut),
            min(n_threads, _MOST_THREADS),
        )
        rows = spool.gather(spool.folder_of(con), _checked(parsed, len(headers), found, hints))
    return Loaded(raw.create(headers, rows), "line", has_decimal_commas=found.delimiter == ";")


def _first_row(text: str, delimiter: str) -> list[str]:
    """Of a block's text. It is for the header, and for a row that Arrow passes over."""
    mark = blocks.mark_of(delimiter)
    try:
        row = next(csv.reader(io.StringIO(text, newline=""), delimiter=mark))
    except csv.Error:  # a cell is past the limit, and is refused later
        return ["..."]
    return (
        row if mark == delimiter else [c.replace(mark, delimiter).replace("\0", mark) for c in row]
    )


def _in_parallel(
    parse: Callable[[Block], _Parsed], cut: Iterator[Block], n_threads: int
) -> Iterator[_Parsed]:
    """`map`, with no more blocks in memory than there are threads to parse them."""
    waiting: collections.deque[Future[_Parsed]] = collections.deque()
    with ThreadPoolExecutor(n_threads) as pool:
        for block in cut:
            waiting.append(pool.submit(parse, block))
            if len(waiting) >= n_threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _checked(
    parsed: Iterator[_Parsed], width: int, found: Layout, hints: Hints
) -> Iterator[pa.Table]:
    for table, misfits in parsed:
        cells.check_lengths(table, hints, "line")
        if misfits:
            line, n_cells = misfits[0]
            n = len(misfits) + sum(len(later) for _, later in parsed)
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
                line,
            )
        yield table


def _parse(block: Block, width: int, found: Layout) -> _Parsed:
    """The rows below the header that hold a value, trimmed, and with a null for an empty cell."""
    mark = blocks.mark_of(found.delimiter)
    skipped, misfits = [], []

    def skip(row: pyarrow.csv.InvalidRow) -> str:
        skipped.append(record := row.number - 2)
        if any(text.strip(raw.SPACES) for text in _first_row(row.text, found.delimiter)):
            misfits.append(_Misfit(int(block.lines[record]), row.actual_columns))
        return "skip"

    names = [f"c{position}" for position in range(width)]
    columns = pyarrow.csv.read_csv(
        pa.py_buffer(block.text),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block.text)),
        pyarrow.csv.ParseOptions(
            delimiter=mark,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=skip,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    ).columns
    if mark != found.delimiter:
        restored = (pc.replace_substring(column, mark, found.delimiter) for column in columns)
        columns = [pc.replace_substring(column, "\0", mark) for column in restored]
    lines = np.concatenate(([0], np.delete(block.lines, skipped)), dtype=np.int64)
    # Here and below, Arrow is given no Python or NumPy value: it imports pandas to convert one.
    numbers = pa.Array.from_buffers(pa.int64(), len(lines), [None, pa.py_buffer(lines)])
    table = pa.table([numbers, *map(_trimmed, columns)], ["line", *names])
    table = table.slice(int(np.searchsorted(lines, found.header_line, "right")))
    if all(column.null_count for column in table.columns[1:]):
        table = table.filter(functools.reduce(pc.or_, map(pc.is_valid, table.columns[1:])))
    return table, misfits


def _trimmed(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    held = (np.frombuffer(chunk.buffers()[2] or b"", np.int8) for chunk in texts.chunks)
    if all(data.min(initial=127) > ord(" ") for data in held):  # ASCII, with no space
        return texts
    trimmed = pc.utf8_trim(texts, raw.SPACES)
    return pc.if_else(pc.binary_length(trimmed).cast(pa.bool_()), trimmed, pa.nulls(1)[0])
