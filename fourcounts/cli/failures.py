"""The command that lists a model's wrong items."""

from typing import TYPE_CHECKING

import click

from fourcounts.base.metrics import ALL, OUTCOMES
from fourcounts.base.project import Project
from fourcounts.base.text import count
from fourcounts.cli import options
from fourcounts.cli.reading import select
from fourcounts.cli.views.terminal import say

if TYPE_CHECKING:
    from fourcounts.base.database import Row
    from fourcounts.warehouse.selection import Choice


@click.command()
@click.argument("model")
@options.project
@options.choice
@click.option(
    "--outcome",
    "outcomes",
    type=click.Choice([*OUTCOMES, "all"]),
    metavar="KIND",
    multiple=True,
    help=f"Only this outcome: {', '.join(OUTCOMES)}, or all.",
)
@click.option(
    "--label",
    "labels",
    metavar="LABEL",
    multiple=True,
    help="Only where the reference is this label, or in this bucket.",
)
@click.option("--predicted", metavar="LABEL", multiple=True, help="The same, for the answer.")
@click.option("--slice", "groups", metavar="COLUMN=VALUE", multiple=True, help="Only this group.")
@options.columns
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    help="How many to list; 0 for all. Default: 20 in a table or Markdown, else all.",
)
@options.output_format
def failures(
    project: Project,
    *,
    model: str,
    choice: "Choice",
    outcomes: tuple[str, ...],
    labels: tuple[str, ...],
    predicted: tuple[str, ...],
    groups: tuple[str, ...],
    columns: tuple[str, ...],
    limit: int | None,
    form: str,
) -> None:
    """List a model's wrong items, costliest first.

    Repeat a filter to allow several values. With several labels an item, it says what was missed
    and what was added, and --label and --predicted name those.

    \b
    fourcounts failures prompt-2 --label rental --predicted for_sale --column county
    """
    from fourcounts.cli.views.formats import print_rows
    from fourcounts.cli.views.item_text import shown_columns
    from fourcounts.warehouse import item_filters

    selection = select(project, model, choice)
    texts = shown_columns(selection.con, columns, form, "failures").names
    whole = form in ("json", "csv")
    limit = (0 if whole else 20) if limit is None else limit
    filters = item_filters.Filters(outcomes, labels, predicted, groups)
    found = selection.read(
        "filtered_items", limit=limit, **item_filters.variables(selection, filters)
    )
    if whole:
        print_rows(found, form, [column[0] for column in selection.con.description[:-1]])
    else:
        print_rows(_plain(found), form, _brief(found), texts)
    n_all = found[0]["n_all"] if found else 0
    which = f": {count(n_all, 'item')} with {filters}" if str(filters) else ""
    more = " There are more: raise --limit." * (n_all > len(found))
    say(f"{selection.model} on {selection.reference}, {selection.split} split{which}.{more}")


def _brief(found: "list[Row]") -> list[str]:
    """Two sets take too much room, and what differs says more."""
    are_sets = any(row["missed"] is not None for row in found)
    return [
        *("rank", "item_id"),
        *["trial"] * any(row["trial"] != ALL for row in found),
        "outcome",
        *(("missed", "added") if are_sets else ("reference", "predicted")),
        *["cost"] * any(row["cost"] is not None for row in found),
        *["unit"] * any(row["unit"] != row["item_id"] for row in found),
    ]


def _plain(found: "list[Row]") -> "list[Row]":
    return [row | {key: ", ".join(row[key] or ()) for key in ("missed", "added")} for row in found]
