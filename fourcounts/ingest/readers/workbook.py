"""Workbooks. `line` is the row's number in its sheet."""

import bisect
import itertools
import warnings
import zipfile
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import cells, choice, layout, limits, other_workbooks, raw, xlsx
from fourcounts.ingest.readers.raw import Hints, Loaded
from fourcounts.ingest.readers.sheet_cells import Cells

Rows = dict[int, Cells]
Book = xlsx.Book | other_workbooks.Book

_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_OTHER_KINDS = {
    ".xls": "an Excel 97-2003 workbook",
    ".xlsb": "a binary Excel workbook",
    ".ods": "an OpenDocument spreadsheet",
}


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    kind = _OTHER_KINDS.get(path.suffix.lower())
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        if not kind and file.read(4) == _OLD_OR_ENCRYPTED:
            raise hints.refusal(
                "this workbook has a password, or is in the old .xls format. "
                "Save it as .xlsx with no password."
            )
        try:
            _check_size(file, hints)
            file.seek(0)
            book = other_workbooks.Book(file) if kind else xlsx.Book(file)
            name = _sheet_name(book, hints)
            rows, merges = dict(book.rows(name)), book.merges(name)
            book.check(name, hints)
        except (InputError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # damage gives errors of nearly every type, and Rust panics
            raise hints.refusal(
                f"this is not {kind or 'an Excel workbook'}, or it is damaged, cut short or has a "
                "password. Save it again, or give it the suffix of its real format."
            ) from error
    if not rows:
        raise hints.refusal(f"the sheet `{name}` is empty. Fill it, or name another.")

    merged = merges or []
    _fill_down(rows, merged)
    top = _header_line(rows, hints)
    # In a header of two rows, the names that need only one are merged across both.
    top = max([top, *(r.max_row for r in merged if r.min_row == top and r.max_row in rows)])
    header = rows[top]
    body = {line: row for line, row in rows.items() if line > top}
    _check_merges(body, merged, header, hints)
    if merges is None and any(header.keys() - row.keys() for row in body.values()):
        raise hints.refusal(
            f"it has cells that are merged down a column, which in {kind} cannot be told from "
            "empty ones. Save it as .xlsx."
        )

    columns = sorted(set(header).union(*body.values()))
    headers = [header.get(column, "") for column in columns]
    raw.check_headers(headers, hints)
    arrays = [cells.text_array([row.get(column) for row in body.values()]) for column in columns]
    table = pa.table([pa.array(list(body), pa.int64()), *arrays], names=["line", *headers])
    cells.check_lengths(table, hints, "row")
    return Loaded(raw.create_from_arrow(con, headers, table), "row", headers=headers)


def _check_size(file: IO[bytes], hints: Hints) -> None:
    """zipfile never unpacks more than the size that a member declares."""
    members = zipfile.ZipFile(file).infolist() if zipfile.is_zipfile(file) else []
    most = limits.unpacked_bytes(sum(m.compress_size for m in members), limits.WORKBOOK_BYTES)
    if sum(member.file_size for member in members) > most:
        raise hints.refusal(
            f"it unpacks to over {most >> 20:,} MiB, the limit for a workbook of its size. "
            "Save the sheet as CSV."
        )


def _sheet_name(book: Book, hints: Hints) -> str:
    if hints.options.sheet is not None:
        return choice.named(hints.options.sheet, book.names, "sheet", hints)
    if len(book.names) == 1:
        return book.names[0]
    headers = {}
    for name in book.names:
        if rows := dict(itertools.islice(book.rows(name), layout.SAMPLE_LINES)):
            headers[name] = rows[_header_line(rows, hints)].values()
    return choice.likeliest(headers, "sheet", hints)


def _header_line(rows: Rows, hints: Hints) -> int:
    sample = itertools.islice(rows.items(), layout.SAMPLE_LINES)
    return layout.sheet_header({line: list(row.values()) for line, row in sample}, hints)


def _fill_down(rows: Rows, merged: list[Any]) -> None:
    """A cell that is merged down a column gives its value to each row beside it."""
    lines = list(rows)
    for cell in merged:
        if text := rows.get(cell.min_row, {}).get(cell.min_col):
            start, stop = (bisect.bisect(lines, line) for line in (cell.min_row, cell.max_row))
            for line in lines[start:stop]:
                rows[line][cell.min_col] = text


def _check_merges(body: Rows, merged: list[Any], header: Cells, hints: Hints) -> None:
    for cell in merged:
        if cell.min_col in body.get(cell.min_row, ()):
            names = [header[c] for c in range(cell.min_col, cell.max_col + 1) if c in header]
            if len(names) > 1:
                raise hints.refusal(
                    f"the cells {cell.coord} are merged across the columns `{names[0]}` and "
                    f"`{names[1]}`. Give each column its own value, or remove the row.",
                    cell.min_row,
                    "row",
                )
