"""The sheets of an .xls, .xlsb or .ods workbook through calamine, which gives values alone."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

from openpyxl.worksheet.cell_range import CellRange
from python_calamine import CalamineWorkbook

from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.sheet_cells import Cells, filled

# An attribute of .ods, or a BrtMergeCell record of .xlsb whose first and last rows differ.
_MERGED_DOWN = re.compile(
    rb'number-rows-spanned="(?!1")|\xb0\x01\x10(.{4})(?!\1).{12}[\xb0\xb2]\x01', re.DOTALL
)


class Book:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._book = CalamineWorkbook.from_filelike(file)
        self.names = self._book.sheet_names

    def rows(self, name: str) -> Iterator[tuple[int, Cells]]:
        """The rows that hold a value, each with its number."""
        sheet = self._book.get_sheet_by_name(name)
        top, left = sheet.start or (0, 0)
        for line, row in enumerate(sheet.to_python(), top + 1):
            if texts := filled((column, value, "") for column, value in enumerate(row, left + 1)):
                yield line, texts

    def merges(self, name: str) -> list[CellRange] | None:
        """None where some cells are merged down a column, and calamine cannot say which."""
        if (ranges := self._book.get_sheet_by_name(name).merged_cell_ranges) is not None:
            return [CellRange(None, b + 1, a + 1, d + 1, c + 1) for (a, b), (c, d) in ranges]
        with zipfile.ZipFile(self._file) as archive:
            parts = (p for p in archive.namelist() if p == "content.xml" or "worksheets/" in p)
            return None if any(_MERGED_DOWN.search(archive.read(p)) for p in parts) else []

    def check(self, name: str, hints: Hints) -> None:
        """calamine does not tell a formula from its value."""
