"""The published warehouse."""

import dagster as dg

from fourcounts.assets.evaluation import Evaluation, Materialized
from fourcounts.studies.registry import STUDIES
from fourcounts.warehouse.publish import publish


def warehouse_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    @dg.asset(
        key=evaluation.key("warehouse"),
        deps=[
            evaluation.key(name)
            for name in ("reference_changes", "gate_results", *(s.name for s in STUDIES))
        ],
        group_name=evaluation.name,
        kinds={"duckdb"},
    )
    def warehouse() -> Materialized:
        """warehouse.duckdb, built anew from the store and swapped in whole."""
        with evaluation.store() as store:
            publish(store, evaluation.project)
        return dg.MaterializeResult(
            metadata={
                "dagster/row_count": sum(len(result.splits) for result in store.manifest.results),
                "path": dg.MetadataValue.path(evaluation.project.warehouse),
            },
        )

    return warehouse
