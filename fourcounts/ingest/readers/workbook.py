"""Excel workbooks. `line` is the row's number in its sheet."""

import bisect
import contextlib
import itertools
import re
import warnings
import zipfile
from pathlib import Path
from typing import IO, Any

import openpyxl
import pyarrow as pa
from openpyxl.utils import get_column_letter

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import cells, choice, layout, limits, raw
from fourcounts.ingest.readers.raw import Hints, Loaded
from fourcounts.ingest.readers.sheet_cells import Cells, SheetReader

Rows = dict[int, Cells]

_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_AWAITS_CALCULATION = re.compile(rb'fullCalcOnLoad="(1|true)"')


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        if file.read(4) == _OLD_OR_ENCRYPTED:
            raise hints.refusal(
                "this workbook has a password, or is in the old .xls format. "
                "Save it as .xlsx with no password."
            )
        try:
            rows, merged = _read_sheet(file, hints)
        except InputError:
            raise
        except Exception as error:  # openpyxl meets damage with errors of nearly every type
            raise hints.refusal(
                "this is not an Excel workbook, or it is damaged or cut short. "
                "Save it again, or give it the suffix of its real format."
            ) from error

    _fill_down(rows, merged)
    top = _header_line(rows, hints)
    # In a header of two rows, the names that need only one are merged across both.
    top = max([top, *(r.max_row for r in merged if r.min_row == top and r.max_row in rows)])
    header = rows[top]
    body = {line: row for line, row in rows.items() if line > top}
    _check_merges(body, merged, header, hints)

    columns = sorted(set(header).union(*body.values()))
    headers = [header.get(column, "") for column in columns]
    raw.check_headers(headers, hints)
    arrays = [cells.text_array([row.get(column) for row in body.values()]) for column in columns]
    table = pa.table([pa.array(list(body), pa.int64()), *arrays], names=["line", *headers])
    cells.check_lengths(table, hints, "row")
    return Loaded(raw.create_from_arrow(con, headers, table), "row")


def _read_sheet(file: IO[bytes], hints: Hints) -> tuple[Rows, list[Any]]:
    """The chosen sheet's rows, and its merged ranges."""
    with zipfile.ZipFile(file) as archive:
        _check_size(archive, hints)
        books = [name for name in archive.namelist() if name.endswith("workbook.xml")]
        awaits_calculation = any(_AWAITS_CALCULATION.search(archive.read(name)) for name in books)
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with contextlib.closing(book):
        name = _sheet_name(book, hints)
        reader = SheetReader(book[name])
        rows: Rows = {}
        for line, row in reader.rows():
            if line in rows or not 0 < line < 1 << 31:
                raise ValueError(f"impossible row number {line}")
            rows[line] = row

    # XlsxWriter stores 0 for every formula, and asks Excel to calculate when it opens the file.
    placeholder = awaits_calculation and reader.formulas_are_all_zero and reader.first_formula
    if place := reader.first_uncalculated or placeholder:
        raise hints.refusal(
            f"the formula in {get_column_letter(place[1])}{place[0]} of the sheet `{name}` was "
            "never calculated. Open the workbook in a spreadsheet program, recalculate and save it."
        )
    if not rows:
        raise hints.refusal(f"the sheet `{name}` is empty. Fill it, or name another.")
    merged = list(reader.merged_cells.mergeCell) if reader.merged_cells else []
    return dict(sorted(rows.items())), merged


def _check_size(archive: zipfile.ZipFile, hints: Hints) -> None:
    """zipfile never unpacks more than the size that a member declares."""
    members = archive.infolist()
    most = limits.unpacked_bytes(sum(m.compress_size for m in members), limits.WORKBOOK_BYTES)
    if sum(member.file_size for member in members) > most:
        raise hints.refusal(
            f"it unpacks to over {most >> 20:,} MiB, the limit for a workbook of its size. "
            "Save the sheet as CSV."
        )


def _sheet_name(book: Any, hints: Hints) -> str:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if hints.options.sheet is not None:
        return choice.named(hints.options.sheet, sheets, "sheet", hints)
    if len(sheets) == 1:
        return str(next(iter(sheets)))
    headers = {}
    for name, sheet in sheets.items():
        reader = SheetReader(sheet)
        if rows := dict(itertools.islice(reader.rows(), layout.SAMPLE_LINES)):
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
