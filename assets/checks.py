"""Shows a Great Expectations suite as the checks of an asset."""

from collections.abc import Callable

import dagster as dg

from fourcounts.base.text import printable
from fourcounts.expectations.checks import SUITES, Suite
from fourcounts.expectations.custom import PREFIX
from fourcounts.store.manifest import CheckResult, Manifest, Verdict
from fourcounts.validation.verdicts import Standing, standing

_MOST_MESSAGES = 20
_OWN_SUITES = "own_suites_pass"


def check_specs(asset: dg.AssetKey, suite: Suite) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(c.name, asset=asset, description=c.asserts, blocking=c.blocking)
        for c in SUITES[suite]
    ]


def check_results(
    manifest: Manifest, suite: Suite, in_run: Callable[[Standing], bool] = lambda _: True
) -> list[dg.AssetCheckResult]:
    """Each check's verdict over all partitions. Only a failure in this run's own blocks it."""
    entries = [entry for entry in standing(manifest) if entry.suite == suite]
    return [
        _result(
            spec.name,
            entries,
            [(e, c) for e in entries for c in e.verdict.checks if c.name == spec.name],
            in_run,
        )
        for spec in SUITES[suite]
    ]


def own_suites_spec(asset: dg.AssetKey) -> dg.AssetCheckSpec:
    """One check for them all, so that a new suite needs no reload of the definitions."""
    about = "Each file meets the suites in expectations/ that apply to it."
    return dg.AssetCheckSpec(_OWN_SUITES, asset=asset, description=about, blocking=True)


def own_suites_result(manifest: Manifest, just_read: list[Verdict]) -> dg.AssetCheckResult:
    entries = [e for e in standing(manifest) if any(map(_is_own, e.verdict.checks))]
    checks = [
        (entry, check) for entry in entries for check in entry.verdict.checks if _is_own(check)
    ]
    return _result(_OWN_SUITES, entries, checks, lambda entry: entry.verdict in just_read)


def _is_own(check: CheckResult) -> bool:
    return check.name.startswith(PREFIX)


def _result(
    name: str,
    entries: list[Standing],
    checks: list[tuple[Standing, CheckResult]],
    in_run: Callable[[Standing], bool],
) -> dg.AssetCheckResult:
    failures = [(entry, check) for entry, check in checks if not check.passed]
    blocks = any(check.blocking and in_run(entry) for entry, check in failures)
    messages = [printable(check.message or "") for _, check in failures[:_MOST_MESSAGES]]
    return dg.AssetCheckResult(
        check_name=name,
        passed=not failures,
        severity=dg.AssetCheckSeverity.ERROR if blocks else dg.AssetCheckSeverity.WARN,
        metadata={
            "inputs_checked": len(entries),
            "inputs_failing": len({id(entry) for entry, _ in failures}),
            "n_failing": sum(check.n_failing for _, check in failures),
            **({"messages": "\n".join(messages)} if messages else {}),
        },
    )
