"""Rows as a table, JSON, CSV or Markdown, on standard output."""

import csv
import datetime
import decimal
import io
import json
import math
import re
import sys
from collections.abc import Sequence
from typing import Any

from fourcounts.base.database import Row
from fourcounts.base.text import clipped, printable
from fourcounts.cli.views.markdown import markdown_table

_FORMULA = re.compile(r"[=@\t\r]|[+\-](?![0-9.]*$)")
MOST_LETTERS = 300  # of an item's text, where people read it


def print_rows(
    rows: Sequence[Row], form: str, columns: Sequence[str] | None = None, texts: Sequence[str] = ()
) -> None:
    """`texts` are further columns, which a table shows under each row."""
    names = list(columns or (rows[0] if rows else ()))
    if form == "markdown":
        rows = [row | {name: clipped(row[name], MOST_LETTERS) for name in texts} for row in rows]
    names += texts if form != "table" else ()
    if form == "json":
        print_json([{name: row[name] for name in names} for row in rows])
    elif form == "csv":
        if names:
            print(_csv_line(names))
        for row in rows:
            print(_csv_line([row[name] for name in names]))
    elif form == "markdown":
        print(markdown_table(names, [[_cell(row[name]) for name in names] for row in rows]))
    else:
        from fourcounts.cli.views.layout import Page

        numeric = [any(_is_number(row[name]) for row in rows) for name in names]
        cells = [[_cell(row[name]) for name in names] for row in rows]
        models = 0 if names[:1] == ["model_version"] else None
        Page(fit=sys.stdout.isatty()).table(names, cells, numeric, models, texts_of(rows, texts))


def texts_of(items: Sequence[Row], columns: Sequence[str]) -> list[list[str]]:
    """The chosen columns of each item, to go under its row."""
    return [
        [
            f"{name.removeprefix('ref_')}: {text}"
            for name in columns
            if (text := clipped(item[name], MOST_LETTERS))
        ]
        for item in items
    ]


def print_json(value: Any) -> None:
    print(json.dumps(_plain(value), indent=2))


def _plain(value: Any) -> Any:
    """What JSON can hold."""
    match value:
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float():
            return value if math.isfinite(value) else str(value)
        case decimal.Decimal():
            return float(value)
        case datetime.date():
            return value.isoformat()
        case None | int() | str():
            return value
        case _:
            return str(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | decimal.Decimal) and not isinstance(value, bool)


def _text(value: Any) -> str:
    plain = _plain(value)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e6 else f"{value:.0f}"
    return "" if value is None else _text(value)


def _csv_line(values: Sequence[Any]) -> str:
    line = io.StringIO()
    # The writer quotes only the line breaks that are part of its terminator.
    csv.writer(line, lineterminator="\r\n").writerow(map(_csv_cell, values))
    return line.getvalue().removesuffix("\r\n")


def _csv_cell(value: Any) -> str:
    """A spreadsheet would run text that starts like a formula, so that gets an apostrophe."""
    text = "" if value is None else _text(value)
    if isinstance(value, str) and _FORMULA.match(text):
        text = f"'{text}"
    return printable(text) if sys.stdout.isatty() else text
