"""The commands for a pool with few labels."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fourcounts.base.metrics import SPLITS
from fourcounts.base.project import Project
from fourcounts.cli import options
from fourcounts.cli.views.terminal import progress, warn

if TYPE_CHECKING:
    from fourcounts.warehouse.selection import Choice

_split = click.option(
    "--split", type=click.Choice(SPLITS), help="Default: the most held out that lacks labels."
)


@click.command()
@click.option("--items", type=click.IntRange(1), metavar="N", help="How many items to draw.")
@click.option("--units", type=click.IntRange(1), metavar="N", help="Or how many whole units.")
@click.option("--for", "model", required=True, metavar="M", help="The model to draw for.")
@click.option("--against", metavar="B", help="Draw for the difference from this model.")
@click.option("--metric", metavar="NAME", help="Default: share, or with --against `rank_by`.")
@click.option("--class", "class_", metavar="C", help="Its label or bucket. Default: `positive`.")
@click.option("--seed", type=int, metavar="S", help="Of a new draw's random order. Default: 0.")
@click.option(
    "--column", "columns", multiple=True, metavar="TEXT", help="Show this column. Repeatable."
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The sheet, as .xlsx or .csv. Default: samples/round-N.xlsx.",
)
@options.project
@options.reference
@_split
@options.output_format
def sample(
    project: Project,
    items: int | None,
    units: int | None,
    model: str,
    against: str | None,
    metric: str | None,
    class_: str | None,
    seed: int | None,
    columns: tuple[str, ...],
    output: Path | None,
    reference: str | None,
    split: str | None,
    form: str,
) -> None:
    """Draw the next items to label, and write a sheet for the labeller.

    The draw is recorded in samples/draws.json, which belongs in version control. A later round
    continues it.

    \b
    fourcounts sample --items 200 --for judge --column text
    """
    from fourcounts.actions import sampling
    from fourcounts.cli.views.draws import print_draw
    from fourcounts.pool.asking import Wish

    if (items is None) == (units is None):
        raise click.UsageError("Say how many to draw, with either --items or --units.")
    size, by_unit = items or units or 0, units is not None
    wish = Wish(size, model, against, metric, class_, seed, by_unit, reference, split)
    with progress() as step:
        sampled = sampling.sample(project, wish, columns, output, step)
    warn(*sampled.warnings)
    print_draw(project, sampled, form)


@click.command()
@click.argument("model")
@click.option("--against", metavar="B", help="Give the model's figures minus this one's.")
@click.option("--slice", "column", metavar="COLUMN", help="For each value of it, such as batch.")
@options.project
@options.reference
@_split
@options.output_format
def estimate(
    project: Project,
    model: str,
    against: str | None,
    column: str | None,
    reference: str | None,
    split: str | None,
    form: str,
) -> None:
    """Say what is true of the whole pool, from a model's answers and a few labels.

    \b
    fourcounts estimate judge --slice batch
    """
    from fourcounts.actions import sampling
    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.reading import warn_of_changes
    from fourcounts.cli.views.formats import print_rows

    open_warehouse(project).close()
    warn_of_changes(project)
    found = sampling.estimate(project, model, against, column, reference, split)
    if form in ("json", "csv"):
        print_rows(found.rows, form)
    else:
        from fourcounts.cli.views.estimates import print_estimates
        from fourcounts.cli.views.layout import page_for

        print_estimates(page_for(form), found, model, against)


@click.command()
@click.argument("model")
@click.option("--against", "--baseline", metavar="B", help="Default: the promoted model.")
@click.option(
    "--gap",
    type=click.FloatRange(0, min_open=True),
    metavar="X",
    help="How far from its limit a figure must be to matter. Default: as far as it seems.",
)
@options.project
@options.choice
@options.output_format
def plan(
    project: Project,
    model: str,
    against: str | None,
    gap: float | None,
    choice: "Choice",
    form: str,
) -> None:
    """Say about how many more labels would decide each rule of a model's gate.

    \b
    fourcounts plan judge --gap 0.03
    """
    from fourcounts.actions import planning
    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.reading import warn_of_changes
    from fourcounts.cli.views.formats import print_rows
    from fourcounts.cli.views.gate_report import PLAN_COLUMNS, print_plan
    from fourcounts.cli.views.layout import page_for
    from fourcounts.warehouse import selection

    if gap is not None and not math.isfinite(gap):
        raise click.UsageError("--gap takes a number, such as 0.03 for three points.")
    with open_warehouse(project) as con:
        own = selection.find_model(con, model)
        rival = None if against is None else selection.find_model(con, against)
        question = selection.question_of(con, choice)
    warn_of_changes(project)
    run = planning.plan(project, own, rival, question, gap)
    if form in ("json", "csv"):
        print_rows(run.rows, form, PLAN_COLUMNS)
    else:
        print_plan(page_for(form), run, gap)
