"""CSV and TSV, parsed by Arrow a block at a time."""

import collections
import csv
import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fourcounts.base.database import Connection
from fourcounts.base.text import count
from fourcounts.ingest.readers import blocks, cells, encoding, layout, limits, raw, spool
from fourcounts.ingest.readers.blocks import STAND_IN, Block
from fourcounts.ingest.readers.layout import Layout
from fourcounts.ingest.readers.raw import Hints, Loaded


class _Misfit(NamedTuple):
    """A row that holds a value, and has too few or too many cells."""

    line: int
    n_cells: int


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    # The limit is shared by the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    codec = encoding.settle(path, hints)
    found = layout.settle(path, codec, hints)
    with path.open(encoding=codec, newline="") as file:
        collections.deque(itertools.islice(file, found.header_line - 1), maxlen=0)
        cut = blocks.cut(file, found.delimiter, found.header_line, hints)
        filled = (block for block in cut if len(block.lines))
        tables = _tables(filled, found, hints)
        first = next(tables)
        headers = [column[0].as_py() or "" for column in first.columns[1:]]
        raw.check_headers(headers, hints, found.header_line)
        rows = (_tidy(table) for table in itertools.chain([first.slice(1)], tables))
        kept = raw.create(headers, spool.gather(spool.folder_of(con), rows))
    return Loaded(kept, "line", has_decimal_commas=found.delimiter == ";")


def _tables(cut: Iterator[Block], found: Layout, hints: Hints) -> Iterator[pa.Table]:
    """Each block's lines and cells. Rows that do not fit the header are refused."""
    raw.check_width(found.width, hints)
    for block in cut:
        table, misfits = _parse(block, found)
        if misfits and misfits[0].line == found.header_line:  # it ends below the sampled lines
            found = dataclasses.replace(found, width=misfits[0].n_cells)
            table, misfits = _parse(block, found)
        if misfits and block.lines[0] == found.header_line:
            yield table  # a fault in the header is the likelier cause
        if misfits:
            n = len(misfits) + sum(len(_parse(later, found)[1]) for later in cut)
            raise hints.refusal(_about(misfits[0], n, found), misfits[0].line)
        cells.check_lengths(table, hints, "line")
        yield table


def _parse(block: Block, found: Layout) -> tuple[pa.Table, list[_Misfit]]:
    mark = found.delimiter if found.delimiter.isascii() else STAND_IN
    skipped, misfits = [], []

    def skip(row: pyarrow.csv.InvalidRow) -> str:
        skipped.append(record := row.number - 2)
        texts = next(csv.reader([row.text], delimiter=mark))
        if any(text.strip(raw.SPACES) for text in texts):
            misfits.append(_Misfit(int(block.lines[record]), row.actual_columns))
        return "skip"

    names = [f"c{position}" for position in range(found.width)]
    table = pyarrow.csv.read_csv(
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
    ).slice(1)
    columns = table.columns
    if mark != found.delimiter:
        restored = (pc.replace_substring(column, mark, found.delimiter) for column in columns)
        columns = [pc.replace_substring(column, "\0", mark) for column in restored]
    return pa.table([np.delete(block.lines, skipped), *columns], ["line", *names]), misfits


def _tidy(table: pa.Table) -> pa.Table:
    """With its cells trimmed, a null for each empty one, and no empty row."""
    columns = [_trimmed(column.combine_chunks()) for column in table.columns[1:]]
    tidy = pa.table([table["line"], *columns], table.column_names)
    if all(column.null_count for column in columns):
        return tidy.filter(np.any([column.is_valid() for column in columns], axis=0))
    return tidy


def _trimmed(texts: pa.Array) -> pa.Array:
    data = np.frombuffer(texts.buffers()[2] or b"", np.int8)
    if data.min(initial=127) > ord(" "):  # all is ASCII, with no space
        return texts
    trimmed = pc.utf8_trim(texts, raw.SPACES)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def _about(misfit: _Misfit, n_misfits: int, found: Layout) -> str:
    in_all = f" ({n_misfits:,} rows do not fit)" if n_misfits > 1 else ""
    advice = (
        f"Put quotes around any cell that holds `{found.delimiter}`, or name the extra column."
        if misfit.n_cells > found.width
        else "Add the missing cells or remove the row. If the file was cut short, export it again."
    )
    return (
        f"this row has {count(misfit.n_cells, 'cell')}, but the header on line "
        f"{found.header_line} has {found.width:,}{in_all}. {advice}"
    )
