"""Materialises the assets in this process: one Dagster run a stage, for many partitions at once."""

import contextlib
import os
from collections.abc import Collection, Iterator

import dagster as dg
from dagster._core.errors import DagsterAssetCheckFailedError

from fourcounts.assets.evaluation import Evaluation, name_of, partition_key, set_partitions
from fourcounts.assets.graph import assets_of

_UNFINISHED = [
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


class Launcher:
    def __init__(self, evaluation: Evaluation, instance: dg.DagsterInstance) -> None:
        self._evaluation = evaluation
        self._instance = instance
        self._assets = assets_of(evaluation)
        # Relative, so that it holds when a folder moves with its own instance.
        folder = os.path.relpath(evaluation.project.root, instance.root_directory)
        self._tags = {"fourcounts/launched_for": folder}

    def close_abandoned_runs(self) -> None:
        """The caller holds the store's lock, so no run launched for this folder is alive."""
        for run in self._instance.get_runs(dg.RunsFilter(statuses=_UNFINISHED, tags=self._tags)):
            self._instance.report_run_canceled(run, "Its process ended. A later run took over.")

    def inputs(self) -> None:
        self._materialize("rubric", "input_files")

    def register(self, versions: list[str], models: list[str]) -> None:
        set_partitions(self._instance, self._evaluation.references, versions)
        set_partitions(self._instance, self._evaluation.models, models)

    def references(self, names: Collection[str]) -> None:
        for span in self._spans(self._evaluation.references, names, ()):
            self._materialize("reference_items", span=span)

    def predictions(self, names: Collection[str], passed_over: Collection[str]) -> None:
        for span in self._spans(self._evaluation.models, names, passed_over):
            self._materialize("predictions", span=span)

    def scores(self, reference: str, models: Collection[str], passed_over: Collection[str]) -> None:
        for span in self._spans(self._evaluation.models, models, passed_over):
            first, last = (
                dg.MultiPartitionKey(
                    {"model_version": key, "reference_version": partition_key(reference)}
                )
                for key in span
            )
            self._materialize("scores", span=(first, last))

    def rankings(self, names: Collection[str]) -> None:
        for span in self._spans(self._evaluation.references, names, ()):
            self._materialize("rankings", span=span)

    def warehouse(self, studies: Collection[str]) -> None:
        self._materialize("reference_changes", "gate_results", *studies, "warehouse", "report")

    def _spans(
        self,
        partitions: dg.DynamicPartitionsDefinition,
        names: Collection[str],
        passed_over: Collection[str],
    ) -> Iterator[tuple[str, str]]:
        """Few ranges that cover the names. They may take in partitions with nothing to do."""
        span: list[str] = []
        for key in self._instance.get_dynamic_partitions(str(partitions.name)):
            if name_of(key) in names:
                span.append(key)
            elif span and name_of(key) in passed_over:
                yield span[0], span[-1]
                span = []
        if span:
            yield span[0], span[-1]

    def _materialize(self, *assets: str, span: tuple[str, str] | None = None) -> None:
        tags = dict(self._tags)
        if span:
            tags |= {
                "dagster/asset_partition_range_start": str(span[0]),
                "dagster/asset_partition_range_end": str(span[1]),
            }
        # A blocking check fails its own run. The verdict is in the store, which later stages obey.
        with contextlib.suppress(DagsterAssetCheckFailedError):
            dg.materialize(
                self._assets,
                selection=[self._evaluation.key(asset) for asset in assets],
                instance=self._instance,
                run_config=_QUIET,
                tags=tags,
            )
