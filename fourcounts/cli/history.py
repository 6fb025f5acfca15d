"""The command that follows a model through its revisions."""

import click

from fourcounts.base.metrics import SPLITS
from fourcounts.base.project import Project
from fourcounts.cli import options
from fourcounts.cli.reading import warn_if_stale, warn_of_changes
from fourcounts.cli.views.terminal import say, warn

_FLIPS = ["item_id", "reference", "flips", "right_in", "wrong_in", "predicted"]


@click.command()
@click.argument("model")
@options.project
@options.reference
@click.option(
    "--split", type=click.Choice(SPLITS), help="Default: the most held out with every revision."
)
@click.option("--items", is_flag=True, help="Only the items that keep flipping, and all of them.")
@options.columns
@options.output_format
def history(
    project: Project,
    model: str,
    reference: str | None,
    split: str | None,
    items: bool,
    columns: tuple[str, ...],
    form: str,
) -> None:
    """Score every revision of a model on today's labels, each against the one before.

    As JSON or CSV, it is the model's rows of the table `revision_scores`, with what label edits
    have added to each.

    \b
    fourcounts history prompt --column text
    """
    from fourcounts.actions.history import history as read
    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.views import history as view
    from fourcounts.cli.views.formats import print_rows
    from fourcounts.cli.views.item_text import shown_columns
    from fourcounts.cli.views.layout import page_for
    from fourcounts.warehouse.selection import Choice

    con = open_warehouse(project)
    warn_of_changes(project)
    shown = shown_columns(con, columns, form)
    found = read(project, con, model, Choice(reference, split))
    flipping = shown.added_to(found.flipping, found.selection.reference)
    if form in ("json", "csv"):
        print_rows(*(flipping, form, _FLIPS + shown.names) if items else (found.revisions, form))
        for line in view.absences(found):
            say(line)
    else:
        page = page_for(form)
        if not items:
            view.print_revisions(page, found)
        view.print_flips(page, found, flipping, shown.names, is_whole=items)
    moved = "SELECT message FROM checks WHERE check_name = 'ids_keep_their_rows' AND NOT passed"
    warn(*(message for (message,) in con.execute(moved).fetchall()))
    warn_if_stale(found.revisions, "this history")
