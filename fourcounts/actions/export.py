"""Writes the warehouse's tables as files: all of them whole, or none."""

import contextlib
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import duckdb

from fourcounts import sql
from fourcounts.actions import destinations
from fourcounts.actions.workbook import write_workbook
from fourcounts.base.database import Connection, new_database
from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing
from fourcounts.base.metrics import OUTCOMES
from fourcounts.base.project import Project
from fourcounts.base.text import suggestion
from fourcounts.build.opening import open_warehouse
from fourcounts.sql import identifier, literal
from fourcounts.store.store import Progress, quiet
from fourcounts.warehouse import catalog
from fourcounts.warehouse.catalog import Table

_OF_REVISIONS = ("revision_outcomes", "revision_predictions")


def export(
    project: Project,
    names: Sequence[str] = (),
    output: str | None = None,
    form: str | None = None,
    progress: Progress = quiet,
    *,
    all_revisions: bool = False,
) -> list[Path]:
    """With no names, every table and view. The form `duckdb` is the standalone file."""
    with open_warehouse(project) as con:
        tables = _tables(con, names)
        if all_revisions:
            tables |= _with_every_revision(con, tables)
        form, files = destinations.choose(project, list(tables), output, form)
        folder = next(iter(files)).parent
        folder.mkdir(parents=True, exist_ok=True)
        try:
            # Scratch space lies beside the output, since /tmp is often held in memory.
            with (
                tempfile.TemporaryDirectory(prefix=".export-", dir=folder) as scratch,
                contextlib.ExitStack() as renames,
            ):
                con.execute(f"SET temp_directory = {literal(scratch)}")
                for path, held in files.items():
                    progress(f"Writing {path.name}")
                    temporary = renames.enter_context(replacing(path))
                    _write(con, [tables[name] for name in held], form, temporary, Path(scratch))
        except (duckdb.IOException, duckdb.OutOfMemoryException, duckdb.FatalException) as error:
            raise InputError(
                f"Nothing was exported: {error}. Check the free space and permissions of {folder}. "
                "Item-level views also need warehouse/store/."
            ) from error
    return list(files)


def _tables(con: Connection, names: Sequence[str]) -> dict[str, Table]:
    found = catalog.tables_in(con)
    for name in names:
        if name not in found:
            raise InputError(f"There is no table `{name}`. {suggestion(name, found)}")
    return {name: found[name] for name in names or catalog.tables() if name in found}


def _with_every_revision(con: Connection, tables: dict[str, Table]) -> dict[str, Table]:
    """Puts temporary views in front of those that have only the newest, under the same names."""
    found = catalog.tables_in(con)
    if not all(name in found for name in _OF_REVISIONS):
        raise InputError("This warehouse has only the newest revisions. Run `fourcounts run`.")
    outcomes, predictions = (found[name] for name in _OF_REVISIONS)
    ((missing,),) = con.execute("SELECT missing FROM rubric").fetchall()
    failures = sql.render(
        "warehouse/published_failures",
        outcomes=OUTCOMES,
        exclude_missing=missing == "exclude",
        with_earlier=True,
    )
    views = {
        "outcomes": (outcomes.columns, f"FROM {outcomes.name}"),
        "predictions": (predictions.columns, f"FROM {predictions.name}"),
        "failures": ([found["failures"].columns[0], *outcomes.columns], failures),
    }
    widened = {}
    for name in views.keys() & tables.keys():
        columns, query = views[name]
        listed = ", ".join(identifier(column.name) for column in columns)
        con.execute(f"CREATE TEMP VIEW {name} AS SELECT {listed} FROM ({query})")
        widened[name] = replace(
            tables[name], about=f"As `{name}`, for every revision.", columns=columns
        )
    return widened


def _write(con: Connection, tables: list[Table], form: str, path: Path, scratch: Path) -> None:
    target = literal(str(path))
    if form == "duckdb":
        with new_database(con, "standalone", path):
            for table in tables:
                con.execute(sql.render("statements/copy_to_standalone", target=table))
            con.execute(
                sql.render("statements/comment_on_tables", database="standalone", targets=tables)
            )
    elif form == "xlsx":
        sheets = {table.name: _cells(table, as_csv=False) for table in tables}
        write_workbook(con, sheets, path, scratch)
    elif form == "csv":
        cells = _cells(tables[0], as_csv=True)
        options = "FORMAT csv, HEADER, TIMESTAMPFORMAT '%Y-%m-%dT%H:%M:%S.%f'"
        con.execute(f"COPY ({cells}) TO {target} ({options})")
    else:
        con.execute(f"COPY (FROM {identifier(tables[0].name)}) TO {target} (FORMAT parquet)")


def _cells(table: Table, *, as_csv: bool) -> str:
    return sql.render("export/spreadsheet_cells", target=table, as_csv=as_csv)
