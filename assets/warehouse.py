"""The published warehouse."""

import dagster as dg

from fourcounts.assets import headline
from fourcounts.assets.evaluation import Evaluation, Materialized
from fourcounts.scoring import results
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
            cards = results.headlines(
                store, {(r.model, r.reference) for r in store.manifest.results}
            )
        return dg.MaterializeResult(
            metadata={
                "dagster/row_count": sum(len(result.splits) for result in store.manifest.results),
                "headline": headline.of_all(cards),
                "path": dg.MetadataValue.path(evaluation.project.warehouse),
            },
        )

    return warehouse
