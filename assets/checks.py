"""Shows the checks of a stage as those of its asset."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dagster as dg

from fourcounts.base.text import printable
from fourcounts.build.stages import STAGES
from fourcounts.expectations.checks import SUITES, Check
from fourcounts.expectations.custom import PREFIX
from fourcounts.store.manifest import CheckResult, Manifest
from fourcounts.validation.verdicts import Standing, standing

_MOST_MESSAGES = 20

# One check for them all, so that a new suite needs no reload of the definitions.
_OWN_SUITES = Check(
    "own_suites_pass", "Each file meets the suites in expectations/ that apply to it.", "", ""
)


@dataclass(frozen=True)
class Verdict:
    """One check's, over all the inputs."""

    name: str
    n_inputs: int
    failures: list[tuple[Standing, CheckResult]]

    @property
    def messages(self) -> str:
        return "\n".join(printable(c.message or "") for _, c in self.failures[:_MOST_MESSAGES])

    def fields(self, concerns: Callable[[Standing], bool] = lambda _: True) -> dict[str, Any]:
        """Only the refusal of an input that `concerns` a run is an error, which stops that run."""
        blocks = any(check.blocking and concerns(entry) for entry, check in self.failures)
        return {
            "check_name": self.name,
            "passed": not self.failures,
            "severity": dg.AssetCheckSeverity.ERROR if blocks else dg.AssetCheckSeverity.WARN,
            "metadata": {
                "inputs_checked": self.n_inputs,
                "inputs_failing": len({id(entry) for entry, _ in self.failures}),
                "n_failing": sum(check.n_failing for _, check in self.failures),
                **({"messages": self.messages} if self.failures else {}),
            },
        }


def specs(asset: dg.AssetKey) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(c.name, asset=asset, description=c.asserts, blocking=c.blocking)
        for _, c in _checks(asset.path[-1])
    ]


def verdicts(manifest: Manifest, asset: str) -> list[Verdict]:
    found, entries = [], list(standing(manifest))
    for suite, check in _checks(asset):
        own = [entry for entry in entries if entry.suite == suite]
        failures = [
            (entry, result)
            for entry in own
            for result in entry.verdict.checks
            if not result.passed and _shown_as(result) == check.name
        ]
        found.append(Verdict(check.name, len(own), failures))
    return found


def _shown_as(result: CheckResult) -> str:
    return _OWN_SUITES.name if result.name.startswith(PREFIX) else result.name


def _checks(asset: str) -> list[tuple[str, Check]]:
    suites = [s.checks for s in STAGES if s.checks and (s.asset or s.name) == asset]
    return [(s, check) for s in suites for check in (*SUITES[s], *[_OWN_SUITES] * (s == "files"))]
