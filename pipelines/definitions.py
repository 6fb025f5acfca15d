"""The Dagster definitions of an evaluation folder."""

import os

import dagster as dg

from fourcounts.assets.evaluation import Evaluation
from fourcounts.assets.graph import assets_of
from fourcounts.base.project import Project
from fourcounts.pipelines.refresh import refresh_job
from fourcounts.pipelines.schedule import nightly_schedule
from fourcounts.pipelines.sensor import file_sensor


def definitions(
    project: str | os.PathLike[str] | None = None,
    *,
    name: str | None = None,
    cron: str | None = None,
    timezone: str | None = None,
    start: bool = False,
) -> dg.Definitions:
    """Dagster definitions to load, or to merge into a deployment of your own.

    Args:
        project: The evaluation folder. Defaults to FOURCOUNTS_PROJECT, else the current folder.
        name: The prefix of every asset key and other name. Defaults to the folder's name.
        cron: When the schedule runs. Defaults to FOURCOUNTS_CRON, else 02:00 each day.
        timezone: The schedule's time zone. Defaults to FOURCOUNTS_TIMEZONE, else UTC.
        start: Whether the schedule and the sensor run without being turned on in the UI.
    """
    evaluation = Evaluation.of(Project.at(project), name)
    job = refresh_job(evaluation)
    return dg.Definitions(
        assets=assets_of(evaluation),
        jobs=[job],
        schedules=[nightly_schedule(evaluation, job, cron, timezone, start=start)],
        sensors=[file_sensor(evaluation, job, start=start)],
    )
