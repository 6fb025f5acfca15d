"""An asset for each optional study of the items."""

import dagster as dg

from fourcounts.assets.evaluation import Evaluation, Materialized
from fourcounts.studies import registry
from fourcounts.studies.study import Study


def study_asset(evaluation: Evaluation, study: Study) -> dg.AssetsDefinition:
    @dg.asset(
        key=evaluation.key(study.name),
        description=study.about,
        deps=[evaluation.key("rankings")],
        group_name=evaluation.name,
        kinds={"duckdb"},
    )
    def materialize() -> Materialized:
        with evaluation.store() as store:
            registry.update(store, study)
        versions = list(store.manifest.studies.get(study.name, {}))
        return dg.MaterializeResult(metadata={"tables": list(study.tables), "versions": versions})

    return materialize
