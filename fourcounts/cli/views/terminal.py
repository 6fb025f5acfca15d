"""Messages and progress, on standard error. Users' text is never read as markup or escapes."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator

import click

from fourcounts.base.text import printable

MOST_WARNINGS = 10


def say(message: str, *, prefix: str = "", colour: str | None = None) -> None:
    lines = "\n".join(printable(line) for line in message.split("\n"))
    styled = prefix if os.environ.get("NO_COLOR") else click.style(prefix, fg=colour, bold=True)
    click.echo(f"{styled}{lines}" if prefix else lines, err=True)


def complain(message: str) -> None:
    say(message, prefix="Error: ", colour="red")


def complain_of_file(error: OSError) -> None:
    complain(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.")


def warn(*messages: str) -> None:
    for message in messages[:MOST_WARNINGS]:
        say(message, prefix="Warning: ", colour="yellow")
    if (more := len(messages) - MOST_WARNINGS) > 0:
        say(f'{more:,} more warnings: fourcounts query "FROM checks WHERE NOT passed"')


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal. Elsewhere a line for each step, but only for the first few files."""
    if not sys.stderr.isatty():
        steps: list[str] = []

        def log(step: str) -> None:
            steps.append(step.split(" ")[0])
            if steps[-1] != "Reading" or steps.count("Reading") <= 5:
                say(step)
            elif steps.count("Reading") == 6:
                say("Reading more files")

        yield log
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Looking for changes") as status:
        yield lambda step: status.update(Text(printable(step)))
