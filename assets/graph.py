"""An asset for each stage and main table. Each first does all that it needs that is due."""

import warnings
from collections.abc import Iterator
from typing import Any

import dagster as dg

from fourcounts.assets import checks, failing, runs
from fourcounts.assets.evaluation import Evaluation, key_of
from fourcounts.assets.metadata import TABLES, schema_of
from fourcounts.assets.mirror import SHOWN, Mirror
from fourcounts.build import runner
from fourcounts.build.declared.inputs import FILES
from fourcounts.build.declared.outputs import PUBLICATION, WAREHOUSE
from fourcounts.build.declared.results import SCORES
from fourcounts.build.stage import Key, Stage
from fourcounts.build.stages import STAGES
from fourcounts.validation.verdicts import Standing
from fourcounts.warehouse import catalog


def assets_of(evaluation: Evaluation) -> list[dg.AssetsDefinition]:
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        stages = [_stage_asset(evaluation, stage) for stage in SHOWN]
    return [*stages, *(_table_asset(evaluation, table) for table in TABLES)]


def _stage_asset(evaluation: Evaluation, stage: Stage) -> dg.AssetsDefinition:
    key, shown_as = evaluation.key(stage.name), {s.name: s.asset or s.name for s in STAGES}

    @dg.asset(
        key=key,
        description=stage.about,
        deps=[evaluation.key(name) for name in sorted({shown_as[read] for read in stage.reads})],
        partitions_def=evaluation.partitions(stage),
        backfill_policy=dg.BackfillPolicy.single_run() if stage.partitions else None,
        group_name=evaluation.name,
        kinds={"duckdb", *["greatexpectations"] * bool(stage.checks)},
        check_specs=checks.specs(key),
        output_required=False,
    )
    def materialize(context: dg.AssetExecutionContext) -> Iterator[Any]:
        names = context.partition_keys if stage.partitions else []
        keys = {key_of(stage, name): name for name in names}
        options = runner.Options(
            models={key.model for key in keys if key.model},
            references={key.reference for key in keys if key.reference},
            stage=stage.name,
        )
        with runs.bringing_up(context, evaluation, options, stage.name, keys) as brought:
            mirror, outcome = brought
            if stage is PUBLICATION and outcome.failures:
                raise dg.Failure("\n".join(outcome.failures))
            read = {key.detail for name, key in outcome.done if name == FILES.name}
            yield from _results(context, mirror, stage, keys, read)

    return materialize


def _results(
    context: dg.AssetExecutionContext,
    mirror: Mirror,
    stage: Stage,
    keys: dict[Key, str],
    read: set[str | None],
) -> Iterator[Any]:
    manifest = mirror.state.manifest
    just_read = [file.verdict for key, file in manifest.files.items() if key in read]

    def concerns(entry: Standing) -> bool:
        if stage is FILES:  # a file that stays refused must not stop the others for ever
            return entry.verdict in just_read
        return not keys or any(failing.concerns(entry, key) for key in keys)

    verdicts = checks.verdicts(manifest, stage.name)
    results = [dg.AssetCheckResult(**verdict.fields(concerns)) for verdict in verdicts]
    states = {key: mirror.state.partitions[stage.name].get(key, "blocked") for key in keys}
    if set(states.values()) <= {"current"}:
        for key, name in keys.items():
            context.add_asset_metadata(mirror.metadata.of(stage.name, key), partition_key=name)
        metadata = None if keys else mirror.metadata.of(stage.name)
        yield dg.MaterializeResult(metadata=metadata, check_results=results)
        return
    yield from (mirror.partition(stage, key) for key in keys if states[key] == "current")
    yield from results
    if not any(result.severity == dg.AssetCheckSeverity.ERROR for result in results):
        raise dg.Failure(failing.reasons(manifest, states), allow_retries=False)


def _table_asset(evaluation: Evaluation, table: str) -> dg.AssetsDefinition:
    @dg.asset(
        key=evaluation.key(table),
        description=catalog.tables()[table].about,
        deps=[evaluation.key(SCORES.name), evaluation.key(WAREHOUSE)],
        group_name=evaluation.name,
        kinds={"duckdb", "table"},
        metadata=schema_of(table),
    )
    def materialize(context: dg.AssetExecutionContext) -> Iterator[Any]:
        with runs.bringing_up(context, evaluation, runner.Options(), table) as (mirror, _):
            version = dg.DataVersion(mirror.state.results_version)
            yield dg.MaterializeResult(metadata=mirror.metadata.of(table), data_version=version)

    return materialize
