"""The records of a JSON file, parsed one at a time: its lines, its array's items, or itself."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import cells, encoding
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools.records import Record

DECODER = json.JSONDecoder(parse_int=cells.Number, parse_float=cells.Number)

_SPACE = re.compile(r"\s*")
_NOT_JSON = "this is not valid JSON, so the file is cut short or damaged. Export it again."
_TOO_DEEP = "a value is nested too deeply. Export the file again."


class DamagedError(InputError):
    """The text is not JSON. In a file that is no tool's, that is for another reader to say."""


@contextmanager
def opened(path: Path, hints: Hints) -> Iterator[tuple[Literal["line", "row"], Iterator[Record]]]:
    with path.open(encoding=encoding.settle(path, hints)) as file:
        first = next((text.strip() for text in file if text.strip()), "")
        has_more = any(text.strip() for text in file)
        file.seek(0)
        if has_more and first.startswith("{") and first.endswith("}"):
            yield "line", _lines(file, hints)
        else:
            yield "row", _whole(file.read(), hints)


def _lines(file: Iterable[str], hints: Hints) -> Iterator[Record]:
    for line, text in enumerate(file, 1):
        if text.strip():
            try:
                yield Record(line, f"line {line}", DECODER.decode(text))
            except json.JSONDecodeError as error:
                raise _damaged(line, hints) from error
            except RecursionError as error:
                raise _damaged(line, hints, _TOO_DEEP) from error


def _whole(text: str, hints: Hints) -> Iterator[Record]:
    try:
        at = _skip(text, 0)
        if not text.startswith("[", at):
            yield Record(1, "the top level", DECODER.decode(text))
            return
        row = 0
        while row == 0 or text.startswith(",", at):
            value, end = DECODER.raw_decode(text, _skip(text, at + 1))
            row, at = row + 1, _skip(text, end)
            yield Record(row, f"row {row}", value)
        if text[at:].rstrip() != "]":
            raise _damaged(text.count("\n", 0, at) + 1, hints)
    except json.JSONDecodeError as error:
        raise _damaged(error.lineno, hints) from error
    except RecursionError as error:
        raise _damaged(None, hints, _TOO_DEEP) from error


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _damaged(line: int | None, hints: Hints, problem: str = _NOT_JSON) -> DamagedError:
    return DamagedError(str(hints.refusal(problem, line)))
