"""Python values as the text that a CSV file would hold."""

import json
import math
from collections.abc import Mapping, Sequence
from numbers import Real

import pyarrow as pa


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


def text_array(texts: Sequence[str | None]) -> pa.Array:
    """Half of a surrogate pair, as a reply cut off in an emoji leaves, is kept as its escape."""
    try:
        return pa.array(texts, pa.large_string())
    except UnicodeEncodeError:
        encoded = [text and text.encode(errors="backslashreplace") for text in texts]
        return pa.array(encoded, pa.large_string())


def _is_nested(value: object) -> bool:
    return isinstance(value, Mapping | list | tuple) or getattr(value, "ndim", 0) > 0


def _as_json(value: object) -> str:
    """`json.dumps` cannot write a number as it was spelt."""
    if isinstance(value, Mapping):
        members = (f"{_as_json(str(key))}:{_as_json(item)}" for key, item in value.items())
        return "{" + ",".join(members) + "}"
    if _is_nested(value):
        return "[" + ",".join(map(_as_json, value)) + "]"  # type: ignore[call-overload]
    if value is None or isinstance(value, bool | float):
        return json.dumps(value)
    if isinstance(value, Number | Real):
        return str(value)
    return json.dumps(as_text(value), ensure_ascii=False)
