"""Validates summaries with Great Expectations: one row an input, one column a check.

Great Expectations reads neither DuckDB nor Polars, and whole tables through pandas are slow. So SQL
counts what fails, and the suites give the verdicts.
"""

import functools
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fourcounts.expectations.checks import SUITES, Check, Suite
from fourcounts.store.manifest import CheckResult

if TYPE_CHECKING:
    import pandas as pd
    from great_expectations import ExpectationSuite

MAX_EXAMPLES = 5


@dataclass(frozen=True)
class Finding:
    n_failing: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass
class Summary:
    """What was found in one input. A check with no finding found nothing, unless skipped."""

    input: str
    findings: dict[str, Finding] = field(default_factory=dict)
    skipped: Collection[str] = ()

    def note(self, check: str, examples: list[str]) -> None:
        self.findings[check] = Finding(len(examples), examples[:MAX_EXAMPLES])

    def count(self, check: str) -> int:
        return self.findings.get(check, Finding()).n_failing


def judge(suite: Suite, summaries: Mapping[str, Summary]) -> dict[str, list[CheckResult]]:
    """The verdict of each of the suite's checks on each summary."""
    if not summaries:
        return {}
    checks = SUITES[suite]
    if unknown := {n for s in summaries.values() for n in s.findings} - {c.name for c in checks}:
        raise LookupError(f"findings for checks that the suite {suite} lacks: {unknown}")
    counts = {key: tuple(s.count(c.name) for c in checks) for key, s in summaries.items()}
    failed = _failed_checks(suite, tuple(sorted(set(counts.values()))))
    return {
        key: [
            _failure(check, summary)
            if check.name in failed[counts[key]]
            else CheckResult(name=check.name, blocking=check.blocking)
            for check in checks
            if check.name not in summary.skipped
        ]
        for key, summary in summaries.items()
    }


@functools.lru_cache
def _failed_checks(
    suite: Suite, rows: tuple[tuple[int, ...], ...]
) -> dict[tuple[int, ...], set[str]]:
    """Most inputs have the same summary, so each distinct one is validated once."""
    import pandas as pd

    frame = pd.DataFrame(rows, columns=[check.name for check in SUITES[suite]])
    failed: dict[tuple[int, ...], set[str]] = {row: set() for row in rows}
    for result in validate(frame, _suite(suite)):
        # An expectation that fails without naming rows could not run: it fails every input.
        named = result.result.get("unexpected_index_list") or range(len(rows))
        for i in () if result.success else named:
            failed[rows[i]].add(result.expectation_config.kwargs["column"])
    return failed


def validate(frame: "pd.DataFrame", suite: "ExpectationSuite") -> list[Any]:
    batch = _batch_definition().get_batch(batch_parameters={"dataframe": frame})
    return list(batch.validate(suite, result_format="COMPLETE").results)


def _failure(check: Check, summary: Summary) -> CheckResult:
    finding = summary.findings.get(check.name, Finding())
    n, examples = finding.n_failing, finding.examples
    problem = re.sub(r"\[(\w+)\]", "" if n == 1 else r"\1", check.problem).format(n=f"{n:,}")
    listed = "; ".join(examples)
    return CheckResult(
        name=check.name,
        blocking=check.blocking,
        passed=False,
        n_failing=n,
        examples=examples,
        message=f"{summary.input}: {problem}: {listed}. {check.advice}" if problem else listed,
    )


@functools.cache
def _batch_definition() -> Any:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("fourcounts").add_dataframe_asset("summaries")
    return asset.add_batch_definition_whole_dataframe("all")


@functools.cache
def _suite(suite: Suite) -> "ExpectationSuite":
    _batch_definition()
    from great_expectations import ExpectationSuite
    from great_expectations.expectations.core.expect_column_values_to_be_between import (
        ExpectColumnValuesToBeBetween,
    )

    return ExpectationSuite(
        name=suite,
        expectations=[
            ExpectColumnValuesToBeBetween(
                column=check.name, min_value=0, max_value=0, description=check.asserts
            )
            for check in SUITES[suite]
        ],
    )
