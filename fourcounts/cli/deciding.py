"""The commands that decide between models."""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from fourcounts.base.project import Project
from fourcounts.cli import options
from fourcounts.cli.views.terminal import say, warn

if TYPE_CHECKING:
    from fourcounts.deciding.comparison import Comparison
    from fourcounts.warehouse.selection import Choice

_EXIT_STATUS = {"pass": 0, "fail": 1, "inconclusive": 3}


@click.command()
@click.argument("baseline")
@click.argument("candidate")
@options.project
@options.choice
@click.option("--slice", "group", metavar="COLUMN=VALUE", help="Only the items of one group.")
@click.option(
    "--slice-value", metavar="VALUE", help="The value, where --slice names only a column."
)
@click.option("--items", is_flag=True, help="List what was fixed and what broke, costliest first.")
@options.columns
@options.output_format
def compare(
    project: Project,
    baseline: str,
    candidate: str,
    choice: "Choice",
    group: str | None,
    slice_value: str | None,
    items: bool,
    columns: tuple[str, ...],
    form: str,
) -> None:
    """Compare two models on the items that both have.

    As JSON it is an object: differences, transitions, warnings, tipping_points; with --items,
    items; and where labels were edited, from_labels. As CSV it is the differences, or the items.

    \b
    fourcounts compare prompt@previous prompt --slice difficulty=challenge
    """
    from fourcounts.actions import judging
    from fourcounts.cli.reading import warn_of_changes
    from fourcounts.cli.views.formats import print_json, print_rows
    from fourcounts.deciding.comparison import DIFFERENCE_COLUMNS

    if slice_value and not group:
        raise click.UsageError("--slice-value needs --slice.")
    if columns and not items:
        raise click.UsageError("--column needs --items.")
    name, equals, value = (group, "=", slice_value) if slice_value else (group or "").partition("=")
    cell = (name, value if equals else None) if name else None
    try:
        found, rubric, before, after = judging.compare(
            project, (baseline, candidate), choice, cell, list_items=items
        )
    finally:
        warn_of_changes(project)
    texts: list[str] = []
    if found.items is not None:
        found, texts = _with_texts(project, found, columns, form)
    differences = [{name: row[name] for name in DIFFERENCE_COLUMNS} for row in found.differences]
    if form == "json":
        names = ("transitions", "warnings", "tipping_points", *["items"] * items)
        names += ("from_labels",) * bool(found.from_labels)
        print_json({"differences": differences, **{name: getattr(found, name) for name in names}})
    elif form == "csv":
        print_rows(differences if found.items is None else found.items, form)
        warn(*(f"{row['code']}: {row['message']}" for row in found.warnings))
        if found.from_labels:
            from fourcounts.cli.views.comparison import of_label_edits

            say(" ".join(of_label_edits(found.from_labels, before, after)))
    else:
        from fourcounts.cli.views.comparison import print_comparison
        from fourcounts.cli.views.layout import page_for

        print_comparison(page_for(form), found, rubric, before, after, texts)


def _with_texts(
    project: Project, found: "Comparison", columns: tuple[str, ...], form: str
) -> tuple["Comparison", list[str]]:
    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.views.item_text import shown_columns

    with open_warehouse(project) as con:
        shown = shown_columns(con, columns, form)
        items = shown.added_to(found.items or [], found.question.reference)
    return replace(found, items=items), shown.names


@click.command()
@click.argument("candidate")
@click.option("--baseline", metavar="M", help="Default: the promoted model.")
@options.project
@options.choice
@options.output_format
def gate(
    project: Project, candidate: str, baseline: str | None, choice: "Choice", form: str
) -> None:
    """Judge a model by the rubric's gates. Exits 0 to pass, 1 to fail, 3 if inconclusive.

    \b
    fourcounts gate prompt-2 --baseline prompt-1 --format markdown
    """
    from fourcounts.actions import judging
    from fourcounts.cli.views.formats import print_rows

    run = judging.gate(project, candidate, baseline, choice)
    if form in ("json", "csv"):
        print_rows(run.rows, form)
    else:
        from fourcounts.cli.views.gate_report import print_gate
        from fourcounts.cli.views.layout import page_for

        print_gate(page_for(form), run)
    click.get_current_context().exit(_EXIT_STATUS[run.verdict])


@click.command()
@click.argument("model")
@options.project
def promote(project: Project, model: str) -> None:
    """Pin a model's revision as the baseline of gates and comparisons.

    \b
    fourcounts gate prompt-2 && fourcounts promote prompt-2
    """
    from fourcounts.actions import release
    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.reading import warn_of_changes
    from fourcounts.warehouse import selection

    with open_warehouse(project) as con:
        chosen = selection.find_model(con, model)
    warn_of_changes(project)
    doubt = release.promote(project, chosen)
    say(f"Promoted {chosen.name}, revision {chosen.revision}. It is now the default baseline.")
    warn(*filter(None, [doubt]))
