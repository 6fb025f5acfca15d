"""The command that lists doubtful references, and writes them out for review."""

import sys
from pathlib import Path
from typing import Any

import click

from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.base.project import Project
from fourcounts.base.text import count, listing, printable
from fourcounts.cli import options
from fourcounts.cli.reading import warn_if_stale, warn_of_changes
from fourcounts.cli.views.terminal import say, warn

_BRIEF = ["rank", "item_id", "reference", "likely_label", "suspicion", "reason"]
_SHORT = {
    "strong models agree on another label": "outvoted",
    "every model is wrong": "all wrong",
    "negative discrimination": "inverted",
    "annotators are split": "split",
    "no annotator chose the reference": "unbacked",
}


@click.command()
@options.project
@click.option("--reference", metavar="VERSION", help="Default: the latest.")
@click.option("--split", type=click.Choice(SPLITS), help="Default: all that are not held back.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    help="How many to list; 0 for all. Default: 20 in a table or Markdown, else all.",
)
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="Write a review sheet: .xlsx, .csv or .parquet, or a folder for a sheet a batch.",
)
@click.option("--with-held-back", is_flag=True, help="Let the sheet copy held-back test rows.")
@options.output_format
def suspects(
    project: Project,
    *,
    reference: str | None,
    split: str | None,
    limit: int | None,
    output: str | None,
    with_held_back: bool,
    form: str,
) -> None:
    """List the reference labels most likely to be wrong.

    A review sheet holds every item, suspects first, with no label changed. Edit it, and save it
    in references/ as the next version.

    \b
    fourcounts suspects --output review.xlsx
    """
    from fourcounts.base.database import rows
    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.views.formats import print_rows
    from fourcounts.store.store import read_manifest
    from fourcounts.studies import panels
    from fourcounts.studies.suspects import NAME
    from fourcounts.warehouse.selection import find_reference

    if output is not None and (split or limit is not None):
        raise click.UsageError("A review sheet holds every item. Leave out --split and --limit.")
    con = open_warehouse(project)
    reference = find_reference(con, reference)
    query = (
        f"FROM {NAME} WHERE reference_version = $1 AND split = coalesce($2, split) ORDER BY rank"
    )
    found = rows(con, query, reference, split)
    columns = [column[0] for column in con.description]
    if not found and reference not in read_manifest(project).studies.get(NAME, {}):
        raise InputError(
            f"Nothing can put the labels of {reference} in doubt yet. That takes annotations/, or "
            f"{panels.MIN_MODELS} models that share the newest batch. Add them, then run "
            "`fourcounts run`."
        )
    if split == "test" and not read_manifest(project).in_force.scores_test:
        raise InputError("Test items are held back until `fourcounts freeze` and `fourcounts run`.")
    if output is not None:
        _write_sheets(project, reference, Path(output).expanduser().absolute(), with_held_back)
        return
    whole = form in ("json", "csv")
    shown = found[: ((0 if whole else 20) if limit is None else limit) or None]
    if form != "table":
        print_rows(shown, form, columns if whole else _BRIEF)
    elif shown:
        _print_table(shown)
    where = f"the {split} split of {reference}" if split else reference
    more = " To see more, raise --limit." if len(shown) < len(found) else ""
    say(f"{count(len(found), 'suspect')} in {where}.{more}")
    warn_if_stale(found, "the suspects")
    warn_of_changes(project)


def _print_table(found: list[dict[str, Any]]) -> None:
    """Each reason is a word, explained below, so that an item takes one line."""
    from fourcounts.cli.views.layout import QUIET, Page

    page = Page(fit=sys.stdout.isatty())
    reasons = [row["reason"].split("; ") for row in found]
    lines = [
        [
            *(str(row[name]) for name in _BRIEF[:4]),
            f"{row['suspicion']:.2f}",
            ", ".join(_SHORT.get(reason, reason) for reason in own),
        ]
        for row, own in zip(found, reasons, strict=True)
    ]
    header = ["", "Item", "Reference", "Likely", "Suspicion", "Why"]
    page.table(header, lines, [True, False, False, False, True, False])
    page.gap()
    for reason, word in _SHORT.items():
        if any(reason in own for own in reasons):
            page.note(f"{word}: {reason}.", QUIET)


def _write_sheets(project: Project, reference: str, output: Path, with_held_back: bool) -> None:
    from fourcounts.actions import destinations, review_sheet
    from fourcounts.build.freshness import changed_files
    from fourcounts.store.store import writing
    from fourcounts.validation import references

    with writing(project) as store:
        if (changed := changed_files(project)) or not references.is_usable(
            store.manifest, reference
        ):
            raise InputError(
                f"A sheet made now could undo changes to {listing(changed, 3) or reference}. "
                "Run `fourcounts run`, and put right what it reports."
            )
        sheets = review_sheet.sheets_of(store, reference, output)
        for path in sheets:
            destinations.choose(project, ["references"], str(path), None)
        review_sheet.write(store, reference, sheets, with_held_back=with_held_back)
    for path in sheets:
        click.echo(printable(str(path)))
    if output.suffix.lower() == ".csv":
        warn("A spreadsheet that opens a CSV file may turn 007 into 7. An .xlsx sheet is safe.")
    say("Edit `label` or `unanswerable`, then save it in references/ as the next version.")
