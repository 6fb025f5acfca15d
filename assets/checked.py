"""References and predictions that passed their checks."""

import dagster as dg

from fourcounts.assets.checks import check_results, check_specs
from fourcounts.assets.evaluation import Evaluation, Materialized, name_of
from fourcounts.validation import predictions, references


def references_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    key = evaluation.key("reference_items")

    @dg.asset(
        key=key,
        deps=[evaluation.key("input_files")],
        partitions_def=evaluation.references,
        backfill_policy=dg.BackfillPolicy.single_run(),
        group_name=evaluation.name,
        kinds={"duckdb", "greatexpectations"},
        check_specs=check_specs(key, "references"),
    )
    def reference_items(context: dg.AssetExecutionContext) -> Materialized:
        """Each reference version's items, checked against the rubric and the seals."""
        names = {name_of(partition): partition for partition in context.partition_keys}
        with evaluation.store() as store:
            references.check(store, names)
        manifest = store.manifest
        for name in names.keys() & manifest.references.keys():
            batches = manifest.references[name].batches.values()
            metadata = {
                "dagster/partition_row_count": sum(part.n_rows for part in batches),
                "batches": len(batches),
                "accepted": references.is_usable(manifest, name),
            }
            context.add_asset_metadata(metadata, partition_key=names[name])
        checks = check_results(manifest, "references", lambda entry: entry.reference in names)
        return dg.MaterializeResult(check_results=checks)

    return reference_items


def predictions_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    key = evaluation.key("predictions")

    @dg.asset(
        key=key,
        deps=[evaluation.key("input_files")],
        partitions_def=evaluation.models,
        backfill_policy=dg.BackfillPolicy.single_run(),
        group_name=evaluation.name,
        kinds={"duckdb", "greatexpectations"},
        check_specs=check_specs(key, "predictions"),
    )
    def model_predictions(context: dg.AssetExecutionContext) -> Materialized:
        """Each model's newest revision that passed its checks."""
        names = {name_of(partition): partition for partition in context.partition_keys}
        with evaluation.store() as store:
            predictions.check(store, names)
        manifest = store.manifest
        for name in names.keys() & manifest.models.keys():
            for revision in manifest.models[name].revisions[-1:]:
                metadata = {
                    "dagster/partition_row_count": sum(p.n_rows for p in revision.shards.values()),
                    "revision": revision.number,
                    "accepted": predictions.is_usable(manifest, name),
                }
                context.add_asset_metadata(metadata, partition_key=names[name])
        checks = check_results(manifest, "predictions", lambda entry: entry.model in names)
        return dg.MaterializeResult(check_results=checks)

    return model_predictions
