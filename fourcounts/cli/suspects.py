"""The command that lists doubtful references, and writes them out for review."""

from pathlib import Path

import click

from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.base.project import Project
from fourcounts.base.text import count, listing, printable
from fourcounts.cli import options
from fourcounts.cli.reading import warn_if_stale, warn_of_changes
from fourcounts.cli.views.terminal import say, warn


@click.command()
@options.project
@options.reference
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
@options.columns
@options.output_format
def suspects(
    project: Project,
    *,
    reference: str | None,
    split: str | None,
    limit: int | None,
    output: str | None,
    with_held_back: bool,
    columns: tuple[str, ...],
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
    from fourcounts.cli.views.item_text import shown_columns
    from fourcounts.cli.views.suspects import print_suspects, say_chance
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
    names = [column[0] for column in con.description]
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
        say_chance(found)
        return
    whole = form in ("json", "csv")
    shown = found[: ((0 if whole else 20) if limit is None else limit) or None]
    texts = shown_columns(con, columns, form)
    print_suspects(texts.added_to(shown, reference), form, names, texts.names)
    where = f"the {split} split of {reference}" if split else reference
    more = " To see more, raise --limit." if len(shown) < len(found) else ""
    say(f"{count(len(found), 'suspect')} in {where}.{more}")
    warn_if_stale(found, "the suspects")
    warn_of_changes(project)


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
