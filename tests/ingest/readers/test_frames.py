import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.ingest.readers.support import read, refusal, write

NAN = float("nan")


def values_of(source):
    return [row[2] for row in read(source)[1]]


@pytest.mark.parametrize(
    ("array", "texts"),
    [
        (pa.array([" 007\xa0", "", None, "NaN"]), ["007", None, None, "NaN"]),
        (pa.array([0.1, NAN, None], pa.float32()), ["0.1", None, None]),
        (pa.array(np.array([0.1, NAN], np.float16)), ["0.1", None]),
        (pa.array([0.1 + 0.2, 1e-7, float("inf")]), ["0.30000000000000004", "1e-07", "inf"]),
        (pa.array([2**63 - 1, None]), ["9223372036854775807", None]),
        (pa.array([True, False]), ["true", "false"]),
        (pa.array([Decimal("1.10")]), ["1.10"]),
        (pa.array([Decimal("1.10")], pa.decimal256(50, 2)), ["1.10"]),
        (pa.array([datetime.date(2024, 2, 1)]), ["2024-02-01"]),
        (pa.array([0], pa.timestamp("ms", "+01:00")), ["1970-01-01 01:00:00.000+0100"]),
        (pa.array(["café".encode()]), ["café"]),
        (pa.array(["b", None, "b"]).dictionary_encode(), ["b", None, "b"]),
        (pa.array([0.5, NAN]).dictionary_encode(), ["0.5", None]),
        (pa.array([{"a": ["x"]}, None]), ['{"a":["x"]}', None]),
        (pa.nulls(1), [None]),
    ],
)
def test_arrow_and_parquet_values_become_text(tmp_path, array, texts):
    table = pa.table({"id": range(len(array)), "v": array})
    pq.write_table(table, tmp_path / "m.parquet")
    assert values_of(table) == values_of(tmp_path / "m.parquet") == texts


@pytest.mark.parametrize(
    ("series", "texts"),
    [
        (pl.Series([0.1, NAN], dtype=pl.Float32), ["0.1", None]),
        (pl.Series(["b", None], dtype=pl.Categorical), ["b", None]),
        (pl.Series(["b", "a"], dtype=pl.Enum(["a", "b"])), ["b", "a"]),
        (pl.Series([1, "a", None], dtype=pl.Object), ["1", "a", None]),
        (pl.Series([2**100], dtype=pl.Int128), [str(2**100)]),
        (pl.Series([["a", "b"]]), ['["a","b"]']),
    ],
)
def test_polars_values_become_text(series, texts):
    assert values_of(pl.DataFrame({"id": range(len(series)), "v": series})) == texts


@pytest.mark.parametrize(
    ("series", "texts"),
    [
        (pd.Series([1, 2.5, NAN, pd.NA, pd.NaT], dtype=object), ["1", "2.5", None, None, None]),
        (pd.Series(["NA", True, np.float32(0.1), None]), ["NA", "true", "0.1", None]),
        (pd.Series([{"a": 1}, np.array([1, 2])]), ['{"a":1}', "[1,2]"]),
        (pd.Series(["b", None], dtype="category"), ["b", None]),
        (pd.Series(["b", 1], dtype="category"), ["b", "1"]),
        (pd.Series(pd.cut([1], [0, 5])), ["(0, 5]"]),
        (pd.Series([1, None], dtype="Int64"), ["1", None]),
        (pd.Series([pd.Period("2024-02")]), ["2024-02"]),
    ],
)
def test_pandas_values_become_text(series, texts):
    assert values_of(pd.DataFrame({"id": range(len(series)), "v": series})) == texts


@pytest.mark.parametrize("index", [pd.Index(["5", "6"]), pd.RangeIndex(5, 7)])
def test_a_named_pandas_index_is_a_column(tmp_path, index):
    frame = pd.DataFrame({"label": ["x", "y"]}, index=index.rename("Item ID"))
    frame.to_parquet(tmp_path / "m.parquet")
    for source in (frame, tmp_path / "m.parquet"):
        columns, rows = read(source)
        assert [dict(zip(columns, row[1:], strict=True)) for row in rows] == [
            {"item_id": "5", "label": "x"},
            {"item_id": "6", "label": "y"},
        ]


def test_an_index_that_is_unnamed_or_also_a_column_is_left_out():
    frame = pd.DataFrame({"id": ["a"], 0: ["x"]}, index=[9])
    assert read(frame) == read(frame.set_index("id", drop=False)) == (["id", "0"], [(1, "a", "x")])


def test_empty_rows_are_dropped_but_counted():
    assert read(pl.DataFrame({"id": ["a", " ", "b"]}))[1] == [(1, "a"), (3, "b")]
    assert read(pl.DataFrame(schema={"id": pl.String})) == (["id"], [])


def test_repeated_or_absent_columns_are_refused():
    assert "same name" in refusal(pd.DataFrame([[1, 2]], columns=["a", "a"]))
    assert "no columns" in refusal(pl.DataFrame())


def test_damaged_parquet_is_refused(tmp_path):
    pq.write_table(pa.table({"id": range(100)}), tmp_path / "whole.parquet")
    whole = (tmp_path / "whole.parquet").read_bytes()
    for content in (b"", b"id\n1\n", whole[:-20], whole[:4] + bytes(50) + whole[54:]):
        assert "damaged or cut short" in refusal(write(tmp_path, content, "m.parquet"))
