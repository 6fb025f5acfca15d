"""The cells of one sheet of an Excel workbook, as text."""

import datetime
import functools
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from fourcounts.ingest.readers.raw import SPACES

Cells = dict[int, str]  # by column number, without the empty ones
Place = tuple[int, int]  # row and column

_CONTROL_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_FORMAT_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_FIXED_PLACES = re.compile(r"0\.(0+)")


class SheetReader(WorkSheetParser):  # type: ignore[misc]
    """Streams a sheet, and notes its formulas.

    openpyxl's public readers either hold an object for every cell, or give no merged ranges, and
    neither tells an empty cell from a formula that was never calculated.
    """

    def __init__(self, sheet: Any) -> None:
        super().__init__(sheet._get_source(), sheet._shared_strings, data_only=True)
        self._sheet = sheet
        self._formats: dict[int, str] = {}
        self.first_formula: Place | None = None
        self.first_uncalculated: Place | None = None
        self.formulas_are_all_zero = True

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """The rows that hold a value, each with its number."""
        with self.source:
            for line, cells in self.parse():
                texts = ((c["column"], self._text(c)) for c in cells if c["value"] is not None)
                if filled := {column: text for column, text in texts if text.strip(SPACES)}:
                    yield line, filled

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if element.find(FORMULA_TAG) is not None:
            place = cell["row"], cell["column"]
            self.first_formula = self.first_formula or place
            self.formulas_are_all_zero &= cell["value"] == 0 and cell["data_type"] == "n"
            if cell["value"] is None and element.get("t") != "str":
                self.first_uncalculated = self.first_uncalculated or place
        return cell

    def _text(self, cell: dict[str, Any]) -> str:
        match value := cell["value"]:
            case str():
                return _CONTROL_ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
            case bool():
                return "true" if value else "false"
            case int() | float():
                style = cell["style_id"] or 0
                if style not in self._formats:
                    styled = ReadOnlyCell(self._sheet, 1, 1, None, style_id=style)
                    self._formats[style] = styled.number_format if style else "General"
                return _number(value, self._formats[style], self._sheet.parent.epoch)
            case _:
                return _moment(value)


def _number(value: float, number_format: str, epoch: datetime.datetime) -> str:
    """A number as its format shows it, except that the format rounds nothing away."""
    kind = _kind(number_format)
    if kind in ("date", "duration"):
        try:
            return _moment(from_excel(value, epoch, timedelta=kind == "duration"))
        except (OverflowError, ValueError):
            pass  # no date has this number
    if not math.isfinite(value):
        return str(value)
    # Excel shows 15 digits, so that 0.1 + 0.2 is 0.3.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if kind == "percentage":
        return f"{number.scaleb(2):f}%"
    text = f"{number:f}"
    whole, _, fraction = text.partition(".")
    if not fraction:
        return text.zfill(len(number_format) + (value < 0)) if kind == "padded" else text
    places = _FIXED_PLACES.fullmatch(number_format)
    return f"{whole}.{fraction.ljust(len(places[1]), '0')}" if places else text


@functools.lru_cache
def _kind(number_format: str) -> str:
    if is_date_format(number_format):
        return "duration" if is_timedelta_format(number_format) else "date"
    if "%" in _FORMAT_LITERALS.sub("", number_format):
        return "percentage"
    return "plain" if number_format.strip("0") else "padded"


def _moment(value: object) -> str:
    return str(value).removesuffix(" 00:00:00")
