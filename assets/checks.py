"""Shows a Great Expectations suite as the checks of an asset."""

from collections.abc import Callable

import dagster as dg

from fourcounts.expectations.checks import SUITES, Suite
from fourcounts.store.manifest import Manifest
from fourcounts.text import printable
from fourcounts.verdicts import Standing, standing

_MOST_MESSAGES = 20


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
    results = []
    for spec in SUITES[suite]:
        failures = [
            (entry, check)
            for entry in entries
            for check in entry.verdict.checks
            if check.name == spec.name and not check.passed
        ]
        blocks = spec.blocking and any(in_run(entry) for entry, _ in failures)
        messages = [printable(check.message or "") for _, check in failures[:_MOST_MESSAGES]]
        results.append(
            dg.AssetCheckResult(
                check_name=spec.name,
                passed=not failures,
                severity=dg.AssetCheckSeverity.ERROR if blocks else dg.AssetCheckSeverity.WARN,
                metadata={
                    "inputs_checked": len(entries),
                    "inputs_failing": len(failures),
                    "n_failing": sum(check.n_failing for _, check in failures),
                    **({"messages": "\n".join(messages)} if messages else {}),
                },
            )
        )
    return results
