"""The command that writes the HTML report."""

from pathlib import Path

import click

from fourcounts.base.project import Project
from fourcounts.base.text import printable
from fourcounts.cli import options
from fourcounts.cli.reading import warn_of_changes
from fourcounts.cli.views.terminal import warn


@click.command()
@options.project
@click.option("-o", "--output", metavar="PATH", help="Default: DIR/warehouse/report.html.")
@click.option("--open", "opens", is_flag=True, help="Open it in the browser.")
@click.option(
    "--column",
    "columns",
    metavar="NAME",
    multiple=True,
    help="Include this column of the references, such as the items' text. Repeatable.",
)
@click.option(
    "--model",
    "models",
    metavar="M",
    multiple=True,
    help="Open on this model, and spend the page's room on its items. Repeatable.",
)
def report(
    project: Project, output: str | None, opens: bool, columns: tuple[str], models: tuple[str]
) -> None:
    """Write the scorecard as one HTML file that works offline, and print its path.

    Every run refreshes warehouse/report.html, without the items' text.

    \b
    fourcounts report --column county --output review.html --open
    """
    import webbrowser

    from fourcounts.actions.report import write

    target = Path(output).expanduser() if output else None
    path = write(project, target, columns=columns, models=models)
    warn_of_changes(project)
    click.echo(printable(str(path)))
    if opens and not webbrowser.open(path.resolve().as_uri()):
        warn("No browser could be started. Open the file yourself.")
