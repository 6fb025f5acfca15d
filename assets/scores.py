"""Each model's outcomes and metrics on each reference version."""

from typing import cast

import dagster as dg

from fourcounts.assets import headline
from fourcounts.assets.checks import check_results, check_specs
from fourcounts.assets.evaluation import Evaluation, Materialized, name_of
from fourcounts.scoring import plan, results


def scores_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    key = evaluation.key("scores")

    @dg.asset(
        key=key,
        deps=[evaluation.key("reference_items"), evaluation.key("predictions")],
        partitions_def=evaluation.pairs,
        backfill_policy=dg.BackfillPolicy.single_run(),
        group_name=evaluation.name,
        kinds={"duckdb", "sql"},
        check_specs=check_specs(key, "scores"),
    )
    def scores(context: dg.AssetExecutionContext) -> Materialized:
        """Outcomes, counts, metrics and intervals. Unchanged and refused pairs are passed over."""
        pairs = {_names(partition): partition for partition in context.partition_keys}
        with evaluation.store() as store:
            due = [p for p in plan.pending(store.manifest) if (p.source, p.reference) in pairs]
            results.score(store, due, evaluation.workers)
            headlines = results.headlines(store, pairs)
        for pair, card in headlines.items():
            context.add_asset_metadata(headline.of_pair(card), partition_key=pairs[pair])
        checks = check_results(
            store.manifest,
            "scores",
            lambda e: (e.model.removesuffix(plan.TUNED), e.reference) in pairs,
        )
        return dg.MaterializeResult(check_results=checks)

    return scores


def _names(partition: str) -> tuple[str, str]:
    keys = cast(dg.MultiPartitionKey, partition).keys_by_dimension
    return name_of(keys["model_version"]), name_of(keys["reference_version"])
