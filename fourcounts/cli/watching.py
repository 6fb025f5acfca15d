"""`run --watch`: one warm process that runs on each save."""

import contextlib
import sys
import time
from collections.abc import Callable
from dataclasses import replace

import duckdb

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.build import runner
from fourcounts.build.outcome import Outcome
from fourcounts.build.saves import saves
from fourcounts.cli.views.news import say_news
from fourcounts.cli.views.terminal import complain, complain_of_file, say
from fourcounts.expectations import suites
from fourcounts.pipelines.launcher import tell_dagster
from fourcounts.report import library
from fourcounts.store.store import WAITING


def keep_running(
    project: Project, options: runner.Options, tell: Callable[[Outcome], None]
) -> None:
    """What a revision changed is said before it is published, and Dagster is told at the end."""
    options = replace(options, on_news=say_news)
    with contextlib.suppress(KeyboardInterrupt, duckdb.InterruptException):
        library.start_bundling()
        suites.batch_definition()  # which imports Great Expectations
        for number, _ in enumerate(saves(project)):
            if number:
                say(f"\nSaved at {time.strftime('%H:%M:%S')}.")
            _run(project, options, tell)
            options = replace(options, note=None)
            if not number:
                say("Watching for saves. Ctrl-C stops.")
    say("\nStopped watching.")
    tell_dagster(project)


def _run(project: Project, options: runner.Options, tell: Callable[[Outcome], None]) -> None:
    """Whatever is wrong with the files now, the next save may put right."""
    try:
        tell(runner.run(project, options, _if_waiting))
        sys.stdout.flush()
    except InputError as error:
        complain(str(error))
    except (FileNotFoundError, PermissionError) as error:
        complain_of_file(error)


def _if_waiting(step: str) -> None:
    if step == WAITING:
        say(step)
