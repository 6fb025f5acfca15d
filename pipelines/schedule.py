"""Starts a run each night."""

import zoneinfo

import dagster as dg

from fourcounts.assets.evaluation import Evaluation
from fourcounts.base import environment
from fourcounts.base.errors import InputError

DEFAULT_CRON, DEFAULT_TIMEZONE = "0 2 * * *", "UTC"


def nightly_schedule(
    evaluation: Evaluation,
    job: dg.JobDefinition,
    cron: str | None,
    timezone: str | None,
    *,
    start: bool,
) -> dg.ScheduleDefinition:
    cron = cron or environment.text("CRON") or DEFAULT_CRON
    timezone = timezone or environment.text("TIMEZONE") or DEFAULT_TIMEZONE
    try:
        zoneinfo.ZoneInfo(timezone)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"`{timezone}` is no time zone. Name one such as Europe/Paris.") from None
    try:
        return dg.ScheduleDefinition(
            name=f"{evaluation.name}_nightly",
            job=job,
            cron_schedule=cron,
            execution_timezone=timezone,
            default_status=dg.DefaultScheduleStatus.RUNNING
            if start
            else dg.DefaultScheduleStatus.STOPPED,
        )
    except dg.DagsterInvalidDefinitionError:
        raise InputError(
            f"`{cron}` is no cron schedule. Give five fields, as in `{DEFAULT_CRON}`."
        ) from None
