"""JSON Lines: an object on each line."""

import json
from collections.abc import Iterator
from pathlib import Path

from fourcounts.base.database import Connection
from fourcounts.ingest.readers import encoding, json_records
from fourcounts.ingest.readers.json_records import Record
from fourcounts.ingest.readers.raw import SPACES, Hints, Loaded

_ADVICE = "Each line must hold one whole JSON object."


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    codec = encoding.settle(path, hints)
    if opening(path, codec).startswith("[{"):
        from fourcounts.ingest.readers import json_document

        return json_document.read(con, path, hints)
    with path.open(encoding=codec) as file:
        return json_records.create(con, _objects(file, hints), hints, "line")


def opening(path: Path, codec: str) -> str:
    """The start of a file, without white space."""
    with path.open(encoding=codec) as file:
        return "".join(file.read(1024).split())


def _objects(lines: Iterator[str], hints: Hints) -> Iterator[Record]:
    for line, text in enumerate(lines, 1):
        if not (text := text.strip(SPACES)):
            continue
        if text.startswith("["):
            raise hints.refusal(f"this starts a JSON array. {_ADVICE}", line)
        try:
            fields = json_records.DECODER.decode(text)
        except json.JSONDecodeError as error:
            raise hints.refusal(
                f"{json_records.invalid(error)} {_ADVICE} Mend the line or, if the file was cut "
                "short, export it again.",
                line,
            ) from error
        except json_records.FAULTS as error:
            raise hints.refusal(json_records.explain(error), line) from error
        if not isinstance(fields, dict):
            raise hints.refusal(f"this is JSON, but not an object. {_ADVICE}", line)
        yield line, fields
