"""The sheets of an .xlsx workbook through openpyxl, which also gives each cell's number format."""

import datetime
import re
from collections.abc import Iterator
from typing import IO, Any

from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet.cell_range import CellRange

from fourcounts.ingest.readers import limits
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.sheet_cells import Cells, filled

# What openpyxl does not tell when it streams a sheet.
_AWAITS_CALCULATION = re.compile(rb'fullCalcOnLoad="(1|true)"')
_CELL, _FORMULA = (re.compile(rb"<(?:\w+:)?%b[\s/>]" % tag) for tag in (b"c", b"f"))
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([^"']+)""")
_NUMBER = re.compile(rb'\sr="([A-Z]+\d+)"[^<]*(?:<f[^<]*(?:</f>)?)?<v>(-?[\d.]+(?:[eE][-+]?\d+)?)<')
_ZEROS = (0, datetime.time(), datetime.timedelta())  # as its format may have it read


class Book:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._reader = _opened(file, data_only=True)
        self.names: list[str] = [sheet.title for sheet in self._reader.wb.worksheets]

    def rows(self, name: str) -> Iterator[tuple[int, Cells]]:
        """The rows that hold a value, each with its number."""
        numbers: dict[bytes, bytes] = {}
        n_cells = 0
        for line, row in enumerate(_cells(self._reader, name), 1):
            if line > limits.SHEET_ROWS:
                raise ValueError("impossible row number")
            n_cells += len(row)
            values = []
            for cell in row:
                # openpyxl gives an error for a number that is formatted as a date, but is none.
                if (value := cell.value) == "#VALUE!" and cell.data_type == "e":
                    numbers = numbers or dict(_NUMBER.findall(self._xml(name)))
                    number = numbers.get(cell.coordinate.encode())
                    value = float(number) if number and cell.number_format != "General" else value
                is_number = isinstance(value, int | float) and cell.has_style
                values.append((cell.column, value, cell.number_format if is_number else ""))
            if texts := filled(values):
                yield line, texts
        if n_cells != sum(1 for _ in _CELL.finditer(self._xml(name))):
            raise ValueError("openpyxl passed over cells that are out of order")

    def merges(self, name: str) -> list[CellRange] | None:
        return [CellRange(cells.decode()) for cells in _MERGE.findall(self._xml(name))]

    def check(self, name: str, hints: Hints) -> None:
        """Refuses a formula that was never calculated."""
        if not _FORMULA.search(self._xml(name)):
            return
        written = _cells(_opened(self._file, data_only=False), name)
        results = [
            result
            for rows in zip(written, _cells(self._reader, name), strict=True)
            for cell, result in zip(*rows, strict=True)
            if cell.data_type == "f"
        ]
        waiting = [cell for cell in results if cell.value is None and cell.data_type != "str"]
        # XlsxWriter stores 0 for every formula, and asks Excel to calculate when it opens the file.
        if all(cell.value in _ZEROS and cell.data_type != "b" for cell in results):
            settings = self._reader.archive.read(self._reader.parser.workbook_part_name)
            waiting = results if _AWAITS_CALCULATION.search(settings) else []
        if waiting:
            raise hints.refusal(
                f"the formula in {waiting[0].coordinate} of the sheet `{name}` was never "
                "calculated. Open the workbook in a spreadsheet program, recalculate and save it."
            )

    def _xml(self, name: str) -> bytes:
        parts = {sheet.name: link.target for sheet, link in self._reader.parser.find_sheets()}
        return bytes(self._reader.archive.read(parts[name]))


def _opened(file: IO[bytes], *, data_only: bool) -> Any:
    reader = ExcelReader(file, read_only=True, data_only=data_only, keep_links=False)
    reader.read()
    return reader


def _cells(reader: Any, name: str) -> Iterator[list[Any]]:
    sheet = reader.wb[name]
    sheet.reset_dimensions()  # some programs declare too few rows
    return ([cell for cell in row if cell is not EMPTY_CELL] for row in sheet.iter_rows())
