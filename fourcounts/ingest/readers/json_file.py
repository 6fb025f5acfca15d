"""JSON: an object on each line, or an array of objects, alone or as an object's only one."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from fourcounts.base.database import Connection
from fourcounts.base.text import listing
from fourcounts.ingest.readers import cells, encoding, limits, raw
from fourcounts.ingest.readers.raw import SPACES, CountedIn, Hints, Loaded

Record = tuple[int, dict[str, Any]]

_LINES_ADVICE = "Each line must hold one whole JSON object."
_ADVICE = 'Write an array with an object for each item, as pandas does with orient="records".'
_TOO_DEEP = f"a value is nested too deeply: the limit is {limits.JSON_DEPTH} levels. Flatten it."


class _RepeatedKeyError(Exception):
    pass


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise _RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return fields


_DECODER = json.JSONDecoder(
    parse_int=cells.Number, parse_float=cells.Number, object_pairs_hook=_without_repeats
)


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    with path.open(encoding=encoding.settle(path, hints)) as file:
        is_named_lines = path.suffix.lower() in (".jsonl", ".ndjson")
        if not opening(file).startswith("[{") if is_named_lines else has_lines(file):
            return _create(con, lines(file, hints, _DECODER), hints, "line")
        document = decode(file.read(), hints, _DECODER)
    return _create(con, _items(document, hints), hints, "row")


def opening(file: IO[str]) -> str:
    """The start of a file, without white space."""
    start = "".join(file.read(1024).split())
    file.seek(0)
    return start


def has_lines(file: IO[str]) -> bool:
    """pandas and Hugging Face datasets give JSON Lines the suffix .json too."""
    filled = filter(None, (text.strip(SPACES) for text in file))
    first, has_more = next(filled, ""), any(filled)
    file.seek(0)
    is_closed = first.startswith("{") and first.endswith("}")
    try:
        return has_more and is_closed and isinstance(json.loads(first, parse_int=str), dict)
    except (ValueError, RecursionError):
        return False


def decode(text: str, hints: Hints, decoder: json.JSONDecoder, line: int | None = None) -> object:
    """One line of a file, or all of it."""
    try:
        return decoder.decode(text.strip(SPACES) or "[]")
    except json.JSONDecodeError as error:
        skipped = text.count("\n", 0, len(text) - len(text.lstrip(SPACES)))
        raise hints.refusal(
            f"this is not valid JSON ({error.msg.removesuffix(' at')} at character {error.colno}). "
            f"{f'{_LINES_ADVICE} ' if line else ''}Mend it or, if the file was cut short, "
            "export it again.",
            line or skipped + error.lineno,
        ) from error
    except _RepeatedKeyError as key:
        raise hints.refusal(
            f"the key `{key}` appears twice in one object. Keep one.", line
        ) from key
    except RecursionError as error:
        raise hints.refusal(_TOO_DEEP, line) from error


def lines(file: IO[str], hints: Hints, decoder: json.JSONDecoder) -> Iterator[Record]:
    for line, text in enumerate(file, 1):
        if not (text := text.strip(SPACES)):
            continue
        if text.startswith("["):
            raise hints.refusal(f"this starts a JSON array. {_LINES_ADVICE}", line)
        if not isinstance(fields := decode(text, hints, decoder, line), dict):
            raise hints.refusal(f"this is JSON, but not an object. {_LINES_ADVICE}", line)
        yield line, fields


def _items(document: object, hints: Hints) -> Iterator[Record]:
    if not isinstance(document, list):
        arrays = {
            key: value
            for key, value in (document.items() if isinstance(document, dict) else ())
            if isinstance(value, list) and any(isinstance(item, dict) for item in value)
        }
        if not arrays:
            raise hints.refusal(f"this JSON holds no array of objects. {_ADVICE}")
        if len(arrays) > 1:
            raise hints.refusal(
                f"this JSON holds {len(arrays):,} arrays of objects ({listing(arrays)}). "
                "Save the one with the items as a file of its own."
            )
        (document,) = arrays.values()
    for row, item in enumerate(document, 1):
        if not isinstance(item, dict):
            raise hints.refusal(f"this is not an object. {_ADVICE}", row, "row")
        yield row, item


def _create(
    con: Connection, records: Iterable[Record], hints: Hints, counted_in: CountedIn
) -> Loaded:
    """A key that an object lacks is an empty cell."""
    names: dict[str, str] = {}  # the Arrow column for each key
    chunks, chunk = [], []
    for line, fields in records:
        if not fields.keys() <= names.keys():
            for key in fields:
                names.setdefault(key, f"c{len(names)}")
            raw.check_width(len(names), hints)
        try:
            for key, value in fields.items():
                if not isinstance(value, str):
                    fields[key] = cells.as_text(value)
        except RecursionError as error:
            raise hints.refusal(_TOO_DEEP, line, counted_in) from error
        chunk.append((line, fields))
        if len(chunk) * len(names) >= raw.CHUNK_CELLS:
            chunks.append(_to_arrow(chunk, names))
            chunk = []
    if not names:
        raise hints.refusal("the file is empty. It needs a JSON object for each item.")
    raw.check_headers(list(names), hints)
    table = pa.concat_tables([*chunks, _to_arrow(chunk, names)], promote_options="default")
    table = table.select(["line", *names.values()])
    cells.check_lengths(table, hints, counted_in)
    return Loaded(raw.create_from_arrow(con, list(names), table), counted_in)


def _to_arrow(chunk: list[Record], names: dict[str, str]) -> pa.Table:
    columns = {
        names[key]: cells.text_array([fields.get(key) for _, fields in chunk])
        for key in set().union(*(fields for _, fields in chunk))
    }
    return pa.table({"line": pa.array([line for line, _ in chunk], pa.int64()), **columns})
