"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from fourcounts.base.files import signature
from fourcounts.base.metrics import SPLITS
from fourcounts.base.project import Project

Command = Callable[..., None]

folder = click.option(
    "-p",
    "--project",
    "folder",
    type=click.Path(readable=False),  # for the shell's completion
    metavar="DIR",
    help="The evaluation folder. Default: FOURCOUNTS_PROJECT, else the current folder.",
)
reference = click.option("--reference", metavar="VERSION", help="Default: the latest.")
columns = click.option(
    "--column",
    "columns",
    metavar="NAME",
    multiple=True,
    help="Show this column of the references. Repeatable. Default: the rubric's `show_columns`.",
)
output_format = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", "markdown"]),
    default="table",
    help="How to print the results. Default: table.",
)


def project(command: Command) -> Command:
    """Passes the evaluation folder as `project`, and keeps its stamp up to date."""

    @folder
    @functools.wraps(command)
    def wrapper(*, folder: str | None, **others: Any) -> None:
        found = Project.at(folder)
        before = signature(found.warehouse)
        try:
            command(project=found, **others)
        finally:  # a gate that fails, and a run that refuses a file, have published too
            if signature(found.warehouse) != before:
                from fourcounts.build.freshness import certify

                certify(found)

    return wrapper


def choice(command: Command) -> Command:
    """Passes the options that choose among results as `choice`."""

    @reference
    @click.option("--split", type=click.Choice(SPLITS), help="Default: the most held out.")
    @click.option("--weighting", metavar="NAME", help="Default: traffic if declared, else none.")
    @click.option("--since", metavar="BATCH", help="Only batches from this name on.")
    @click.option("--until", metavar="BATCH", help="Only batches up to and including this name.")
    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        from fourcounts.warehouse.selection import Choice

        names = ("reference", "split", "weighting", "since", "until")
        command(choice=Choice(*(values.pop(name) for name in names)), **values)

    return wrapper
