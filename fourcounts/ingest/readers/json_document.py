"""A JSON array of objects, alone or as the only such array in an object."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fourcounts.base.database import Connection
from fourcounts.base.text import listing
from fourcounts.ingest.readers import encoding, json_lines, json_records
from fourcounts.ingest.readers.json_records import Record
from fourcounts.ingest.readers.raw import SPACES, Hints, Loaded

_ADVICE = 'Write an array with an object for each item, as pandas does with orient="records".'


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    text = path.read_text(encoding.settle(path, hints)).rstrip(SPACES)
    if not text:
        raise hints.refusal(f"the file is empty. {_ADVICE}")
    try:
        start = len(text) - len(text.lstrip(SPACES))
        document, end = json_records.DECODER.raw_decode(text, start)
        if end < len(text):
            # pandas and Hugging Face datasets give JSON Lines this suffix too.
            if isinstance(document, dict) and "\n" not in text[start:end]:
                return json_lines.read(con, path, hints)
            rest = text[end:].lstrip(SPACES)
            raise json.JSONDecodeError("More follows its end", text, len(text) - len(rest))
    except json.JSONDecodeError as error:
        raise hints.refusal(
            f"{json_records.invalid(error)} Mend it or, if the file was cut short, "
            "export it again.",
            error.lineno,
        ) from error
    except json_records.FAULTS as error:
        raise hints.refusal(json_records.explain(error)) from error
    return json_records.create(con, _numbered(_array(document, hints), hints), hints, "row")


def _array(document: object, hints: Hints) -> list[Any]:
    if isinstance(document, list):
        return document
    members = document.items() if isinstance(document, dict) else ()
    arrays = {
        key: value
        for key, value in members
        if isinstance(value, list) and any(isinstance(item, dict) for item in value)
    }
    if not arrays:
        raise hints.refusal(f"this JSON holds no array of objects. {_ADVICE}")
    if len(arrays) > 1:
        raise hints.refusal(
            f"this JSON holds {len(arrays):,} arrays of objects ({listing(arrays)}). "
            "Save the one with the items as a file of its own."
        )
    return next(iter(arrays.values()))


def _numbered(array: list[Any], hints: Hints) -> Iterator[Record]:
    for row, item in enumerate(array, 1):
        if not isinstance(item, dict):
            raise hints.refusal(f"this is not an object. {_ADVICE}", row, "row")
        yield row, item
