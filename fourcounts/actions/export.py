"""Writes the warehouse's tables as files: all of them whole, or none."""

import contextlib
import tempfile
from collections.abc import Sequence
from pathlib import Path

import duckdb

from fourcounts import sql
from fourcounts.actions import destinations
from fourcounts.actions.workbook import write_workbook
from fourcounts.base.database import Connection, new_database
from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing
from fourcounts.base.project import Project
from fourcounts.base.text import suggestion
from fourcounts.build.opening import open_warehouse
from fourcounts.sql import identifier, literal
from fourcounts.store.store import Progress, quiet
from fourcounts.warehouse import catalog
from fourcounts.warehouse.catalog import Table


def export(
    project: Project,
    names: Sequence[str] = (),
    output: str | None = None,
    form: str | None = None,
    progress: Progress = quiet,
) -> list[Path]:
    """With no names, every table and view. The form `duckdb` is the standalone file."""
    with open_warehouse(project) as con:
        tables = _tables(con, names)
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
