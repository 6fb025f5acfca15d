"""How the store stands, in Dagster's terms. It does not import Dagster, which is slow to load."""

import functools
import itertools
from collections import defaultdict

from fourcounts.base.project import Project
from fourcounts.build.declared.outputs import WAREHOUSE
from fourcounts.build.declared.results import SCORES
from fourcounts.build.planner import State, Survey
from fourcounts.build.stage import Build, Dimension, Key, Stage
from fourcounts.build.stages import STAGES
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import Manifest
from fourcounts.validation import predictions, references, verdicts

PARTITIONED = [stage for stage in STAGES if stage.partitions]

_WORST_FIRST: tuple[State, ...] = ("refused", "blocked", "outdated", "due", "waiting", "current")


class StoreState:
    def __init__(self, project: Project, manifest: Manifest) -> None:
        self.manifest = manifest
        self.survey = Survey(Build(STAGES, manifest, project))
        self.names: dict[Dimension, list[str]] = {
            "model": predictions.names(manifest),
            "reference": references.names(manifest),
        }
        self.partitions = {stage.name: self._partitions(stage) for stage in PARTITIONED}
        self.is_published = "due" not in self.survey.states[WAREHOUSE].values() and bool(
            manifest.terms
        )

    @functools.cached_property
    def results_version(self) -> str:
        """Changes with any row of the tables of results."""
        records, states = self.survey.records[SCORES.name], self.survey.states[SCORES.name]
        rows = [(r.fingerprint, states[key] == "current") for key, r in records.items()]
        return fingerprint(sorted(rows), self.manifest.looks)

    @functools.cached_property
    def digest(self) -> str:
        """Changes whenever Dagster would have something else to show."""
        checks = (c for entry in verdicts.standing(self.manifest) for c in entry.verdict.checks)
        partitions = [list(found.items()) for found in self.partitions.values()]
        failed = sorted(check.message or check.name for check in checks if not check.passed)
        return fingerprint(partitions, failed, self.results_version)

    def _partitions(self, stage: Stage) -> dict[Key, State]:
        """A partition stands as the worst of its keys. One with no key has nothing to hold."""
        states = defaultdict(set)
        for key, state in self.survey.states[stage.name].items():
            states[key._replace(detail=None)].add(state)
        found: dict[Key, State] = {}
        for names in itertools.product(*(self.names[d] for d in stage.partitions)):
            key = Key(**dict(zip(stage.partitions, names, strict=True)))
            idle: State = "waiting" if self.survey.is_waiting(stage, key) else "current"
            found[key] = min(states[key], key=_WORST_FIRST.index, default=idle)
        return found
