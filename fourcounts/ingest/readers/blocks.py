"""Cuts delimited text into blocks of whole records, and says on which line each record starts.

Arrow's parser can do neither. Nor does it mind a quote that is never closed, or know a quoted cell
that follows a space, so the quotes are examined here.
"""

from collections.abc import Iterator
from typing import NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import limits
from fourcounts.ingest.readers.raw import Hints

BLOCK_CHARACTERS = 1 << 22
# Arrow's delimiter must be ASCII. This one takes the place of any other, and no text file holds
# the zero byte that takes its own place in turn.
_STAND_IN = "\x1f"

_LF, _CR, _QUOTE, _SPACE = b'\n\r" '
_TOO_LONG = "a quote is not closed, or a cell has over {:,} characters"

Places = NDArray[np.intp]


class Block(NamedTuple):
    text: bytes  # UTF-8. It opens with an empty line, so that every record follows a line end.
    lines: NDArray[np.int64]  # on which each record after that starts


class _Quotes(NamedTuple):
    """The runs of quotes in a text, after one that stands for its start."""

    starts: Places
    is_open: NDArray[np.bool_]  # whether the text after the run is within a quoted cell
    strays: Places  # of what follows a closing quote, and does not end the cell

    def are_outside(self, places: Places) -> NDArray[np.bool_]:
        return ~self.is_open[np.searchsorted(self.starts, places) - 1]

    def open_since(self) -> int | None:
        return int(self.starts[np.flatnonzero(~self.is_open)[-1] + 1]) if self.is_open[-1] else None


def mark_of(delimiter: str) -> str:
    """What parts the cells in a block."""
    return delimiter if delimiter.isascii() else _STAND_IN


def cut(file: TextIO, delimiter: str, line: int, hints: Hints) -> Iterator[Block]:
    """The rest of a file that was opened with `newline=""`, and is now at `line`."""
    mark = ord(mark_of(delimiter))
    rest, is_last = b"", False
    while not is_last:
        more = file.read(wanted := max(BLOCK_CHARACTERS, len(rest)))
        is_last = len(more) < wanted
        if not delimiter.isascii():
            more = more.replace(_STAND_IN, "\0").replace(delimiter, _STAND_IN)
        text = b"".join((b"\n", rest, more.encode(errors="backslashreplace"), b"\n" * is_last))
        data = np.frombuffer(text, np.uint8)
        has_quotes = b'"' in text
        is_padded = mark == _SPACE or (has_quotes and b' "' in text)
        padding = _padding(data, mark) if is_padded else np.empty((2, 0), np.intp)
        quotes = _quotes(data if has_quotes else data[:0], mark, padding[1])
        breaks = np.flatnonzero(_ends_line(data) if b"\r" in text else data == _LF)
        ends = np.flatnonzero(quotes.are_outside(breaks))
        lines = line + ends  # the last is that of the record that is not whole yet
        if len(quotes.strays):
            record = np.searchsorted(breaks[ends], quotes.strays[0]) - 1
            problem = "a quoted cell is not closed, or has text after its closing quote"
            raise _refusal(problem, int(lines[record]), hints)
        whole = breaks[ends[-1]] + 1
        rest, line = text[whole:], int(lines[-1])
        _check_open_cell(text, quotes.open_since(), is_last, line, hints)
        if len(rest) > limits.ROW_BYTES:
            raise hints.refusal(f"a row has over {limits.ROW_BYTES >> 20:,} MiB, the limit.", line)
        padding = padding[:, (padding[1] < whole) & quotes.are_outside(padding[0])]
        if len(lines) > 1:
            yield Block(
                _without(data[:whole], padding) if padding.size else text[:whole], lines[:-1]
            )


def _ends_line(data: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """A carriage return at the very end may yet be followed by a line feed."""
    found: NDArray[np.bool_] = data == _LF
    found[:-1] |= (data[:-1] == _CR) & ~found[1:]
    return found


def _runs(places: Places) -> Places:
    """The starts and the stops of the runs of consecutive places."""
    starts = places[np.diff(places, prepend=-2) != 1]
    return np.stack((starts, places[np.diff(places, append=-2) != 1] + 1))


def _ends_cell(characters: NDArray[np.uint8], mark: int) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = (characters == mark) | (characters == _LF) | (characters == _CR)
    return found


def _padding(data: NDArray[np.uint8], mark: int) -> Places:
    """The runs of spaces that open a cell, unless they lie within quotes."""
    runs = _runs(np.flatnonzero(data == _SPACE))
    if mark == _SPACE:
        runs[0] += ~_ends_cell(data[runs[0] - 1], mark)
    before, after = data[runs[0] - 1], data.take(runs[1], mode="clip")
    parts_two_line_ends = (before == _CR) & (after == _LF)
    return runs[:, _ends_cell(before, mark) & (runs[0] < runs[1]) & ~parts_two_line_ends]


def _quotes(data: NDArray[np.uint8], mark: int, after_padding: Places) -> _Quotes:
    """An even run of quotes changes nothing. An odd one closes a quoted cell. Outside one, it opens
    one where a cell starts, and is plain text elsewhere, as in `5" disk`.
    """
    starts, stops = _runs(np.flatnonzero(data == _QUOTE))
    is_odd = (stops - starts) % 2 == 1
    starts_cell = _ends_cell(data[starts - 1], mark) | np.isin(starts, after_padding)
    turns = np.cumsum(is_odd & starts_cell)
    turns -= np.maximum.accumulate(np.where(is_odd & ~starts_cell, turns, 0))
    is_open = np.concatenate(([False], turns % 2 == 1))
    closed = stops[np.where(is_open[:-1], is_odd, starts_cell & ~is_odd) & (stops < len(data))]
    return _Quotes(np.concatenate(([-1], starts)), is_open, closed[~_ends_cell(data[closed], mark)])


def _without(data: NDArray[np.uint8], runs: Places) -> bytes:
    steps = np.zeros(len(data), np.int8)
    steps[runs[0]], steps[runs[1]] = 1, -1
    return bytes(data[np.cumsum(steps, dtype=np.int8) == 0])


def _check_open_cell(
    text: bytes, since: int | None, is_last: bool, line: int, hints: Hints
) -> None:
    if since is None:
        return
    most = limits.CELL_CHARACTERS
    if len(text) - since > most and len(text[since + 1 :].replace(b'""', b'"').decode()) > most:
        raise _refusal(_TOO_LONG.format(most), line, hints)
    if is_last:
        raise _refusal("a quote is never closed, so the file may be cut short", line, hints)


def _refusal(problem: str, line: int, hints: Hints) -> InputError:
    return hints.refusal(
        f"{problem}. Export the file again, or put quotes around the whole cell and double "
        'each quote inside it ("").',
        line,
    )
