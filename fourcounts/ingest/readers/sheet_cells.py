"""The cells of a workbook, as text."""

import functools
import math
import re
from collections.abc import Iterable
from decimal import Decimal

from fourcounts.ingest.readers.raw import SPACES

Cells = dict[int, str]  # by column number, without the empty ones

_CONTROL_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_FORMAT_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_FIXED_PLACES = re.compile(r"0\.(0+)")


def filled(row: Iterable[tuple[int, object, str]]) -> Cells:
    """From each cell's column, value and number format."""
    texts = ((column, _text(value, shown_as)) for column, value, shown_as in row)
    return {column: text for column, text in texts if text.strip(SPACES)}


def _text(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case str():
            return _CONTROL_ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
        case bool():
            return "true" if value else "false"
        case int() | float():
            return _number(value, number_format)
        case _:
            return str(value).removesuffix(" 00:00:00")


def _number(value: float, number_format: str) -> str:
    """A number as its format shows it, except that the format rounds nothing away."""
    kind = _kind(number_format)
    if not math.isfinite(value):
        return str(value)
    # Excel shows 15 digits, so that 0.1 + 0.2 is 0.3.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if kind == "percentage":
        return f"{number.scaleb(2):f}%"
    text = f"{number:f}"
    whole, _, fraction = text.partition(".")
    if not fraction:
        return text.zfill(len(number_format) + (value < 0)) if kind == "padded" else text
    places = _FIXED_PLACES.fullmatch(number_format)
    return f"{whole}.{fraction.ljust(len(places[1]), '0')}" if places else text


@functools.lru_cache
def _kind(number_format: str) -> str:
    if "%" in _FORMAT_LITERALS.sub("", number_format):
        return "percentage"
    return "plain" if number_format.strip("0") else "padded"
