"""Polars, pandas and Arrow tables. Typed values become the text that a CSV file would hold."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import duckdb
import pyarrow as pa

from fourcounts.base.database import Connection
from fourcounts.ingest.readers import cells, raw
from fourcounts.ingest.readers.raw import Hints, Loaded

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Column = tuple[str, Any]  # a header, and an Arrow array or chunked array


def read(con: Connection, frame: Any, hints: Hints) -> Loaded:
    try:
        columns = _columns(frame, hints)
        if not columns:
            raise hints.refusal(
                "the table has no columns. It needs one for ids and one for labels."
            )
        headers = [header for header, _ in columns]
        raw.check_headers(headers, hints)
        arrays = [_castable(array) for _, array in columns]
        table = pa.table([pa.arange(1, len(arrays[0]) + 1), *arrays], names=["line", *headers])
        cells.check_lengths(table, hints, "row")
        return Loaded(raw.create_from_arrow(con, headers, table), "row")
    except (
        pa.ArrowException,
        duckdb.ConversionException,
        duckdb.InvalidInputException,
        duckdb.NotImplementedException,
        OverflowError,
        RecursionError,
        UnicodeError,
    ) as error:
        raise hints.refusal(
            f"a column cannot be read as text ({error}). Remove it, or convert it to text."
        ) from error


def _columns(frame: Any, hints: Hints) -> list[Column]:
    if _is(frame, "polars", "DataFrame"):
        return [(series.name, _from_polars(series)) for series in frame]
    if _is(frame, "pandas", "DataFrame"):
        levels = [
            (name, frame.index.get_level_values(level).to_series())
            for level, name in enumerate(frame.index.names)
            if name is not None and name not in frame.columns
        ]
        return [(str(name), _from_pandas(series)) for name, series in [*levels, *frame.items()]]
    if isinstance(frame, pa.Table | pa.RecordBatch):
        return [*_range_index(frame), *zip(frame.column_names, frame.columns, strict=True)]
    raise hints.refusal(
        f"a value of type {type(frame).__name__} cannot be read. "
        "Pass a path, a Polars or pandas DataFrame, or an Arrow table."
    )


def _is(value: object, library: str, kind: str) -> bool:
    """`isinstance`, without importing a library that the caller has not."""
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], kind))


def _from_polars(series: "pl.Series") -> Any:
    import polars as pl

    if series.dtype == pl.Object:
        return _from_python(series)
    # Arrow has no 128-bit integers.
    return (series.cast(pl.String) if series.dtype.is_integer() else series).to_arrow()


def _from_pandas(series: "pd.Series") -> Any:
    # Arrow would give an object column one type, and so turn the 1 beside a 2.5 into 1.0.
    if series.dtype != object:
        try:
            array = pa.array(series, from_pandas=True)
            # Intervals and periods have Arrow types that do not print as pandas prints them.
            if "extension<" not in str(array.type):
                return array
        except (pa.ArrowException, TypeError, UnicodeError):
            pass  # such as categories of mixed types
    pairs = zip(series, series.isna(), strict=True)
    return _from_python(None if absent else value for value, absent in pairs)


def _from_python(values: Iterable[object]) -> pa.Array:
    return cells.text_array([cells.as_text(value) for value in values])


def _range_index(table: pa.Table) -> list[Column]:
    """pandas saves a named index of evenly spaced integers as metadata, not as a column."""
    try:
        columns = [
            (str(index["name"]), pa.arange(index["start"], index["stop"], index["step"]))
            for index in (table.schema.pandas_metadata or {}).get("index_columns", [])
            if isinstance(index, dict) and index["name"] not in (None, *table.column_names)
        ]
    except (ValueError, KeyError, TypeError):
        return []
    # The metadata outlives a filter, after which it no longer describes the rows.
    return [(name, values) for name, values in columns if len(values) == table.num_rows]


def _castable(array: Any) -> Any:
    """The column in a type that DuckDB casts to the right text."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        if pa.types.is_string_view(kind.value_type):  # which Arrow cannot decode
            return array
        return _castable(array.cast(kind.value_type))
    if pa.types.is_float16(kind):
        return _from_python(None if x != x else x for x in array.to_numpy(zero_copy_only=False))
    # DuckDB would give a zoned time in the machine's zone, and escape a binary column's UTF-8.
    if (
        (pa.types.is_timestamp(kind) and kind.tz)
        or pa.types.is_decimal256(kind)
        or pa.types.is_null(kind)
    ):
        return array.cast(pa.large_string())
    if kind in (pa.binary(), pa.large_binary(), pa.binary_view()):
        return _from_python(array.to_pylist())
    return array
