"""The commands that read the warehouse."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.base.text import count, listing
from fourcounts.cli import options
from fourcounts.cli.views.terminal import complain, say, warn

if TYPE_CHECKING:
    from fourcounts.warehouse.selection import Choice, Selection

_STARTS_A_QUERY = re.compile(r"\s*(pivot|select|from)\b", re.IGNORECASE)


@click.command()
@click.argument("model", required=False)
@options.project
@options.choice
@options.output_format
def show(project: Project, model: str | None, choice: "Choice", form: str) -> None:
    """Print a model's scorecard, or with no model the leaderboard.

    As JSON or CSV, a scorecard is the model's rows of the table `metrics`.

    \b
    fourcounts show prompt-2 --weighting balanced
    """
    from fourcounts.cli.views.formats import print_rows

    selection = select(project, model, choice)
    if model is None:
        _show_leaderboard(selection, form)
    elif form in ("json", "csv"):
        print_rows(selection.metrics(), form)
    else:
        from fourcounts.cli.views.layout import page_for
        from fourcounts.cli.views.scorecard import Scorecard

        Scorecard(selection, page_for(form)).print()


@click.command()
@options.project
@options.output_format
def status(project: Project, form: str) -> None:
    """Say what is scored, stale, held back, refused or deleted.

    \b
    fourcounts status --format json
    """
    from fourcounts import sql
    from fourcounts.base.database import rows
    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.views.formats import print_rows
    from fourcounts.warehouse.staleness import stale_tables

    con = open_warehouse(project)
    found = rows(con, sql.render("reading/model_status"))
    columns = [column[0] for column in con.description]
    if form == "table":
        columns = [c for c in columns if c not in ("rubric_version", "frozen")]
    print_rows(found, form, columns)
    (rubric,) = rows(con, "FROM rubric")
    state = "frozen" if rubric["frozen"] else "a draft"
    say(f"Rubric version {rubric['rubric_version']} is {state}.")
    for row in rows(con, "FROM reference_versions WHERE n_held_back > 0 ORDER BY ordinal"):
        say(held_back(row["reference_version"], row["n_held_back"]))
    for row in rows(con, sql.render("reading/deleted_paths")):
        paths = listing(row["paths"], 3)
        say(f"The {row['kind']} `{row['name']}` keep the rows of the deleted {paths}.")
    for version, tables in stale_tables(con).items():
        if others := sorted(tables - {"scorecard", "metrics"}):
            say(f"Stale rows on {version}, in: {listing(others, 20)}.")
    failed = rows(con, "SELECT DISTINCT severity, message FROM checks WHERE NOT passed ORDER BY 2")
    warn(*(row["message"] for row in failed if row["severity"] == "warning"))
    for row in failed:
        if row["severity"] == "error":
            complain(row["message"])
    warn_of_changes(project)


@click.command()
@click.argument("statement", metavar="SQL")
@options.project
@options.output_format
def query(project: Project, statement: str, form: str) -> None:
    """Run one read-only query on the warehouse.

    \b
    fourcounts query "SELECT model_version, split, strict_accuracy FROM scorecard"
    """
    import duckdb

    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.views.formats import print_rows

    con = open_warehouse(project)
    try:
        kinds = [s.type for s in con.extract_statements(statement)]
        # A PIVOT is parsed as several steps: it looks up its columns first.
        pivots = kinds == [duckdb.StatementType.MULTI] and _STARTS_A_QUERY.match(statement)
        if kinds != [duckdb.StatementType.SELECT] and not pivots:
            raise InputError("`query` runs one statement that only reads, such as a SELECT.")
        result = con.execute(statement)
        columns: list[str] = []
        for name, *_ in result.description:
            while name in columns:
                name += "_"
            columns.append(name)
        found = [dict(zip(columns, row, strict=True)) for row in result.fetchall()]
    except duckdb.Error as error:
        advice = "`SHOW TABLES` lists the tables."
        if isinstance(error, duckdb.IOException) and not project.store.exists():
            advice = (
                "Views by item read warehouse/store/, which this copy lacks. In the whole "
                "folder, `fourcounts export --standalone` writes a file that needs none."
            )
        raise InputError(f"{error}\n{advice}") from None
    print_rows(found, form, columns)
    warn_of_changes(project)


def _show_leaderboard(selection: "Selection", form: str) -> None:
    from fourcounts.cli.views.formats import print_rows
    from fourcounts.cli.views.layout import page_for
    from fourcounts.cli.views.leaderboard import leaderboard, print_leaderboard
    from fourcounts.cli.views.scorecard import Scorecard

    board = leaderboard(selection)
    if form in ("json", "csv"):
        print_rows(board, form)
        warn_if_stale([{"status": row["ranking_status"]} for row in board], "the ranks")
    elif len(board) == 1:  # a field of one has no order to show
        Scorecard(replace(selection, model=board[0]["model_version"]), page_for(form)).print()
    else:
        print_leaderboard(page_for(form), selection, board)


def select(project: Project, text: str | None, choice: "Choice") -> "Selection":
    from fourcounts.build.opening import open_warehouse
    from fourcounts.warehouse import selection

    con = open_warehouse(project)
    warn_of_changes(project)
    model = None if text is None else selection.find_model(con, text)
    if (model and not model.is_newest) or choice.since or choice.until:
        from fourcounts.actions.rescoring import rescored

        question = selection.question_of(con, choice)
        con = rescored(project, model, question)
        if model and not model.is_newest:
            say(f"This is revision {model.revision} of {model.name}, which has a newer one.")
        if question.window:
            say(question.window)
    chosen = selection.select(con, model.name if model else None, choice)
    if chosen.read("earlier_rubric"):
        raise InputError(
            f"`{model}` has no scorecard on {chosen.reference} under the rubric in force. Run "
            "`fourcounts run`, and put right what it reports. The table `history` has its earlier "
            "figures."
        )
    if any(card["status"] == "stale" for card in chosen.read("selected_rows", table="scorecard")):
        warn(
            f"`{model}` is stale on {chosen.reference}: a newer input is refused or not scored. "
            "See `fourcounts status`."
        )
    return chosen


def warn_if_stale(found: Sequence[Mapping[str, object]], what: str) -> None:
    """For rows of a table that has a `status`."""
    if any(row["status"] == "stale" for row in found):
        warn(f"Stale: what {what} came from has changed or is refused. See `fourcounts status`.")


def held_back(reference: str, n_items: int) -> str:
    return (
        f"Held back {count(n_items, 'test item')} of {reference}. "
        "To score them, run `fourcounts freeze`, then `fourcounts run`."
    )


def warn_of_changes(project: Project) -> None:
    from fourcounts.warehouse import stamp

    if stamp.holds(project):
        return
    from fourcounts.build.freshness import changed_files

    if changed := changed_files(project):
        warn(f"The warehouse is not up to date with {listing(changed, 3)}. Run `fourcounts run`.")
