"""Makes Dagster show what the store holds, whoever changed it.

A partition is green exactly while it is current. Dagster has one way to take the green away, which
is a failed run that was to materialise the partition, so that is what a refusal leads to.
"""

import functools
from collections.abc import Collection, Iterator
from typing import Any

import dagster as dg

from fourcounts.assets import checks, failing
from fourcounts.assets.evaluation import Evaluation, partition_of
from fourcounts.assets.metadata import TABLES, Metadata
from fourcounts.assets.state import PARTITIONED, StoreState
from fourcounts.build.declared.outputs import WAREHOUSE
from fourcounts.build.stage import Key, Stage
from fourcounts.build.stages import STAGES
from fourcounts.store.store import read_manifest

Event = dg.AssetMaterialization | dg.AssetCheckEvaluation

SHOWN = [stage for stage in STAGES if not stage.asset]


class Mirror:
    """`done` is the work of the run that has just ended, if any."""

    def __init__(
        self,
        evaluation: Evaluation,
        instance: dg.DagsterInstance,
        done: Collection[tuple[str, Key]] = (),
    ) -> None:
        self._evaluation, self._instance = evaluation, instance
        self._done = {(name, key._replace(detail=None)) for name, key in done}
        self.state = StoreState(evaluation.project, read_manifest(evaluation.project))
        self.metadata = Metadata(evaluation.project, self.state)
        for dimension, names in self.state.names.items():
            evaluation.register(instance, dimension, names)

    def is_behind(self) -> bool:
        has_news = next(self.events(), None) is not None
        return has_news or any(map(self._wrongly_shown, PARTITIONED))

    def events(self, but: str | None = None) -> Iterator[Event]:
        """What Dagster has yet to hear of, upstream first. The asset `but` speaks for itself."""
        if not self.state.manifest.terms:
            return
        names = [stage.name for stage in SHOWN]
        after = names.index(WAREHOUSE) + 1
        names = [*names[:after], *TABLES, *names[after:]]
        stages = {stage.name: stage for stage in SHOWN}
        for name in (name for name in names if name != but):
            stage = stages.get(name, stages[WAREHOUSE])
            if stage.partitions:
                made = [self.partition(stage, key) for key in self._newly_current(stage)]
            else:
                is_new = self._has_news and not self.state.survey.keys(stage, "due")
                made = [self._whole(name)] if is_new else []
            yield from made
            yield from self._check_events(name, is_remade=bool(made))

    def partition(self, stage: Stage, key: Key) -> dg.AssetMaterialization:
        return dg.AssetMaterialization(
            self._evaluation.key(stage.name),
            partition=partition_of(stage, key),
            metadata=self.metadata.of(stage.name, key),
        )

    def fail_partitions(self, tags: dict[str, str], own: Collection[tuple[str, Key]] = ()) -> None:
        """Fails those that are refused, or green but not current. A run fails its `own` itself."""
        for stage in PARTITIONED:
            keys = [key for key in self._wrongly_shown(stage) if (stage.name, key) not in own]
            for span in self._spans(stage, keys):
                states = {key: self.state.partitions[stage.name][key] for key in span}
                sound = [self.partition(stage, key) for key in span if states[key] == "current"]
                reasons = failing.reasons(self.state.manifest, states)
                failing.run(self._evaluation, self._instance, stage, states, sound, reasons, tags)
                for event in self._check_events(stage.name, is_remade=bool(sound)):
                    self._instance.report_runless_asset_event(event)

    def _whole(self, name: str) -> dg.AssetMaterialization:
        version = {"dagster/data_version": self.state.results_version} if name in TABLES else {}
        metadata = self.metadata.of(name)
        return dg.AssetMaterialization(self._evaluation.key(name), metadata=metadata, tags=version)

    @functools.cached_property
    def _has_news(self) -> bool:
        last = self._instance.get_latest_materialization_event(self._evaluation.key(WAREHOUSE))
        shown = last and last.asset_materialization and last.asset_materialization.metadata
        is_same = shown and "state" in shown and shown["state"].value == self.state.digest
        return bool(self._done) or not is_same

    def _check_events(self, asset: str, *, is_remade: bool) -> Iterator[dg.AssetCheckEvaluation]:
        """Dagster shows a check as not evaluated once its asset has a later materialisation."""
        key = self._evaluation.key(asset)
        if not (found := checks.verdicts(self.state.manifest, asset)):
            return
        names = [dg.AssetCheckKey(key, verdict.name) for verdict in found]
        last = self._instance.event_log_storage.get_latest_asset_check_execution_by_key(names)
        for name, verdict in zip(names, found, strict=True):
            shown = last[name].evaluation if name in last and not is_remade else None
            said: Any = getattr(shown, "metadata", {}).get("messages")
            if not isinstance(shown, dg.AssetCheckEvaluation) or (
                (shown.passed, said.value if said else "")
                != (not verdict.failures, verdict.messages)
            ):
                yield dg.AssetCheckEvaluation(asset_key=key, **verdict.fields())

    def _shown(self, stage: Stage) -> dict[Key, str | None]:
        """The status of each partition in Dagster: MATERIALIZED, FAILED, IN_PROGRESS or None."""
        keys = {partition_of(stage, key): key for key in self.state.partitions[stage.name]}
        asset, partitions = self._evaluation.key(stage.name), self._evaluation.partitions(stage)
        assert partitions
        found = self._instance.get_status_by_partition(asset, list(keys), partitions) or {}
        return {key: getattr(found.get(name), "name", None) for name, key in keys.items()}

    def _newly_current(self, stage: Stage) -> list[Key]:
        shown = self._shown(stage)
        return [
            key
            for key, state in self.state.partitions[stage.name].items()
            if state == "current"
            and (shown[key] in (None, "FAILED") or (stage.name, key) in self._done)
        ]

    def _wrongly_shown(self, stage: Stage) -> list[Key]:
        states = self.state.partitions[stage.name]
        if set(states.values()) <= {"current"}:
            return []
        shown = self._shown(stage)
        return [
            key
            for key, state in states.items()
            if (state != "current" and shown[key] == "MATERIALIZED")
            or (state in failing.REFUSED and shown[key] is None)
        ]

    def _spans(self, stage: Stage, keys: list[Key]) -> list[list[Key]]:
        """One range around the keys, unless it would take in a partition that is yet to be made."""
        if not keys:
            return []
        order = {d: self._evaluation.registered(self._instance, d) for d in stage.partitions}
        states = self.state.partitions[stage.name]

        def place(key: Key) -> list[int]:
            return [names.index(getattr(key, dimension)) for dimension, names in order.items()]

        bounds = [range(min(own), max(own) + 1) for own in zip(*map(place, keys), strict=True)]
        span = [key for key in states if all(map(range.__contains__, bounds, place(key)))]
        if any(states[key] not in ("current", *failing.REFUSED) for key in {*span} - {*keys}):
            return [[key] for key in keys]
        return [sorted(span, key=place)]
