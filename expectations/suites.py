"""Runs the built-in suites, which are the JSON files of this folder, on small tables.

Great Expectations reads neither DuckDB nor Polars, and whole files through pandas are slow. So a
suite is given a table that stands for the file, such as its distinct labels.

Importing it takes seconds, so each verdict is kept in the user's cache, under a hash of all that
it depends on. It is imported only for a table that it has not judged.
"""

import functools
import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fourcounts import cache

if TYPE_CHECKING:
    import pandas as pd
    from great_expectations import ExpectationSuite

FOLDER = Path(__file__).parent

Row = Mapping[str, str | float | None]


class Case(NamedTuple):
    """What is validated, all as JSON."""

    suite: str
    rows: tuple[str, ...]
    parameters: str


# Is asked first to put a missing verdict into the cache. See `second_process.py`.
DELEGATE: ContextVar[Callable[[Case], None] | None] = ContextVar("delegate", default=None)


def check_of(suite: str) -> str:
    """The name of the check whose verdict the suite gives."""
    return str(json.loads(_text(suite))["meta"]["check"])


def unexpected(
    suite: str, rows: Sequence[Row], parameters: Mapping[str, Any] | None = None
) -> list[int] | None:
    """None if the suite is met. Otherwise the positions of the rows that fail it."""
    texts = [json.dumps(row) for row in rows]
    failed = verdict(Case(_text(suite), tuple(sorted(set(texts))), json.dumps(parameters or {})))
    return None if failed is None else [i for i, text in enumerate(texts) if text in failed]


def validate(
    frame: "pd.DataFrame", suite: "ExpectationSuite", parameters: dict[str, Any] | None = None
) -> list[Any]:
    batch = batch_definition().get_batch(batch_parameters={"dataframe": frame})
    outcome = batch.validate(suite, result_format="COMPLETE", expectation_parameters=parameters)
    return list(outcome.results)


def _text(suite: str) -> str:
    return (FOLDER / f"{suite}.json").read_text("utf-8")


@functools.lru_cache(maxsize=1024)
def verdict(case: Case) -> frozenset[str] | None:
    """The rows that fail, or None. Most inputs come down to the same few tables."""
    key = json.dumps([validator(), case])
    kept = cache.read("verdict", key)
    if not kept and (delegate := DELEGATE.get()):
        delegate(case)
        kept = cache.read("verdict", key)
    if kept:
        positions = json.loads(kept)
    elif (positions := _failing_rows(*case)) is not None:
        cache.write("verdict", key, json.dumps(positions).encode())
    else:  # not remembered, as its cause may pass
        return frozenset(case.rows)
    return frozenset(case.rows[i] for i in positions) or None


def _failing_rows(suite: str, rows: tuple[str, ...], parameters: str) -> list[int] | None:
    """None if an expectation could not run, or the table fails it as a whole."""
    batch_definition()
    import pandas as pd
    from great_expectations import ExpectationSuite

    saved = json.loads(suite)
    n_expectations = len(saved["expectations"])
    frame = pd.DataFrame(map(json.loads, rows))
    results = validate(frame, ExpectationSuite(**saved), json.loads(parameters))
    named = [result.result.get("unexpected_index_list") for result in results if not result.success]
    # A suite only logs an expectation that it cannot build.
    if len(results) != n_expectations or not all(named):
        return None
    return sorted({int(i) for positions in named for i in positions})


@functools.cache
def validator() -> list[str]:
    """All that a verdict depends on, besides the suite, its parameters and the table."""
    from importlib.metadata import version

    return [version("great-expectations"), version("pandas"), Path(__file__).read_text("utf-8")]


@functools.cache
def batch_definition() -> Any:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("fourcounts").add_dataframe_asset("tables")
    return asset.add_batch_definition_whole_dataframe("all")
