"""The job that brings a folder up to date, and the schedule and the sensor that start it."""

import zoneinfo

import dagster as dg

from fourcounts.assets.evaluation import Evaluation
from fourcounts.base import environment
from fourcounts.base.errors import InputError
from fourcounts.base.files import is_settling, signature
from fourcounts.base.project import Project
from fourcounts.base.text import printable
from fourcounts.build.alerts import gate_sentence
from fourcounts.ingest.discovery import discover
from fourcounts.pipelines import runner
from fourcounts.store.fingerprints import fingerprint

DEFAULT_CRON, DEFAULT_TIMEZONE = "0 2 * * *", "UTC"
DEFAULT_SETTLE_SECONDS = 30


def settle_seconds() -> float:
    """How long a file must lie untouched before an unattended run takes it to be whole."""
    seconds = environment.number("SETTLE_SECONDS")
    return DEFAULT_SETTLE_SECONDS if seconds is None else seconds


def refresh_job(evaluation: Evaluation) -> dg.JobDefinition:
    @dg.op(name=f"{evaluation.name}_run", out=dg.Out(dg.Nothing))
    def run(context: dg.OpExecutionContext) -> None:
        options = runner.Options(
            name=evaluation.name, settle_seconds=settle_seconds(), instance=context.instance
        )
        try:
            outcome = runner.run(
                evaluation.project, options, lambda step: context.log.info(printable(step))
            )
        except InputError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        for message in (*outcome.warnings, *map(gate_sentence, outcome.gates)):
            context.log.warning(printable(message))
        if outcome.refusals:
            raise dg.Failure("\n".join(map(printable, outcome.refusals)), allow_retries=False)

    @dg.job(name=f"{evaluation.name}_refresh", executor_def=dg.in_process_executor)
    def refresh() -> None:
        """Reads, checks, scores and publishes all that is new: a night's batch, or a backfill."""
        run()

    return refresh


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


def file_sensor(
    evaluation: Evaluation, job: dg.JobDefinition, *, start: bool
) -> dg.SensorDefinition:
    @dg.sensor(
        name=f"{evaluation.name}_new_files",
        job=job,
        minimum_interval_seconds=max(1, min(30, round(settle_seconds()))),
        default_status=dg.DefaultSensorStatus.RUNNING if start else dg.DefaultSensorStatus.STOPPED,
    )
    def new_files(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Starts a run when a file is new, changed or gone, once it is no longer being written."""
        state = _settled_state(evaluation.project)
        if state is None or state == context.cursor:
            return dg.SensorResult(skip_reason="No file is new and whole.")
        return dg.SensorResult([dg.RunRequest()], cursor=state)

    return new_files


def _settled_state(project: Project) -> str | None:
    """A fingerprint of the files that are whole. None while one that all depend on is not."""
    seconds = settle_seconds()
    shared = [project.rubric, project.lock, project.sources, *sorted(project.suites.glob("*.json"))]
    if any(is_settling(path, seconds) for path in shared):
        return None
    try:
        paths = [source.path for source in discover(project, seconds) if not source.is_settling]
    except InputError:  # the run will say why
        paths = []
    return fingerprint([(str(path), signature(path)) for path in (*shared, *paths) if path])
