"""Gives an expectation its text cells as what it compares them with: numbers, dates or flags."""

import datetime
import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal

from fourcounts.expectations.custom import Rule

if TYPE_CHECKING:
    import pandas as pd

Reading = Literal[
    "text", "number", "number if any", "number or text", "date", "time", "true or false"
]

_ARITHMETIC = re.compile(r"_(mean|median|stdev|sum|quantile|z_scores)_")
_ORDER = re.compile(r"_(increasing|decreasing|greater_than_b)$")
_BOUNDS = re.compile(r"expect_column_(values|min|max)_to_be_between")
_NUMERIC_TYPES = re.compile(r"u?int|float|double|decimal|number", re.IGNORECASE)
_BOOLEAN_TYPES = re.compile(r"bool", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?")


def readings(rule: Rule, expectation: Any) -> dict[str, Reading]:
    """How each of the rule's columns is read, unless as text."""
    found = {column: _like(value) for column, value in rule.conditions}
    found = {column: reading for column, reading in found.items() if reading != "text"}
    if (reading := _of_subjects(rule, expectation)) != "text":
        found |= dict.fromkeys(rule.subjects, reading)
    return found


def convert(cells: "pd.Series", reading: Reading) -> "pd.Series":
    """A cell that is no such thing becomes null."""
    import pandas as pd

    if reading == "true or false":
        words = dict.fromkeys(("true", "yes", "y", "t", "x", "1"), True)
        words |= dict.fromkeys(("false", "no", "n", "f", "0"), False)
        # With NumPy's types, as pandas reads a CSV: GX knows Arrow's by another name.
        return cells.astype("string").str.lower().astype(object).map(words)
    if reading == "number or text":  # exact, since long ids differ in their last digits
        return cells.map(lambda c: Decimal(str(c)) if _NUMBER.fullmatch(str(c)) else c).astype(
            object
        )
    if reading in ("date", "time"):
        times = pd.to_datetime(cells, errors="coerce", format="ISO8601", utc=True)
        return times.dt.date if reading == "date" else times.dt.tz_localize(None)
    numbers = pd.to_numeric(cells, errors="coerce")
    return cells if reading == "number if any" and numbers.isna().all() else numbers


def _of_subjects(rule: Rule, expectation: Any) -> Reading:
    kwargs = rule.kwargs
    if _ARITHMETIC.search(rule.type):
        return "number"
    if _ORDER.search(rule.type):
        return "number if any"
    if rule.type.endswith("_values_to_be_equal"):
        return "number or text"
    if _BOUNDS.fullmatch(rule.type):  # GX has parsed the bounds that are dates
        return _like([expectation.min_value, expectation.max_value])
    if partition := kwargs.get("partition_object"):
        return _like(partition.get("bins") or partition.get("values"))
    types = kwargs.get("type_list") or [kwargs.get("type_") or ""]
    if all(map(_NUMERIC_TYPES.match, types)):
        return "number"
    if all(map(_BOOLEAN_TYPES.match, types)):
        return "true or false"
    pairs = [value for pair in kwargs.get("value_pairs_set") or [] for value in pair]
    return _like(kwargs.get("value_set") or pairs)


def _like(values: Any) -> Reading:
    if isinstance(values, dict):  # another column
        return "number if any"
    given = [v for v in (values if isinstance(values, list) else [values]) if v is not None]
    kinds: dict[Reading, tuple[type, ...]] = {
        "true or false": (bool,),
        "number": (int, float),
        "time": (datetime.datetime,),
        "date": (datetime.date,),
    }
    fits = (r for r, kind in kinds.items() if given and all(isinstance(v, kind) for v in given))
    return next(fits, "text")
