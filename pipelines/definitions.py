"""The Dagster definitions of an evaluation folder."""

import os
import warnings

import dagster as dg

from fourcounts.assets.checked import predictions_asset, references_asset
from fourcounts.assets.evaluation import Evaluation
from fourcounts.assets.inputs import files_asset, rubric_asset
from fourcounts.assets.rankings import rankings_asset
from fourcounts.assets.scores import scores_asset
from fourcounts.assets.warehouse import warehouse_asset
from fourcounts.project import Project


def definitions(
    project: str | os.PathLike[str] | None = None, *, name: str | None = None
) -> dg.Definitions:
    """Dagster definitions to load, or to merge into a deployment of your own.

    Args:
        project: The evaluation folder. Defaults to FOURCOUNTS_PROJECT, else the current folder.
        name: The prefix of every asset key and partition set. Defaults to the folder's name.
    """
    return dg.Definitions(assets=assets_of(Evaluation.of(Project.at(project), name)))


def assets_of(evaluation: Evaluation) -> list[dg.AssetsDefinition]:
    stages = (
        rubric_asset,
        files_asset,
        references_asset,
        predictions_asset,
        scores_asset,
        rankings_asset,
        warehouse_asset,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*backfill_policy.*beta")
        return [stage(evaluation) for stage in stages]
