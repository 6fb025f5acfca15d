"""The commands that take things out of the warehouse: as copies, or for good."""

import sys

import click

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.base.text import count, printable
from fourcounts.cli import options
from fourcounts.cli.reading import warn_of_changes
from fourcounts.cli.views.terminal import progress, say, warn


@click.command()
@click.argument("tables", metavar="[TABLE]...", nargs=-1)
@options.project
@click.option("-o", "--output", metavar="PATH", help="A file or a folder. Default: DIR/export/.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["parquet", "csv", "xlsx"]),
    help="Default: by the suffix of PATH, else parquet.",
)
@click.option("--standalone", is_flag=True, help="One DuckDB file, with the views as tables.")
@click.option(
    "--all-revisions", is_flag=True, help="Every revision's outcomes, failures and predictions."
)
def export(
    project: Project,
    tables: tuple[str],
    output: str | None,
    form: str | None,
    standalone: bool,
    all_revisions: bool,
) -> None:
    """Write tables as Parquet, CSV or xlsx, or as one DuckDB file.

    With no TABLE, it writes every table and view. It prints the path of each file.

    \b
    fourcounts export scorecard failures --output review.xlsx
    """
    from fourcounts.actions.export import export as write

    if standalone and form:
        raise click.UsageError("Give --standalone or --format, not both.")
    with progress() as step:
        paths = write(
            project,
            tables,
            output,
            "duckdb" if standalone else form,
            step,
            all_revisions=all_revisions,
        )
    warn_of_changes(project)
    for path in paths:
        click.echo(printable(str(path)))
    say(f"Exported {count(len(paths), 'file')}.")


@click.command()
@click.argument("model", required=False)
@options.project
@click.option("--reference", metavar="VERSION", help="Forget this reference version instead.")
@click.option("--even-promoted", is_flag=True, help="Allow forgetting the promoted model.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
def forget(
    project: Project, model: str | None, reference: str | None, even_promoted: bool, yes: bool
) -> None:
    """Remove a model, a revision or a reference version, with its history.

    It says what will go, and asks. Input files are never deleted, and one that is left in the
    folder is read again by the next run.

    \b
    fourcounts forget prompt@2
    """
    from fourcounts.actions.forget import Target, preview, remove
    from fourcounts.pipelines.launcher import tell_dagster

    if model is not None and reference is None:
        target = Target("predictions", model, even_promoted)
    elif model is None and reference is not None:
        target = Target("references", reference)
    else:
        raise click.UsageError("Name either a MODEL or a --reference.")
    loss = preview(project, target)
    say(
        "\n  ".join(
            [f"This removes {loss.subject} for good{':' if loss.items else '.'}", *loss.items]
        )
    )
    say("Looks at test, freezes and seals stay on record.")
    warn(*loss.warnings)
    if not yes:
        if not (sys.stdin and sys.stdin.isatty()):
            raise InputError("Nothing was forgotten: there is no terminal to ask on. Add --yes.")
        if not _agrees():
            raise InputError("Nothing was forgotten.")
    with progress() as step:
        remove(project, target, loss, step)
        tell_dagster(project)
    say(f"Forgot {loss.subject}.")


def _agrees() -> bool:
    try:
        return click.confirm("Forget it?", err=True)
    except click.Abort:  # its exit status would be that of a failed gate
        return False
