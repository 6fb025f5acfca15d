"""Gathers what is known of an input, and turns the suites' verdicts on it into check results."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fourcounts.expectations import suites
from fourcounts.expectations.checks import SUITES, Check, Suite
from fourcounts.store.manifest import CheckResult

MAX_EXAMPLES = 5


@dataclass(frozen=True)
class Finding:
    n_failing: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Observation:
    """A row of a suite's table, and what to report if the suite does not expect it."""

    row: suites.Row
    n: int = 1  # the items, or the changes, that it stands for
    examples: Sequence[tuple[int, str]] = ()  # each after its line, by which they are ordered


@dataclass
class Summary:
    """What was found in one input. A check with no finding found nothing, unless skipped."""

    input: str
    findings: dict[str, Finding] = field(default_factory=dict)
    skipped: Collection[str] = ()
    unmet: dict[str, list[Observation]] = field(default_factory=dict)  # by check
    awaits_references: bool = False  # what was found holds only until the references change

    def note(self, check: str, examples: list[str]) -> None:
        self.findings[check] = Finding(len(examples), examples[:MAX_EXAMPLES])

    def count(self, check: str) -> int:
        return self.findings.get(check, Finding()).n_failing

    def expect(self, suite: str, table: Sequence[Observation], **parameters: Any) -> None:
        """Validates a table with `expectations/<suite>.json`."""
        failed = suites.unexpected(suite, [seen.row for seen in table], parameters)
        if failed is not None:
            self.unmet.setdefault(suites.check_of(suite), []).extend(table[i] for i in failed)


def run_checks(suite: Suite, summaries: Mapping[str, Summary]) -> dict[str, list[CheckResult]]:
    """The verdict of each of the suite's checks on each summary."""
    return results_of(SUITES[suite], summaries)


def results_of(
    checks: Sequence[Check], summaries: Mapping[str, Summary]
) -> dict[str, list[CheckResult]]:
    if not summaries:
        return {}
    named = {name for s in summaries.values() for name in (*s.findings, *s.unmet)}
    if unknown := named - {check.name for check in checks}:
        raise LookupError(f"findings for checks that the suite lacks: {unknown}")
    cases = [(key, check.name) for key in summaries for check in checks]
    # Capped, so that inputs that differ only in how many warnings they have share a verdict.
    counts: list[suites.Row] = [
        {"n_failing": min(summaries[key].count(name), 1)} for key, name in cases
    ]
    failed = {cases[i] for i in suites.unexpected("failure_counts", counts) or ()}
    return {
        key: [
            _failure(check, summary)
            if check.name in summary.unmet or (key, check.name) in failed
            else CheckResult(name=check.name, blocking=check.blocking)
            for check in checks
            if check.name not in summary.skipped
        ]
        for key, summary in summaries.items()
    }


def _finding(check: Check, summary: Summary) -> Finding:
    if (table := summary.unmet.get(check.name)) is None:
        return summary.findings.get(check.name, Finding())
    examples = sorted(example for seen in table for example in seen.examples)[:MAX_EXAMPLES]
    return Finding(max(1, sum(seen.n for seen in table)), [text for _, text in examples])


def _failure(check: Check, summary: Summary) -> CheckResult:
    finding = _finding(check, summary)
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
