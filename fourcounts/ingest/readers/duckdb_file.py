"""A table or view in a user's DuckDB file. The file is never written to."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa

from fourcounts import sql
from fourcounts.base.database import Connection
from fourcounts.base.files import signature
from fourcounts.ingest.readers import choice, frames
from fourcounts.ingest.readers.raw import Hints, Loaded

# A view is somebody else's SQL, so it gets no other file, no network and no extension.
_SEALED: dict[str, str | bool | int | float | list[str]] = {
    "allow_persistent_secrets": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
}


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    with path.open("rb") as file:
        head = file.read(12)
    if head[8:] != b"DUCK":
        kind = "an SQLite file, not" if head.startswith(b"SQLite") else "not"
        raise hints.refusal(f"this is {kind} a DuckDB file. Export the table as CSV or Parquet.")
    try:
        with _opened(path, hints) as theirs:
            theirs.execute(sql.render("statements/seal_their_file"))
            table = _fetch(theirs, hints)
    except duckdb.PermissionException as error:
        raise hints.refusal(
            "the view reads from outside this file, which is not allowed. "
            "Store its rows in a table, or give the path of the file that it reads."
        ) from error
    except (duckdb.Error, pa.ArrowException, UnicodeError) as error:
        cause = str(error).partition("\n")[0]
        raise hints.refusal(
            f"DuckDB cannot read it ({cause}). Export the table as CSV or Parquet."
        ) from error
    return frames.read(con, table, hints)


@contextlib.contextmanager
def _opened(path: Path, hints: Hints) -> Iterator[Connection]:
    """A connection to the file or, where its owner holds the lock, to a copy."""
    path = path.resolve()
    with contextlib.ExitStack() as stack:
        try:
            theirs = duckdb.connect(path, read_only=True, config=_SEALED)
        except (duckdb.IOException, duckdb.ConnectionException, duckdb.BinderException):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="fourcounts-")))
            _copy(path, folder, hints)
            theirs = duckdb.connect(folder / path.name, read_only=True, config=_SEALED)
        yield stack.enter_context(theirs)


def _copy(path: Path, folder: Path, hints: Hints) -> None:
    """The write-ahead log holds what the owner has committed since its last checkpoint."""
    files = [path, path.with_name(f"{path.name}.wal")]
    before = [signature(file) for file in files]
    for file in files:
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(file, folder / file.name)
    if before != [signature(file) for file in files]:
        raise hints.refusal("it changed while it was read. Run again.")


def _fetch(theirs: Connection, hints: Hints) -> pa.Table:
    found = theirs.execute(sql.render("readers/their_tables")).fetchall()
    places = {name: (schema, table) for name, schema, table, _ in found}
    if hints.options.table is None:
        name = choice.likeliest({name: columns for name, _, _, columns in found}, "table", hints)
    else:
        name = choice.named(hints.options.table.removeprefix("main."), places, "table", hints)
    schema, table = places[name]
    query = sql.render("templates/their_rows", location=schema, table=table)
    return theirs.sql(query).to_arrow_table()
