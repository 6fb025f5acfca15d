"""The commands that start from a user's own files."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fourcounts.base.metrics import SPLITS
from fourcounts.base.text import count, listing
from fourcounts.cli import options
from fourcounts.cli.views.terminal import say, warn

if TYPE_CHECKING:
    from fourcounts.actions.drafting.choices import Doubt, Draft, Entry, Flags
    from fourcounts.base.database import Connection
    from fourcounts.rubric.model import Rubric

_PATH = click.Path(path_type=Path)
_ROLES = {"item_id": "id", "label": "answers"}


class _TakesLists(click.Command):
    """Reads `--flag a b` as `--flag a --flag b`, where the option's metavar ends in dots."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = {p.opts[0] for p in self.params if (p.metavar or "").endswith("...")}
        spread: list[str] = []
        flag = ""
        for arg in args:
            if arg.startswith("-"):
                flag = arg.partition("=")[0]
            elif flag in lists and spread[-1] != flag:
                spread.append(flag)
            spread.append(arg)
        return super().parse_args(ctx, spread)


def _column_options(command: options.Command) -> options.Command:
    for option in (
        click.option(
            "--set",
            multiple=True,
            metavar="KEY=VALUE",
            help="How to read another tool's output, as in scorer=answer. Repeatable.",
        ),
        click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
        click.option("--positive", metavar="LABEL", help="The label that you want to catch."),
        click.option("--slice", multiple=True, metavar="COLUMN...", help="Groups to report on."),
        click.option("--unit", metavar="COLUMN", help="What names one independent case."),
        click.option("--split-column", metavar="COLUMN", help="Dev, validation or test."),
        click.option("--id", metavar="COLUMN", help="The item's id, or '(row)' in a single sheet."),
    ):
        command = option(command)
    return command


@click.command(cls=_TakesLists)
@click.argument("target", metavar="DIR", type=_PATH, required=False)
@click.option("-p", "--project", type=_PATH, metavar="DIR", help="The same as DIR.")
@click.option(
    "--references",
    required=True,
    type=_PATH,
    metavar="FILE",
    help="The right answers, or a folder of batches.",
)
@click.option(
    "--predictions",
    multiple=True,
    type=_PATH,
    metavar="FILE...",
    help="Each model's file, or folder of shards. Default: other columns of the references.",
)
@click.option("--reference", metavar="COLUMN", help="The column of right answers.")
@click.option("--predicted", multiple=True, metavar="COLUMN...", help="A column for each model.")
@_column_options
@click.option(
    "--prediction-id", multiple=True, metavar="COLUMN...", help="The id, in files of predictions."
)
@click.option("--confidence", metavar="COLUMN", help="From 0 to 1, in the predicted label.")
@click.option("--score", metavar="COLUMN", help="Higher means the positive label.")
@click.option("--threshold", type=float, metavar="X", help="For a file that has only scores.")
def init(
    target: Path | None,
    project: Path | None,
    references: Path,
    predictions: tuple[Path, ...],
    **given: Any,
) -> None:
    """Draft an evaluation folder from your files, which stay where they lie.

    It finds the columns by name and by content, and says what it chose. Where it cannot tell, it
    asks on a terminal, and otherwise names the option to give. It overwrites nothing.

    \b
    fourcounts init my-eval --references gold.csv --predictions runs/*.jsonl
    fourcounts init my-eval --references tickets.xlsx --unit Customer
    """
    from fourcounts.actions.drafting import folder
    from fourcounts.actions.drafting.choices import Flags

    if (target := target or project) is None:
        raise click.UsageError("Name a folder for the evaluation, before the options.")
    folder.refuse_to_overwrite(target)
    draft = _draft(references, predictions, Flags(**given))
    folder.write(draft, target)
    _say_columns(draft)
    _say_rubric(draft)
    if draft.slices:
        say(f"Slices: {listing(draft.slices)}")
    strays = [
        f"{model.name} has answers that are no label, and count as invalid: "
        f"{folder.strays(model)}. See sources.yaml."
        for model in draft.models
        if model.strays
    ]
    tables = dict.fromkeys(entry.table for entry in (draft.references, *draft.models))
    totals = [
        f"{table.path}: taken for totals, and left out: {listing(table.closing_rows)}."
        for table in tables
        if table.closing_rows
    ]
    for message in (*totals, *draft.warnings, *strays):
        warn(message)
    where = shlex.quote(str(target))
    say(f"\nWrote rubric.yaml and sources.yaml in {target}. The rubric asks you two questions:")
    say("  1. Which mistakes cost something? So far, all count the same.")
    perhaps = f" Perhaps: {listing(draft.likely_units)}." * bool(draft.likely_units)
    say(f"  2. What is one independent case? So far, each {draft.unit or 'row'}.{perhaps}")
    if draft.n_test_rows:
        every = "All " * (draft.n_test_rows == draft.references.table.n_rows)
        say(
            f"{every}{count(draft.n_test_rows, 'test row')} will be held back until you settle the "
            f"rubric and run: fourcounts freeze -p {where}"
        )
    say(f"Next: fourcounts run -p {where} && fourcounts show -p {where}")


@click.command(cls=_TakesLists)
@click.argument("file", type=_PATH)
@click.option("--reference", metavar="COLUMN", help="The column of right answers.")
@click.option("--predicted", multiple=True, metavar="COLUMN...", help="A column for each model.")
@_column_options
@click.option("--rubric", type=_PATH, metavar="FILE", help="Default: the references' labels.")
@click.option("--split", type=click.Choice(SPLITS), help="Default: the most held out.")
@options.output_format
def score(file: Path, rubric: Path | None, split: str | None, form: str, **given: Any) -> None:
    """Score the models in one file at once. Nothing is stored, and no split is held back.

    Columns that are not named are found as `init` finds them. As JSON or CSV, it prints each
    model's rows of the table `metrics`.

    \b
    fourcounts score tickets.csv --reference Verified --predicted old new --unit Customer
    """
    from fourcounts.actions.drafting import plan
    from fourcounts.actions.drafting.choices import Flags
    from fourcounts.actions.score import score_sources
    from fourcounts.base.database import rows

    if file.is_dir():
        raise click.UsageError(f"{file} is a folder. Name one file, or use `fourcounts init`.")
    flags = Flags(**given)
    # A rubric's `positive` may be a bucket, of which the file knows nothing.
    draft = _draft(file, (), replace(flags, positive=None) if rubric else flags)
    draft.slices = draft.slices if flags.slice else []
    terms = _amended(rubric, draft, flags) if rubric else plan.rubric_of(draft)
    _say_columns(draft)
    if not rubric:
        _say_rubric(draft)
    con = score_sources(plan.sources_of(draft), terms)._warehouse()
    failed = rows(con, "SELECT DISTINCT message FROM checks WHERE NOT passed ORDER BY 1")
    for message in (*draft.warnings, *(row["message"] for row in failed)):
        warn(message)
    if not terms.unit:
        for name, evidence in list(draft.likely_units.items())[:1]:
            warn(
                f"The intervals take each row as independent. If `{name}` names one case "
                f"({evidence}), give --unit {shlex.quote(name)}."
            )
    _print_scores(con, split, form)


def _draft(references: Path, predictions: tuple[Path, ...], flags: "Flags") -> "Draft":
    from fourcounts.actions.drafting import plan
    from fourcounts.actions.drafting.choices import Doubt
    from fourcounts.base.database import connect

    with connect() as con:
        tables = plan.read(con, references, predictions, flags)
        while True:
            try:
                return plan.decide(*tables, flags)
            except Doubt as doubt:
                if not (sys.stdin.isatty() and sys.stderr.isatty()):
                    raise
                flags = _ask(doubt, flags)


def _ask(doubt: "Doubt", flags: "Flags") -> "Flags":
    names = list(doubt.choices)
    say(doubt.question)
    for number, (name, sample) in enumerate(doubt.choices.items(), 1):
        say(f"  {number}. {name}{sample}")
    before, number_of = getattr(flags, doubt.key), click.IntRange(1, len(names))

    def several(text: str) -> tuple[str, ...]:
        parts = text.replace(",", " ").split() or [text]
        return tuple(names[number_of(part) - 1] for part in parts)

    answer: Any
    if isinstance(before, tuple):
        answer = before + click.prompt("Numbers", value_proc=several, err=True)
    else:
        answer = names[click.prompt("Number", type=number_of, err=True) - 1]
    return replace(flags, **{doubt.key: answer})


def _amended(path: Path, draft: "Draft", flags: "Flags") -> "Rubric":
    """The user's rubric, with what the options set."""
    from fourcounts.base import settings_file
    from fourcounts.rubric.model import Rubric

    rubric = settings_file.load(Rubric, path)
    changes = {"unit": draft.unit, "slices": draft.slices, "positive": flags.positive}
    keys = rubric.model_dump(exclude_unset=True) | {k: v for k, v in changes.items() if v}
    return settings_file.from_mapping(Rubric, keys, path.name)


def _say_columns(draft: "Draft") -> None:
    truth = draft.references
    say(f"References: {truth.table.path}, {count(truth.table.n_rows, 'row')} ({_roles(truth)})")
    for model in draft.models:
        file = "" if model.table is truth.table else f"{model.table.path}, "
        who = "Models by column" if "model" in model.columns else "Model"
        say(f"{who} {model.name}: {file}{_roles(model)}")


def _roles(entry: "Entry") -> str:
    parts = [f"read as {entry.table.tool}"] * bool(entry.table.tool)
    parts += [
        f"{_ROLES.get(role, role)} from `{column.name}`"
        for role, column in entry.columns.items()
        if not role.startswith("own_")
    ]
    parts += [f"the JSON field `{entry.json_field}`"] * bool(entry.json_field)
    parts += [f"positive from a score of {entry.threshold}"] * (entry.threshold is not None)
    return ", ".join(parts)


def _say_rubric(draft: "Draft") -> None:
    say(f"Labels: {listing(draft.labels, 12)}")
    for title, found in {
        "Positive": [draft.positive] if draft.positive else [],
        'Predictions taken for "no answer"': draft.abstain,
        'References taken for "a person could not tell"': draft.unanswerable,
    }.items():
        if found:
            say(f"{title}: {listing(found)}")


def _print_scores(con: "Connection", split: str | None, form: str) -> None:
    from fourcounts.cli.views.formats import print_rows
    from fourcounts.cli.views.layout import page_for
    from fourcounts.cli.views.leaderboard import leaderboard, print_leaderboard
    from fourcounts.cli.views.scorecard import Scorecard
    from fourcounts.warehouse.selection import Choice, select

    chosen = select(con, None, Choice(split=split))
    scored = con.execute("SELECT DISTINCT split FROM scorecard ORDER BY 1").fetchall()
    if others := [name for (name,) in scored if name != chosen.split]:
        say(f"This is the {chosen.split} split alone. --split shows {' or '.join(others)}.")
    board = leaderboard(chosen)
    cards = [replace(chosen, model=row["model_version"]) for row in board]
    if form in ("json", "csv"):
        order = "slice != '(all)', slice, slice_value, class != '(all)', class, metric"
        tables = (c.read("selected", table="metrics", weighted=True, order=order) for c in cards)
        print_rows([row for table in tables for row in table], form)
        return
    page = page_for(form)
    for card in cards:
        page.gap()
        Scorecard(card, page).print()
    if len(board) > 1:
        page.gap()
        print_leaderboard(page, chosen, board)
