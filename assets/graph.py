"""All the assets of an evaluation folder."""

import warnings

import dagster as dg

from fourcounts.assets.checked import predictions_asset, references_asset
from fourcounts.assets.evaluation import Evaluation
from fourcounts.assets.follow_ups import changes_asset, gates_asset
from fourcounts.assets.inputs import files_asset, rubric_asset
from fourcounts.assets.rankings import rankings_asset
from fourcounts.assets.report import report_asset
from fourcounts.assets.scores import scores_asset
from fourcounts.assets.studies import study_asset
from fourcounts.assets.warehouse import warehouse_asset
from fourcounts.studies.registry import STUDIES


def assets_of(evaluation: Evaluation) -> list[dg.AssetsDefinition]:
    stages = (
        rubric_asset,
        files_asset,
        references_asset,
        predictions_asset,
        scores_asset,
        rankings_asset,
        changes_asset,
        gates_asset,
        warehouse_asset,
        report_asset,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*backfill_policy.*beta")
        studies = [study_asset(evaluation, study) for study in STUDIES]
        return [*(stage(evaluation) for stage in stages), *studies]
