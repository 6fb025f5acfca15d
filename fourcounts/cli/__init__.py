"""The `fourcounts` command. Each module parses, calls the library, and prints."""

import atexit
import gc
import os
import sys
from typing import Any

import click

from fourcounts.base.errors import InputError
from fourcounts.cli import (
    deciding,
    failures,
    history,
    keeping,
    labelling,
    reading,
    report,
    response_theory,
    running,
    starting,
    suspects,
)
from fourcounts.cli.views.terminal import complain, complain_of_file


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            complain(str(error))
        except BrokenPipeError:  # piped into a program that stopped reading
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except OSError as error:
            complain_of_file(error)
        raise click.exceptions.Exit(2)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fourcounts")
def main() -> None:
    """Scorecards for classifiers and LLM judges: which errors, at what cost, and how sure.

    Start with `fourcounts demo`.

    Exit status: 0 done, 1 a gate failed, 2 bad usage or some input refused, 3 a gate is
    inconclusive.
    """
    # Imports make most objects, and they last. Searching them for garbage, as they load and again
    # at exit, would take a fifth of a small run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


for _command in (
    running.demo,
    starting.score,
    starting.init,
    running.freeze,
    running.run,
    reading.show,
    failures.failures,
    reading.status,
    reading.query,
    deciding.compare,
    history.history,
    deciding.gate,
    deciding.promote,
    labelling.sample,
    labelling.estimate,
    labelling.plan,
    response_theory.irt,
    response_theory.compact,
    report.report,
    suspects.suspects,
    keeping.export,
    keeping.forget,
    running.ui,
):
    main.add_command(_command)
