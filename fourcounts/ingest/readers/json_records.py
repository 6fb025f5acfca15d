"""JSON objects as rows. A key that an object lacks is an empty cell."""

import json
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from fourcounts.base.database import Connection
from fourcounts.ingest.readers import cells, limits, raw
from fourcounts.ingest.readers.raw import CountedIn, Hints, Loaded

Record = tuple[int, dict[str, Any]]


class _RepeatedKeyError(Exception):
    pass


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise _RepeatedKeyError(key)
            seen.add(key)
    return fields


DECODER = json.JSONDecoder(
    parse_int=cells.Number, parse_float=cells.Number, object_pairs_hook=_without_repeats
)
# What decoding raises for valid JSON that cannot be taken.
FAULTS = (_RepeatedKeyError, RecursionError)


def explain(fault: Exception) -> str:
    if isinstance(fault, _RepeatedKeyError):
        return f"the key `{fault}` appears twice in one object. Keep one."
    return f"a value is nested too deeply: the limit is {limits.JSON_DEPTH} levels. Flatten it."


def invalid(error: json.JSONDecodeError) -> str:
    return f"this is not valid JSON ({error.msg.removesuffix(' at')} at character {error.colno})."


def create(
    con: Connection, records: Iterable[Record], hints: Hints, counted_in: CountedIn
) -> Loaded:
    """Writes `raw` from numbered objects."""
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
            raise hints.refusal(explain(error), line, counted_in) from error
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
