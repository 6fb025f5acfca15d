"""JSON Lines: an object on each line. A key that a line lacks is an empty cell."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from fourcounts.database import Connection
from fourcounts.readers import cells, encoding, raw
from fourcounts.readers.raw import Hints, Loaded

_ADVICE = "Each line must hold one whole JSON object."


class _RepeatedKeyError(Exception):
    pass


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    headers: dict[str, None] = {}
    chunks, lines, objects = [], [], []
    with path.open(encoding=encoding.settle(path, hints)) as file:
        for line, fields in _objects(file, hints):
            if not fields.keys() <= headers.keys():
                headers.update(dict.fromkeys(fields))
            lines.append(line)
            objects.append(fields)
            if len(objects) * len(headers) >= raw.CHUNK_CELLS:
                chunks.append(_to_arrow(lines, objects, list(headers)))
                lines, objects = [], []
    if not headers:
        raise hints.refusal(f"the file is empty. {_ADVICE}")
    raw.check_headers(list(headers), hints)
    chunks.append(_to_arrow(lines, objects, list(headers)))
    table = pa.concat_tables(chunks, promote_options="default")
    return Loaded(raw.create_from_arrow(con, list(headers), table), "line")


def _objects(lines: Iterator[str], hints: Hints) -> Iterator[tuple[int, dict[str, str | None]]]:
    decoder = json.JSONDecoder(
        parse_int=cells.Number, parse_float=cells.Number, object_pairs_hook=_without_repeats
    )
    for line, text in enumerate(lines, 1):
        if not (text := text.strip(raw.SPACES)):
            continue
        if text.startswith("["):
            raise hints.refusal(f"this starts a JSON array. {_ADVICE}", line)
        try:
            fields = decoder.decode(text)
            if not isinstance(fields, dict):
                raise hints.refusal(f"this is JSON, but not an object. {_ADVICE}", line)
            for key, value in fields.items():
                if not isinstance(value, str):
                    fields[key] = cells.as_text(value)
        except json.JSONDecodeError as error:
            raise hints.refusal(
                f"this is not valid JSON ({error.msg.removesuffix(' at')} at character "
                f"{error.colno}). {_ADVICE} Mend the line or, if the file was cut short, "
                "export it again.",
                line,
            ) from error
        except _RepeatedKeyError as error:
            raise hints.refusal(f"the key `{error}` appears twice. Keep one.", line) from error
        except RecursionError as error:
            raise hints.refusal("a value is nested too deeply. Flatten it.", line) from error
        yield line, fields


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise _RepeatedKeyError(key)
            seen.add(key)
    return fields


def _to_arrow(
    lines: list[int], objects: list[dict[str, str | None]], headers: list[str]
) -> pa.Table:
    columns = {
        f"c{position}": cells.text_array([fields.get(header) for fields in objects])
        for position, header in enumerate(headers)
    }
    return pa.table({"line": pa.array(lines, pa.int64()), **columns})
