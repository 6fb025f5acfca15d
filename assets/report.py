"""The HTML report."""

import dagster as dg

from fourcounts.assets.evaluation import Evaluation, Materialized
from fourcounts.base.text import printable
from fourcounts.report.writing import refresh


def report_asset(evaluation: Evaluation) -> dg.AssetsDefinition:
    @dg.asset(
        key=evaluation.key("report"),
        deps=[evaluation.key("warehouse")],
        group_name=evaluation.name,
        kinds={"html"},
    )
    def report(context: dg.AssetExecutionContext) -> Materialized:
        """report.html, made from the warehouse. A failure to write it is a warning."""
        for problem in refresh(evaluation.project):
            context.log.warning(printable(problem))
            return dg.MaterializeResult(metadata={"problem": problem})
        path = dg.MetadataValue.path(evaluation.project.report)
        return dg.MaterializeResult(metadata={"path": path})

    return report
