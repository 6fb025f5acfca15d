"""Streams queries into an Excel workbook, in which text is only ever text."""

import datetime
import io
import math
import re
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767

_SHEET_NAMES = {"history": "history_"}  # Excel keeps the name History for itself
_ADVICE = "Nothing was exported. Name other tables, or use --format csv or parquet."


def write_workbook(
    con: Connection,
    sheets: Mapping[str, str],
    path: Path,
    scratch: Path,
    choices: Sequence[str] = (),
) -> None:
    """With `choices`, the last column of each sheet is to be filled in from them."""
    for name, query in sheets.items():
        relation = con.sql(query)
        ((n_rows,),) = relation.aggregate("count(*)").fetchall()
        for n, most, what in (
            (n_rows, MAX_ROWS - 1, "rows"),
            (len(relation.columns), MAX_COLUMNS, "columns"),
        ):
            if n > most:
                raise InputError(
                    f"`{name}` has {n:,} {what}, and an Excel sheet holds {most:,}. {_ADVICE}"
                )
    options = {
        "constant_memory": True,
        "tmpdir": str(scratch),
        "use_zip64": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    # XlsxWriter leaves its archive open after a failure. On a full disk, closing would fail too.
    packed = io.BytesIO()
    try:
        with xlsxwriter.Workbook(packed, options) as book:
            for name, query in sheets.items():
                _fill(book, name, con.execute(query), choices)
        path.write_bytes(packed.getbuffer())
    except (FileCreateError, OSError) as error:
        if error.__context__:  # close the archive now, while `packed` is open
            traceback.clear_frames(error.__context__.__traceback__)
        raise InputError(
            f"Nothing was exported: {error}. Check the free space and permissions of {path.parent}."
        ) from error


def _fill(book: Any, name: str, result: Connection, choices: Sequence[str]) -> None:
    sheet = book.add_worksheet(_SHEET_NAMES.get(name, name))
    bold, plain = book.add_format({"bold": 1}), book.add_format()
    header = [column[0] for column in result.description]
    for column, title in enumerate(header):
        sheet.set_column(column, column, min(max(len(title) + 3, 12), 40))
        sheet.write_string(0, column, title, bold)
    if choices:  # as text, so that a spreadsheet leaves a label such as 1-2 or 007 as it is
        plain = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
        for column in range(1, len(header)):
            sheet.set_column(column, column, 70 if column < len(header) - 1 else 24, plain)
    row = 0
    while chunk := result.fetchmany(10_000):
        for values in chunk:
            row += 1
            for column, value in enumerate(values):
                if isinstance(value, str) and (n := _length(value)) > MAX_CHARACTERS:
                    raise InputError(
                        f"`{name}` has {n:,} characters in `{header[column]}` of row {row:,}, "
                        f"and an Excel cell holds {MAX_CHARACTERS:,}. {_ADVICE}"
                    )
                if value is not None:
                    _put(sheet, row, column, value, plain)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, row, len(header) - 1)
    if choices:
        rule = {"validate": "list", "source": _list_of(book, choices, plain)}
        sheet.data_validation(1, len(header) - 1, max(row, 1), len(header) - 1, rule)


def _list_of(book: Any, choices: Sequence[str], plain: Any) -> list[str] | str:
    """Excel takes a short and simple list as it is, and any other from cells."""
    if len(",".join(choices)) <= 250 and not any(re.search('[,"]|^[=+@-]', c) for c in choices):
        return list(choices)
    sheet = book.add_worksheet("choices")
    for row, choice in enumerate(choices):
        _put(sheet, row, 0, choice, plain)
    sheet.hide()
    return f"=choices!$A$1:$A${len(choices)}"


def _length(text: str) -> int:
    """As Excel counts: an emoji is two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _put(sheet: Any, row: int, column: int, value: object, plain: Any) -> None:
    match value:
        case str() if value.startswith("<r>") and value.endswith("</r>"):
            # XlsxWriter would copy such a string into the sheet as XML.
            sheet.write_rich_string(row, column, value[:1], plain, value[1:])
        case bool():
            sheet.write_boolean(row, column, value)
        case int() | float() if math.isfinite(value):
            sheet.write_number(row, column, value)
        case datetime.date():
            sheet.write_datetime(row, column, value)
        case _:
            sheet.write_string(row, column, str(value))
