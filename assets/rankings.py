"""How the models stand to one another on each reference version."""

import dagster as dg

from fourcounts.assets.evaluation import Evaluation, Materialized, name_of
from fourcounts.deciding import standings


def rankings_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    @dg.asset(
        key=evaluation.key("rankings"),
        deps=[evaluation.key("scores")],
        partitions_def=evaluation.references,
        backfill_policy=dg.BackfillPolicy.single_run(),
        group_name=evaluation.name,
        kinds={"duckdb", "sql"},
    )
    def rankings(context: dg.AssetExecutionContext) -> Materialized:
        """The leader, every model's rank, and its paired comparison with the promoted model."""
        names = {name_of(partition): partition for partition in context.partition_keys}
        with evaluation.store() as store:
            due = [name for name in standings.pending(store.manifest) if name in names]
            for name, leaders in standings.update(store, due).items():
                metadata = {f"{split}_leader": model for split, model in leaders.items()}
                context.add_asset_metadata(metadata, partition_key=names[name])
        return dg.MaterializeResult()

    return rankings
