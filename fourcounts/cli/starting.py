"""The commands that start from a user's own files."""

import functools
import shlex
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.cli import options

if TYPE_CHECKING:
    from fourcounts.actions.drafting.choices import Draft, Flags
    from fourcounts.actions.gathering import Given

_PATH = click.Path(path_type=Path)
_INPUT = click.Path()  # as text, since it may be a URL
_OPTIONS = (
    ("--reference", "COLUMN", "The column of right answers."),
    ("--predicted", "COLUMN...", "A column of answers or scores for each model."),
    ("--id", "COLUMN", "The item's id, or '(row)' in a single sheet."),
    ("--prediction-id", "COLUMN...", "The id, in files of predictions."),
    ("--confidence", "COLUMN", "From 0 to 1, in the predicted label."),
    ("--score", "COLUMN", "Higher means the positive label."),
    ("--threshold", "X", "The score from which an item is positive."),
    ("--split-column", "COLUMN", "Dev, validation or test; or '(none)'."),
    ("--weight", "COLUMN", "Each item's sampling weight."),
    ("--unit", "COLUMN", "What names one independent case."),
    ("--slice", "COLUMN...", "Groups to report on."),
    ("--positive", "LABEL", "The label that you want to catch."),
    ("--label", "LABEL", "A label that would not be taken for one, such as NA. Repeatable."),
    ("--ignore", "LABEL", "A reference label whose rows to leave out. Repeatable."),
    ("--alias", "ANSWER=LABEL", "A model's word for a label. Repeatable."),
    (
        "--extract",
        "PATTERN",
        "Where a reply has its label; or json=FIELD, or match=last. Repeatable.",
    ),
    ("--multi-label", "", "An item has any number of labels."),
    ("--single-label", "", "Each cell is one label, whatever marks it holds."),
    ("--separator", "TEXT", "What lies between a cell's labels, if not one of | ; and a comma."),
    ("--none", "WORD", "A word for an item with none of the labels. Repeatable."),
    ("--blank", "none|unknown", "What an empty cell means, where an item has several labels."),
    ("--ranked", "COLUMN...", "A model's lists of answers, the best first."),
    ("--buckets", "COLUMN...", "What groups the labels: a column, or a mark in them such as /."),
    ("--ordered", "", "The labels are grades. --label gives their order, if no number does."),
    ("--sheet", "NAME", "The sheet of a workbook."),
    ("--set", "KEY=VALUE", "How to read another tool's output, as in scorer=answer. Repeatable."),
)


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
    """The options that are the fields of `Flags`."""
    for flag, metavar, text in reversed(_OPTIONS):
        kind = (
            click.Choice(metavar.split("|")) if "|" in metavar else {"X": float}.get(metavar, str)
        )
        is_list = metavar.endswith("...") or text.endswith("Repeatable.")
        takes: dict[str, Any] = {"metavar": metavar, "type": kind, "multiple": is_list}
        command = click.option(flag, help=text, **takes if metavar else {"is_flag": True})(command)
    return command


@click.command(cls=_TakesLists)
@click.argument("target", metavar="DIR", type=_PATH, required=False)
@click.option("-p", "--project", type=_PATH, metavar="DIR", help="The same as DIR.")
@click.option(
    "--references",
    type=_INPUT,
    metavar="FILE",
    help="The right answers, or a folder of batches. Without them, no item has a label yet.",
)
@click.option(
    "--predictions",
    multiple=True,
    type=_INPUT,
    metavar="FILE...",
    help="Each model's file, or folder of shards. Default: other columns of the references.",
)
@_column_options
def init(
    target: Path | None,
    project: Path | None,
    references: str | None,
    predictions: tuple[str, ...],
    **given: Any,
) -> None:
    """Draft an evaluation folder from your files, which stay where they lie.

    It finds the columns by name and by content, and says what it chose. Where it cannot tell, it
    asks on a terminal, and otherwise prints the commands to choose from. It overwrites
    nothing. A FILE may be a URL, or a glob in quotes, which is read like a folder.

    \b
    fourcounts init my-eval --references gold.csv --predictions runs/*.jsonl
    fourcounts init my-eval --references tickets.xlsx --unit Customer
    fourcounts init my-eval --predictions judged.csv
    """
    from fourcounts.actions.drafting import folder, plan
    from fourcounts.actions.drafting.choices import Flags, option
    from fourcounts.cli.views import drafts

    if (target := target or project) is None:
        raise click.UsageError("Name a folder for the evaluation, before the options.")
    folder.refuse_to_overwrite(target)
    if references is None and not predictions:
        raise click.UsageError("Give --references, --predictions or both.")
    models = _gathered(*filter(None, [references]), *predictions)
    answers = models.pop(0) if references else None
    command = [
        "init",
        _typed(target),
        option("references", *filter(None, [answers])),
        option("predictions", *models),
    ]
    draft, flags = _draft(answers, models, Flags(**given), command, plan.decide_for_folder)
    folder.write(draft, flags, target)
    drafts.say_choices(draft)
    drafts.say_folder(draft, target)


@click.command(cls=_TakesLists)
@click.argument("file", type=_INPUT)
@click.argument("others", metavar="[PREDICTIONS]...", type=_INPUT, nargs=-1)
@click.option(
    "--predictions", multiple=True, type=_INPUT, metavar="FILE...", help="The same as PREDICTIONS."
)
@_column_options
@click.option("--rubric", type=_PATH, metavar="FILE", help="Default: the references' labels.")
@click.option("--split", type=click.Choice(SPLITS), help="Default: the most held out.")
@options.output_format
def score(
    file: str,
    others: tuple[str, ...],
    predictions: tuple[str, ...],
    rubric: Path | None,
    split: str | None,
    form: str,
    **given: Any,
) -> None:
    """Score models at once. Nothing is stored, and no split is held back.

    FILE has the right answers, and the models' too unless files of PREDICTIONS follow it. Columns
    that are not named are found as `init` finds them. As JSON or CSV, it prints each model's rows
    of the table `metrics`. A file may be a URL, or a glob in quotes for one model's shards.

    \b
    fourcounts score tickets.csv --reference Verified --predicted old new --unit Customer
    fourcounts score gold.csv run.jsonl --alias LABEL_0=ham --alias LABEL_1=spam
    """
    from fourcounts.actions.drafting import plan
    from fourcounts.actions.drafting.choices import Flags, option
    from fourcounts.actions.score import score_sources
    from fourcounts.base import settings_file
    from fourcounts.cli.views import drafts
    from fourcounts.rubric.model import Rubric

    paths = _gathered(file, *others, *predictions)
    for path in (path for path in paths if isinstance(path, Path) and path.is_dir()):
        raise click.UsageError(f"{path} is a folder. Name its files, or use `fourcounts init`.")
    kept = {"rubric": rubric, "split": split, "format": form != "table" and form}
    command = ["score", *map(_typed, paths), *(option(k, v) for k, v in kept.items() if v)]
    declared = settings_file.load(Rubric, rubric) if rubric else None
    given["multi_label"] |= bool(declared and declared.multi_label)
    decide = functools.partial(plan.decide, declared=declared)
    draft, flags = _draft(paths[0], paths[1:], Flags(**given), command, decide)
    draft.slices = draft.slices if flags.slice else []
    terms = plan.rubric_of(draft, flags)
    drafts.say_choices(draft)
    try:
        con = score_sources(plan.sources_of(draft), terms)._warehouse()
    except InputError as error:
        raise InputError("\n".join(map(drafts.without_a_folder, str(error).split("\n")))) from None
    drafts.warn_of_scores(con, draft, terms)
    drafts.print_scores(con, split, form)


def _gathered(*texts: str) -> "list[Given]":
    from fourcounts.actions.gathering import gather

    stack = click.get_current_context().with_resource(ExitStack())
    found = {text: gather(text, stack) for text in dict.fromkeys(texts)}
    return [found[text] for text in texts]


def _typed(path: "Given") -> str:
    """A path as an argument in a shell."""
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))


def _draft(
    references: "Given | None",
    predictions: "list[Given]",
    flags: "Flags",
    command: list[str],
    decide: Callable[..., "Draft"],
) -> tuple["Draft", "Flags"]:
    """The draft, and the flags with the user's answers. `command` is all but the flags."""
    from fourcounts.actions.drafting import plan
    from fourcounts.actions.drafting.choices import Doubt
    from fourcounts.base.database import connect
    from fourcounts.cli.views import drafts

    with connect() as con:
        tables = plan.read(con, references, predictions, flags)
        while True:
            try:
                return decide(*tables, flags), flags
            except Doubt as doubt:
                if not (sys.stdin.isatty() and sys.stderr.isatty()):
                    typed = " ".join(["fourcounts", *filter(None, command)])
                    raise InputError(drafts.with_commands(doubt, typed, flags)) from None
                flags = drafts.ask(doubt, flags)
