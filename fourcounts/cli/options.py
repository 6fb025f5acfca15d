"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from fourcounts.metrics import SPLITS
from fourcounts.project import Project

Command = Callable[..., None]

folder = click.option(
    "-p",
    "--project",
    "folder",
    metavar="DIR",
    help="The evaluation folder. Default: FOURCOUNTS_PROJECT, else the current folder.",
)
output_format = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", "markdown"]),
    default="table",
    help="How to print the results. Default: table.",
)


def project(command: Command) -> Command:
    """Passes the evaluation folder as `project`."""

    @folder
    @functools.wraps(command)
    def wrapper(*, folder: str | None, **others: Any) -> None:
        command(project=Project.at(folder), **others)

    return wrapper


def choice(command: Command) -> Command:
    """Passes --reference, --split and --weighting as `choice`."""

    @click.option("--reference", metavar="VERSION", help="Default: the latest.")
    @click.option("--split", type=click.Choice(SPLITS), help="Default: the most held out.")
    @click.option("--weighting", metavar="NAME", help="Default: traffic if declared, else none.")
    @functools.wraps(command)
    def wrapper(*, reference: str, split: str, weighting: str, **others: Any) -> None:
        from fourcounts.warehouse.selection import Choice

        command(choice=Choice(reference, split, weighting), **others)

    return wrapper
