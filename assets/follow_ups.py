"""What follows from new scores: the effect of new references, gates, and a watch on arrivals."""

import dagster as dg

from fourcounts.assets.checks import check_results, check_specs
from fourcounts.assets.evaluation import Evaluation, Materialized
from fourcounts.build import arrivals, gating
from fourcounts.studies import changes


def changes_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    @dg.asset(
        key=evaluation.key("reference_changes"),
        deps=[evaluation.key("scores")],
        group_name=evaluation.name,
        kinds={"duckdb", "sql"},
    )
    def reference_changes() -> Materialized:
        """What each reference version changed, and how the labels alone moved each model."""
        with evaluation.store() as store:
            changes.update(store)
        return dg.MaterializeResult(metadata={"versions_compared": len(store.manifest.steps)})

    return reference_changes


def gates_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    key = evaluation.key("gate_results")

    @dg.asset(
        key=key,
        deps=[evaluation.key("rankings")],
        group_name=evaluation.name,
        check_specs=check_specs(key, "arrivals"),
    )
    def gate_results() -> Materialized:
        """Each newly scored model, gated against the promoted one."""
        with evaluation.store() as store:
            runs = gating.gate_new_results(store)
            arrivals.check(store)
        return dg.MaterializeResult(
            metadata={"verdicts": {run.model: run.verdict for run in runs}},
            check_results=check_results(store.manifest, "arrivals"),
        )

    return gate_results
