"""Runs a folder in this process, on the record of its own Dagster instance.

With nothing to do and nothing to tell, it does not even import Dagster.
"""

import contextlib

from fourcounts.assets.state import StoreState
from fourcounts.base.files import replacing, sha256_of
from fourcounts.base.project import Project
from fourcounts.build import runner
from fourcounts.build.outcome import Outcome
from fourcounts.expectations import second_process
from fourcounts.report import library
from fourcounts.store.store import Progress, locked, quiet, read_manifest


def launch(
    project: Project, options: runner.Options | None = None, progress: Progress = quiet
) -> Outcome:
    with runner.starting(project, options or runner.Options(), progress) as run:
        if not run.has_work() and _is_told(project):
            return run.work()
        library.start_bundling()
        with _head_start(project):
            return _on_record(project, run, progress)


def _head_start(project: Project) -> contextlib.AbstractContextManager[None]:
    if any(project.suites.glob("*.json")):  # they need Great Expectations in this process
        return contextlib.nullcontext()
    return second_process.validating(str(sha256_of(project.rubric)))


def _on_record(project: Project, run: runner.Run, progress: Progress) -> Outcome:
    progress("Starting Dagster")
    from fourcounts.assets import runs
    from fourcounts.assets.evaluation import Evaluation
    from fourcounts.assets.failing import QUIET
    from fourcounts.pipelines.instance import open_instance
    from fourcounts.pipelines.refresh import Attended, refresh_job

    evaluation, attended = Evaluation.of(project), Attended(run)
    with open_instance(project) as instance:
        project.dagster_record.unlink(missing_ok=True)  # so that a killed run is noticed
        refresh_job(evaluation, attended).execute_in_process(
            QUIET, instance, raise_on_error=False, tags=runs.tags_of(evaluation, instance)
        )
    if attended.digest:
        _note(project, attended.digest)
    if attended.error or not attended.outcome:
        raise attended.error or KeyboardInterrupt
    return attended.outcome


def tell_dagster(project: Project) -> None:
    """After a command that changed what the partitions hold, where the folder has an instance."""
    with locked(project):
        if not project.dagster_home.exists() or _is_told(project):
            return
        from fourcounts.assets import runs
        from fourcounts.assets.evaluation import Evaluation
        from fourcounts.assets.mirror import Mirror
        from fourcounts.pipelines.instance import open_instance

        evaluation = Evaluation.of(project)
        with open_instance(project) as instance:
            runs.close_abandoned(evaluation, instance)
            mirror = Mirror(evaluation, instance)
            for event in mirror.events():
                instance.report_runless_asset_event(event)
            mirror.fail_partitions(runs.tags_of(evaluation, instance))
        _note(project, mirror.state.digest)


def _is_told(project: Project) -> bool:
    with contextlib.suppress(OSError):
        told = project.dagster_record.read_text("utf-8")
        return told == StoreState(project, read_manifest(project)).digest
    return False


def _note(project: Project, digest: str) -> None:
    with replacing(project.dagster_record) as temporary:
        temporary.write_text(digest, "utf-8")
