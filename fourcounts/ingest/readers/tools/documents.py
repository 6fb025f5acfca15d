"""The records of a JSON file: its lines, its array's items, or itself."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from fourcounts.ingest.readers import cells, encoding, json_file
from fourcounts.ingest.readers.raw import CountedIn, Hints
from fourcounts.ingest.readers.tools.records import Record

DECODER = json.JSONDecoder(parse_int=cells.Number, parse_float=cells.Number)


@contextmanager
def opened(path: Path, hints: Hints) -> Iterator[tuple[CountedIn, Iterator[Record]]]:
    with path.open(encoding=encoding.settle(path, hints)) as file:
        if json_file.has_lines(file):
            lines = json_file.lines(file, hints, DECODER)
            yield "line", (Record(line, f"line {line}", value) for line, value in lines)
        elif json_file.opening(file).startswith("[{"):  # if it is damaged, no reader can do better
            yield "row", iter(list(_whole(file, hints)))
        else:
            yield "row", _whole(file, hints)


def _whole(file: IO[str], hints: Hints) -> Iterator[Record]:
    document = json_file.decode(file.read(), hints, DECODER)
    if isinstance(document, list):
        yield from (Record(row, f"row {row}", value) for row, value in enumerate(document, 1))
    else:
        yield Record(1, "the top level", document)
