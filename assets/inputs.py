"""The rubric, and the files as they were read."""

import dagster as dg

from fourcounts.assets.checks import check_results, check_specs, own_suites_result, own_suites_spec
from fourcounts.assets.evaluation import Evaluation, Materialized, set_partitions
from fourcounts.ingest import files
from fourcounts.ingest.discovery import discover
from fourcounts.validation import predictions, references, terms


def rubric_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    key = evaluation.key("rubric")

    @dg.asset(key=key, group_name=evaluation.name, check_specs=check_specs(key, "rubric"))
    def rubric() -> Materialized:
        """The rubric in force, checked against rubric.lock."""
        with evaluation.store() as store:
            terms.adopt(store, *terms.read_terms(evaluation.project))
        adopted = store.manifest.in_force
        return dg.MaterializeResult(
            metadata={
                "version": adopted.rubric.version,
                "frozen": adopted.frozen,
                "sha256": adopted.sha256,
            },
            check_results=check_results(store.manifest, "rubric"),
        )

    return rubric


def files_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    key = evaluation.key("input_files")

    @dg.asset(
        key=key,
        deps=[evaluation.key("rubric")],
        group_name=evaluation.name,
        kinds={"duckdb", "parquet"},
        check_specs=[*check_specs(key, "files"), own_suites_spec(key)],
    )
    def input_files(context: dg.AssetExecutionContext) -> Materialized:
        """Each new or changed file, stored as text. Adds a partition for each name found."""
        with evaluation.store() as store:
            read = files.read_changed(
                store, discover(evaluation.project, evaluation.settle_seconds)
            )
        manifest = store.manifest
        set_partitions(context.instance, evaluation.references, references.names(manifest))
        set_partitions(context.instance, evaluation.models, predictions.names(manifest))
        rows = sum(part.n_rows for file in manifest.files.values() for part in file.parts.values())
        just_read = [file.verdict for file in read]
        return dg.MaterializeResult(
            metadata={"dagster/row_count": rows, "files": len(manifest.files), "read": len(read)},
            check_results=[
                *check_results(manifest, "files", lambda e: e.verdict in just_read),
                own_suites_result(manifest, just_read),
            ],
        )

    return input_files
