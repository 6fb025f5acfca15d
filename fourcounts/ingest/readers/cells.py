"""Python values as the text that a CSV file would hold."""

import json
import math
from collections.abc import Mapping, Sequence
from numbers import Real

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fourcounts.ingest.readers import limits
from fourcounts.ingest.readers.raw import CountedIn, Hints


class Number(str):
    """A JSON number, as it was spelt."""

    __slots__ = ()


def as_text(value: object) -> str | None:
    match value:
        case None:
            return None
        case bool():
            return "true" if value else "false"
        case float() if math.isnan(value):
            return None
        case bytes():
            return value.decode(errors="backslashreplace")
        case _:
            return _as_json(value) if _is_nested(value) else str(value)


def few_texts(texts: Sequence[str | None]) -> pa.Array:
    """Built by hand, as `pa.array` imports pandas, which takes longer than reading a small file."""
    encoded = [(text or "").encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    is_valid = np.packbits(np.array([text is not None for text in texts], bool), bitorder="little")
    buffers = map(pa.py_buffer, (is_valid, ends, b"".join(encoded)))
    return pa.Array.from_buffers(pa.large_string(), len(texts), list(buffers))


def text_array(texts: Sequence[str | None]) -> pa.Array:
    """Half of a surrogate pair, as a reply cut off in an emoji leaves, is kept as its escape."""
    try:
        return pa.array(texts, pa.large_string())
    except UnicodeEncodeError:
        encoded = [text and text.encode(errors="backslashreplace") for text in texts]
        return pa.array(encoded, pa.large_string())


def check_lengths(table: pa.Table, hints: Hints, counted_in: CountedIn) -> None:
    """Refuses too long a text. The table's first column holds the line numbers."""
    for column in table.columns:
        is_text = column.type in (pa.string(), pa.large_string(), pa.string_view())
        if is_text and column.get_total_buffer_size() > limits.CELL_CHARACTERS:
            lengths = pc.utf8_length(column.cast(pa.large_string()))
            position = pc.index(pc.greater(lengths, limits.CELL_CHARACTERS), True).as_py()
            if position >= 0:
                raise hints.refusal(
                    f"a cell has over {limits.CELL_CHARACTERS:,} characters, which is the limit. "
                    "Shorten it, or remove its column.",
                    table.column(0)[position].as_py(),
                    counted_in,
                )


def _is_nested(value: object) -> bool:
    return isinstance(value, Mapping | list | tuple) or getattr(value, "ndim", 0) > 0


def _as_json(value: object, depth: int = 1) -> str:
    """`json.dumps` cannot write a number as it was spelt."""
    if depth > limits.JSON_DEPTH and _is_nested(value):
        raise RecursionError(f"a value has over {limits.JSON_DEPTH} levels")
    if isinstance(value, Mapping):
        members = (f"{_as_json(str(k))}:{_as_json(item, depth + 1)}" for k, item in value.items())
        return "{" + ",".join(members) + "}"
    if _is_nested(value):
        items = (_as_json(item, depth + 1) for item in value)  # type: ignore[attr-defined]
        return "[" + ",".join(items) + "]"
    if value is None or isinstance(value, bool | float):
        return json.dumps(value)
    if isinstance(value, Number | Real):
        return str(value)
    return json.dumps(as_text(value), ensure_ascii=False)
