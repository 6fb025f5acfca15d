"""What `score` and `init` say of the columns that they chose, and how they ask."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import click

from fourcounts.actions.drafting import folder
from fourcounts.actions.drafting.choices import (
    MOST_CHOICES,
    ROW,
    Doubt,
    Draft,
    Entry,
    Flags,
    option,
)
from fourcounts.actions.drafting.ids import LONGEST_ID
from fourcounts.base.database import Connection, rows
from fourcounts.base.text import count, listing
from fourcounts.cli.views.formats import print_rows
from fourcounts.cli.views.layout import page_for
from fourcounts.cli.views.leaderboard import leaderboard, print_leaderboard
from fourcounts.cli.views.scorecard import Scorecard
from fourcounts.cli.views.terminal import say, warn
from fourcounts.rubric.model import Rubric
from fourcounts.warehouse.selection import Choice, select

_ROLES = {"item_id": "id", "label": "answers", "ranked_labels": "ranked answers"}
_VALUES = {
    "positive": "LABEL",
    "ignore": "LABEL",
    "threshold": "X",
    "alias": "ANSWER=LABEL",
    "extract": "PATTERN",
    "blank": "none|unknown",
    "multi_label": "or --single-label",
}
# The checks speak of a folder's settings. These are the same settings in `score`.
_OPTIONS = {
    "aliases": "--alias ANSWER=LABEL",
    "extract": "--extract PATTERN",
    "ignore": "--ignore LABEL",
    "threshold": "--threshold X",
    "multi_label": "--multi-label",
    "multi_label: {blank: none}": "--blank none",
    "ranked_labels": "--ranked COLUMN",
    "columns": "--reference, --predicted, --score or --confidence",
}


def with_commands(doubt: Doubt, command: str, flags: Flags) -> str:
    """The question, and for each choice the whole command that makes it."""
    flag = f"--{doubt.key.replace('_', '-')} {_VALUES.get(doubt.key, 'COLUMN')}"
    lines = [doubt.question]
    for choice in doubt.choices[:MOST_CHOICES]:
        given = vars(flags.answered(choice)).items()
        options = [
            option(key, *(value if isinstance(value, tuple) else [value]))
            for key, value in given
            if value not in (None, ()) and value is not False
        ]
        lines += [f"  {choice.text}", f"    {' '.join([command, *options])}"]
    several = " Repeat it for several models." * (doubt.key == "predicted")
    return "\n".join([*lines, f"Say which with {flag} by running one of these.{several}"])


def ask(doubt: Doubt, flags: Flags) -> Flags:
    say(doubt.question)
    for number, choice in enumerate(doubt.choices, 1):
        say(f"  {number}. {choice.text}")
    number_of = click.IntRange(1, len(doubt.choices))

    def several(text: str) -> list[int]:
        return [number_of(part) for part in text.replace(",", " ").split() or [text]]

    if doubt.key == "threshold":
        usual = doubt.choices[0].options["threshold"][0]
        return replace(flags, threshold=click.prompt("Score", usual, type=float, err=True))
    if doubt.key in ("predicted", "prediction_id"):
        numbers = click.prompt("Numbers", value_proc=several, err=True)
    else:
        numbers = [click.prompt("Number", type=number_of, err=True)]
    for number in numbers:
        flags = flags.answered(doubt.choices[number - 1])
    return flags


def say_choices(draft: Draft) -> None:
    truth = draft.references
    roles = _roles(draft, truth)
    size = count(truth.table.n_rows, "row") + ", none labelled yet" * draft.is_unlabelled
    say(f"References: {truth.table.path}, {size} ({roles})")
    for model in draft.models:
        file = "" if model.table is truth.table else f"{model.table.path}, "
        who = "Models by column" if "model" in model.columns else "Model"
        say(f"{who} {model.name}: {file}{_roles(draft, model)}")
    if draft.declared:
        return
    is_sets, keys = draft.sets is not None, draft.sets or {}
    none = [*keys.get("none", ()), *["an empty cell"] * (keys.get("blank") == "none")]
    for title, found in {
        "Labels" + ", in order" * draft.is_ordered + ", several an item" * is_sets: draft.labels,
        "Taken for no labels": none,
        "Buckets": list(draft.buckets),
        "Positive": [draft.positive] if draft.positive else [],
        'Predictions taken for "no answer"': draft.abstain,
        'References taken for "a person could not tell"': draft.unanswerable,
        "References left out": draft.ignore,
        "Slices": draft.slices,
    }.items():
        if found:
            say(f"{title}: {listing(found, 12)}")
    if offer := draft.offered_buckets:
        say(
            f"{count(len(offer.buckets), 'bucket')} could come from {offer.source}: "
            f"{listing(offer.buckets, 4)}. Give {option('buckets', *offer.option)} to use them."
        )
    if draft.scale:
        say(f"If the labels are grades ({listing(draft.scale, 11)}), give --ordered.")


def _roles(draft: Draft, entry: Entry) -> str:
    family = "the one-hot " if draft.sets is None else "the yes and no of "
    parts = [f"read as {entry.table.tool}"] * bool(entry.table.tool)
    parts += [
        f"{_ROLES.get(role, role)} from {family * bool(column.parts)}`{column.name}`"
        for role, column in entry.columns.items()
        if not role.startswith(("own_", "p_"))
    ]
    if shares := [f"`{c.name}`" for role, c in entry.columns.items() if role.startswith("p_")]:
        parts.append(f"probabilities from {listing(shares, 3)}")
    extract, aliases = entry.coding.extract, entry.coding.aliases
    parts += [f"the JSON field `{extract.get('json')}`"] * ("json" in extract)
    parts += ["the label taken out of each reply"] * ("pattern" in extract)
    parts += [listing((f"{a} read as {b}" for a, b in aliases.items()), 3)] * bool(aliases)
    parts += [f"positive from a score of {entry.threshold}"] * (entry.threshold is not None)
    return ", ".join(parts)


def say_folder(draft: Draft, target: Path) -> None:
    """What `init` wrote, and what comes next."""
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
    if (key := draft.references.columns["item_id"]) is ROW:
        totals.append(
            "No column tells the rows apart, so each is known by its place. Add a column of ids "
            "before you delete, insert or sort rows."
        )
    elif key.longest > LONGEST_ID:
        totals.append(
            f"`{key.name}` is taken for the id, so the report will show it. Or give --id."
        )
    for message in (*totals, *draft.warnings, *strays):
        warn(message)
    if draft.offered_buckets or draft.scale or any(" --" in text for text in draft.warnings):
        say("To give such an option, run `init` again with a new folder. Or edit the YAML files.")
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
    if draft.is_unlabelled:
        say("The labels are those that the models give. Add any others to the rubric.")
    then = "" if draft.is_unlabelled else f" && fourcounts show -p {where}"
    say(f"Next: fourcounts run -p {where}{then}")


def without_a_folder(message: str) -> str:
    """A check's message, with the way to follow its advice in `score`."""
    if not re.search(r"(sources|rubric)\.yaml", message):
        return message
    found = [f"`{key}` is {flag}" for key, flag in _OPTIONS.items() if f"`{key}`" in message]
    if found:
        return f"{message} In `score`, {' and '.join(found)}."
    if "rubric.yaml" in message:
        return f"{message} `score` takes a rubric with --rubric."
    return f"{message} `fourcounts init` writes a sources.yaml."


def warn_of_scores(con: Connection, draft: Draft, rubric: Rubric) -> None:
    failed = rows(con, "SELECT DISTINCT message FROM checks WHERE NOT passed ORDER BY 1")
    for message in (*draft.warnings, *(without_a_folder(row["message"]) for row in failed)):
        warn(message)
    for name, evidence in [] if rubric.unit else list(draft.likely_units.items())[:1]:
        warn(
            f"The intervals take each row as independent. If `{name}` names one case "
            f"({evidence}), give {option('unit', name)}."
        )


def print_scores(con: Connection, split: str | None, form: str) -> None:

    chosen = select(con, None, Choice(split=split))
    scored = con.execute("SELECT DISTINCT split FROM scorecard ORDER BY 1").fetchall()
    if others := [name for (name,) in scored if name != chosen.split]:
        say(f"This is the {chosen.split} split alone. --split shows {' or '.join(others)}.")
    board = leaderboard(chosen)
    cards = [replace(chosen, model=row["model_version"]) for row in board]
    if form in ("json", "csv"):
        print_rows([row for card in cards for row in card.metrics()], form)
        return
    page = page_for(form)
    for card in cards:
        page.gap()
        Scorecard(card, page).print()
    if len(board) > 1:
        page.gap()
        print_leaderboard(page, chosen, board)
