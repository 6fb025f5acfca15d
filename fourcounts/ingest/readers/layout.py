"""Finds a delimited file's delimiter and header, or a sheet's header, from the first lines."""

import csv
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fourcounts.ingest.readers.raw import SPACES, Hints, key_of

_DELIMITERS = ",;\t|"
SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*\s*', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header_line: int
    is_evident: bool = False  # whether the content alone shows that this is a table


@dataclass(frozen=True)
class _Row:
    line: int
    width: int
    filled: int
    expected: int  # how many of the expected columns it names
    is_title: bool  # only its first cell is filled


def settle(path: Path, encoding: str, hints: Hints) -> Layout:
    """The reading that names the most expected columns, and then that which most rows fit."""
    with path.open(encoding=encoding, newline="") as file:
        numbered = itertools.dropwhile(lambda pair: not pair[1].strip(SPACES), enumerate(file, 1))
        sample = list(itertools.islice(numbered, SAMPLE_LINES))

    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    delimiters = usual + _DELIMITERS.replace(usual, "")
    if sample and (declared := _EXCEL_HINT.fullmatch(sample[0][1])):
        usual = delimiters = declared[1]
        sample = sample[1:]

    text = "".join(line for _, line in sample)
    readings = {d: list(_rows(sample, d, hints)) for d in delimiters if d == usual or d in text}
    if not readings[usual]:
        raise hints.refusal("the file is empty. It needs a header row, and a row for each item.")

    best, best_rank = Layout(usual, readings[usual][0].line), (0, 0, 0, 0)
    for delimiter, rows in readings.items():
        for header in _possible_headers(rows):
            fitting = sum(row.width == header.width for row in rows if row.line >= header.line)
            rank = (header.expected, fitting, -header.line, header.width)
            if header.width == 1:
                # Any text fits one column, so the fit is no evidence.
                rank = (header.expected, 0, -header.line, 1)
            if rank > best_rank:
                all_fit = fitting == sum(row.line >= header.line for row in rows)
                is_evident = header.width > 1 and (header.expected > 0 or (all_fit and fitting > 2))
                best, best_rank = Layout(delimiter, header.line, is_evident), rank
    return best


def sheet_header(sample: dict[int, list[str]], hints: Hints) -> int:
    """The header's number, given the filled cells of a sheet's first rows."""
    rows = [
        _Row(line, 0, len(texts), len(hints.expected & set(map(key_of, texts))), len(texts) == 1)
        for line, texts in sample.items()
    ]
    return max(_possible_headers(rows), key=lambda row: row.expected, default=rows[0]).line


def _rows(sample: list[tuple[int, str]], delimiter: str, hints: Hints) -> Iterator[_Row]:
    """The rows that hold a value. Damage is left for the full reading to report."""
    reader = csv.reader((text for _, text in sample), delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if filled := [cell for cell in cells if cell.strip(SPACES)]:
                expected = hints.expected.intersection(map(key_of, filled))
                is_title = filled == cells[:1]
                yield _Row(sample[start][0], len(cells), len(filled), len(expected), is_title)
            start = reader.line_num
    except csv.Error:
        yield _Row(sample[start][0], width=1, filled=1, expected=0, is_title=False)


def _possible_headers(rows: list[_Row]) -> Iterator[_Row]:
    """The rows for which there is reason to think that all above them is a preamble."""
    only_titles_above, fullest_above = True, 0
    for position, row in enumerate(rows):
        if row.expected > 1 or (row.expected and row.filled > fullest_above):
            yield row
        elif only_titles_above and not row.is_title:
            below = rows[position + 1 :]
            if not position or 2 * sum(other.width == row.width for other in below) > len(below):
                yield row
        only_titles_above &= row.is_title
        fullest_above = max(fullest_above, row.filled)
