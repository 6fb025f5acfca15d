"""The commands that learn about the items from the models' responses."""

import sys
from typing import Any

import click

from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.base.project import Project
from fourcounts.base.text import count, listing
from fourcounts.cli import options
from fourcounts.cli.reading import warn_if_stale, warn_of_changes
from fourcounts.cli.views.terminal import progress, say, warn


@click.command()
@options.project
@options.reference
@click.option(
    "--kind", type=click.Choice(["1pl", "2pl"]), help="Default: 2pl, or 1pl with few models."
)
@click.option("--keep", is_flag=True, help="Print the models on the scale as it is; do not refit.")
@options.output_format
def irt(project: Project, reference: str | None, kind: str | None, keep: bool, form: str) -> None:
    """Fit item difficulty and model ability by item response theory.

    It prints each model's ability, and fills irt_items, irt_models and irt_fit. Later runs place
    new models on the same scale, until this command fits it again.

    \b
    fourcounts irt --kind 1pl
    """
    from fourcounts.actions import fit_irt
    from fourcounts.cli.views.formats import print_rows

    if keep and kind:
        raise click.UsageError("Give --keep or --kind, not both.")
    reference = fit_irt.version(project, reference)
    if not keep:
        with progress() as step:
            fit_irt.fit_scale(project, reference, kind, step)
    if not (fits := _read(project, reference, "irt_fit", "kind")):
        raise InputError(f"No scale has been fitted on {reference}. Run this without --keep.")
    fit, models = fits[0], _read(project, reference, "irt_models", "ability DESC, model_version")
    shown = ["model_version", "ability", "ability_se", "n_items", "in_population", "fits_scale"]
    if form != "table":
        print_rows(models, form, shown)
    elif models:
        _print_abilities(models)
    if fit["kind"] != "none":
        say(
            f"{fit['kind'].upper()} scale from {count(fit['n_models'], 'model')} and "
            f"{count(fit['n_items'], 'item')}, of which {fit['n_constant']:,} are constant and "
            f"{fit['n_misfitting']:,} misfit."
        )
    if fit["held_out_log_loss"] is not None:
        say(
            f"Log loss on held-out responses: {fit['held_out_log_loss']:.3f}, against the "
            f"baseline's {fit['baseline_log_loss']:.3f}."
        )
    warn(*filter(None, [fit["note"]]))
    for note in dict.fromkeys(model["note"] for model in models if model["note"]):
        names = [f"`{model['model_version']}`" for model in models if model["note"] == note]
        warn(f"{'Each of ' * (len(names) > 1)}{listing(names, 3)}: {note}")
    warn_of_changes(project)


@click.command()
@options.project
@options.reference
@click.option(
    "--items", "size", type=click.IntRange(min=2), metavar="N", help="How many. Default: 100."
)
@click.option("--split", type=click.Choice(SPLITS), help="Default: the most held out.")
@click.option(
    "--family-separator",
    "separator",
    metavar="TEXT",
    help="A model's family is its name up to this. Default: the first of __ / : - _ in any name.",
)
@click.option(
    "--estimates", is_flag=True, help="Print the estimates for models run on the set; keep the set."
)
@options.output_format
def compact(
    project: Project,
    reference: str | None,
    size: int | None,
    split: str | None,
    separator: str | None,
    estimates: bool,
    form: str,
) -> None:
    """Choose a few weighted items that stand for the whole evaluation.

    A model that is then run on these alone gets an estimate of its strict accuracy in
    compact_estimates, and no scorecard.

    \b
    fourcounts compact --items 100 --format csv
    """
    from fourcounts.actions import fit_irt
    from fourcounts.cli.views.formats import print_rows

    if estimates and (size or split or separator):
        raise click.UsageError("--estimates keeps the set, so it takes no option that chooses one.")
    reference = fit_irt.version(project, reference)
    if estimates:
        found = _read(project, reference, "compact_estimates", "model_version, method")
        shown = ["model_version", "method", "estimate", "ci_low", "ci_high"]
        print_rows([{name: row[name] for name in shown} for row in found], form, shown)
        notes = dict.fromkeys(f"`{row['model_version']}`: {row['note']}" for row in found)
        say("\n".join(notes) or f"No model was run on a compact set of {reference} alone.")
    else:
        with progress() as step:
            fit_irt.choose_compact(project, reference, size or 100, split, separator, step)
        items = _read(project, reference, "compact_items", "item_id")
        print_rows([{"item_id": row["item_id"], "weight": row["weight"]} for row in items], form)
        trials = _read(project, reference, "compact_validation", "held_out DESC, method")
        _say_errors([trial for trial in trials if trial["mean_error"] is not None])
        warn(*dict.fromkeys(trial["note"] for trial in trials if trial["note"]))
    warn_of_changes(project)


def _print_abilities(models: list[dict[str, Any]]) -> None:
    from fourcounts.base.figures import UNDEFINED
    from fourcounts.cli.views.layout import QUIET, Page

    def line(model: dict[str, Any]) -> list[str]:
        marks = ["new"] * (not model["in_population"])
        marks += ["fits poorly"] * (model["fits_scale"] is False)
        estimate = (model["ability"], model["ability_se"])
        return [
            model["model_version"],
            *(UNDEFINED if value is None else f"{value:.2f}" for value in estimate),
            f"{model['n_items']:,}",
            ", ".join(marks),
        ]

    page = Page(fit=sys.stdout.isatty())
    header = ["Model", "Ability", "Std. error", "Items", ""]
    page.table(header, list(map(line, models)), [False, True, True, True, False], names=0)
    page.gap()
    page.note("Ability is 0 for the fitted models' average; 1 is their standard deviation.", QUIET)


def _say_errors(trials: list[dict[str, Any]]) -> None:
    if trials:
        say("Mean error of the estimate, in percentage points, on held-out")
    for held_out in dict.fromkeys(trial["held_out"] for trial in trials):
        own = [trial for trial in trials if trial["held_out"] == held_out]
        errors = ", ".join(f"{trial['method']} {100 * trial['mean_error']:.1f}" for trial in own)
        say(f"  {held_out}: {errors}; random items {100 * own[0]['random_error']:.1f}")


def _read(project: Project, reference: str, table: str, order: str) -> list[dict[str, Any]]:
    from fourcounts.base.database import rows
    from fourcounts.build.opening import open_warehouse

    with open_warehouse(project) as con:
        found = rows(con, f"FROM {table} WHERE reference_version = ? ORDER BY {order}", reference)
    warn_if_stale(found, f"`{table}`")
    return found
