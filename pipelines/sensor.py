"""Starts a run when one is due, and again if it did not get to its end."""

import contextlib
import time

import dagster as dg
from pydantic import BaseModel, ValidationError

from fourcounts.assets import runs
from fourcounts.assets.evaluation import Evaluation, settle_seconds
from fourcounts.assets.mirror import Mirror
from fourcounts.base import environment
from fourcounts.base.errors import InputError
from fourcounts.base.files import is_settling, signature
from fourcounts.base.project import Project
from fourcounts.build import planner, runner
from fourcounts.ingest import fetching
from fourcounts.ingest.discovery import discover
from fourcounts.remote.calls import attempt
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.store import is_locked, read_manifest

# For the same files and the same store. After these, it is left to the schedule.
MOST_TRIES = 4

# A run that is older, and has neither taken the store's lock nor ended, never will.
SECONDS_TO_START = 120


# A tick that takes a minute is given up by Dagster, and with it the watch on local files.
SECONDS_TO_POLL, DEFAULT_POLL_SECONDS = 40, 300


class _Poll(BaseModel):
    """The last look at the remote sources."""

    at: float = 0
    against: str = ""  # the settings and the copies of that time
    news: str = ""


class _Cursor(BaseModel):
    state: str = ""
    since: float = 0  # when that state was first seen
    tries: int = 0
    poll: _Poll = _Poll()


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
        instance, state = context.instance, _settled_state(evaluation.project)
        if state is None:
            return dg.SensorResult(skip_reason="The rubric or a setting is being written.")
        cursor = _cursor(context.cursor, state, evaluation.project)

        def skip(reason: str) -> dg.SensorResult:
            return dg.SensorResult(skip_reason=reason, cursor=cursor.model_dump_json())

        if cursor.tries >= MOST_TRIES:
            return skip("No file is new and whole.")
        recent = instance.get_run_records(dg.RunsFilter(job_name=job.name), limit=MOST_TRIES)
        if is_locked(evaluation.project) or any(map(_is_starting, recent)):
            return skip("A run is under way.")
        was_refused = any(
            record.dagster_run.tags.get(runs.OUTCOME) == runs.REFUSED
            and record.create_timestamp.timestamp() >= int(cursor.since)
            for record in recent[:1]
        )
        if (cursor.tries and was_refused) or not _is_due(evaluation, instance, cursor.poll):
            cursor.tries = MOST_TRIES
            return skip("No file is new and whole.")
        cursor.tries += 1
        return dg.SensorResult([dg.RunRequest()], cursor=cursor.model_dump_json())

    return new_files


def _cursor(text: str | None, state: str, project: Project) -> _Cursor:
    try:
        cursor = _Cursor.model_validate_json(text or "{}")
    except ValidationError:  # an earlier release's
        cursor = _Cursor()
    poll = _polled(project, cursor.poll)
    state += poll.news
    cursor = cursor if cursor.state == state else _Cursor(state=state, since=time.time())
    return cursor.model_copy(update={"poll": poll})


def _polled(project: Project, last: _Poll) -> _Poll:
    """Each look costs a listing or a query, so it is not made on every tick."""
    seconds = environment.number("POLL_SECONDS")
    seconds = DEFAULT_POLL_SECONDS if seconds is None else seconds
    paths = (project.sources, *sorted(project.copies.glob("*/index.json")))
    against = fingerprint(list(map(signature, paths)))
    if time.time() - last.at < seconds or is_locked(project):
        return last if last.against == against else _Poll(at=last.at)
    news = ""
    with contextlib.suppress(InputError):  # what is slow or refused is left to the schedule
        news = attempt(lambda _: fetching.news(project), SECONDS_TO_POLL)
    return _Poll(at=time.time(), against=against, news=news)


def _is_starting(record: dg.RunRecord) -> bool:
    run, age = record.dagster_run, time.time() - record.update_timestamp.timestamp()
    has_had_lock = runs.LAUNCHED_FOR in run.tags
    return run.status == dg.DagsterRunStatus.QUEUED or (
        run.status in runs.UNFINISHED and not has_had_lock and age < SECONDS_TO_START
    )


def _is_due(evaluation: Evaluation, instance: dg.DagsterInstance, poll: _Poll) -> bool:
    """A refused file has its verdict on record, so it is not due until it changes."""
    if poll.news:
        return True
    project, options = evaluation.project, runner.Options(settle_seconds=settle_seconds())
    try:
        build = runner.build_of(project, read_manifest(project), options)
        return planner.has_work(build) or Mirror(evaluation, instance).is_behind()
    except InputError:  # the run will say why
        return True


def _settled_state(project: Project) -> str | None:
    """A fingerprint of the files that are whole. None while one that all depend on is not."""
    seconds = settle_seconds()
    shared = [project.rubric, project.lock, project.draws, project.sources]
    shared += sorted(project.suites.glob("*.json"))
    if any(is_settling(path, seconds) for path in shared):
        return None
    try:
        paths = [source.path for source in discover(project, seconds) if not source.is_settling]
    except InputError:
        paths = []
    found = (*shared, *paths, *sorted(project.copies.glob("*/index.json")), project.manifest)
    return fingerprint([(str(path), signature(path)) for path in found if path], code())
