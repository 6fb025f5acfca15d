"""DuckDB connections, and the few ways in which Python values enter SQL."""

import atexit
import contextlib
import functools
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from fourcounts.base import environment
from fourcounts.base.errors import InputError
from fourcounts.sql import literal

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]

# For commands that write. With Python's own share, a run then stays under 3 GB.
DEFAULT_MEMORY_LIMIT = "2GB"

STORAGE_VERSION = "v1.0.0"  # the oldest, so that DuckDB 1.x can open the files


def connect(spill: Path | None = None) -> Connection:
    """An in-memory database that downloads nothing, and spills to `spill`.

    Without that folder it takes what memory it needs, unless the user has set a limit.
    """
    limit = DEFAULT_MEMORY_LIMIT if spill else None
    if not spill and environment.text("MEMORY_LIMIT"):
        spill = Path(_scratch(environment.folder("SPILL_FOLDER")).name, uuid.uuid4().hex)
    con = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(spill or ""),
        }
    )
    con.execute("SET enable_progress_bar = false")
    _set(con, "memory_limit", "a size such as 4GB", limit)
    _set(con, "threads", "a whole number, 1 or more", None)
    return con


@contextlib.contextmanager
def new_database(con: Connection, name: str, path: Path) -> Iterator[None]:
    """Attaches a file to fill, which no one else reads yet. It is made if it is not there.

    It has no log, which would wait for the disk after each comment: a crash discards the file.
    """
    with contextlib.ExitStack() as stack:
        built = path
        if "?" in str(path.resolve()):  # DuckDB cannot write there: it takes the rest for a query
            built = Path(stack.enter_context(tempfile.TemporaryDirectory()), name)
            if path.exists():
                shutil.move(path, built)
        options = f"TYPE duckdb, STORAGE_VERSION '{STORAGE_VERSION}', RECOVERY_MODE 'no_wal_writes'"
        con.execute(f"ATTACH {literal(str(built))} AS {name} ({options})")
        try:
            yield
            con.execute(f"CHECKPOINT {name}")  # a full disk must fail here, not unheard
        finally:
            with contextlib.suppress(duckdb.Error):
                con.execute(f"USE memory; DETACH {name}")
        if built != path:
            shutil.move(built, path)


@functools.cache
def _scratch(within: Path | None) -> tempfile.TemporaryDirectory[str]:
    """A private folder that lasts as long as the process."""
    scratch = tempfile.TemporaryDirectory(prefix="fourcounts-", dir=within)
    atexit.register(scratch.cleanup)
    return scratch


def _set(con: Connection, setting: str, wanted: str, default: str | None) -> None:
    if value := environment.text(setting.upper()) or default:
        try:
            con.execute(f"SET {setting} = {literal(value)}")
        except duckdb.Error:
            raise InputError(
                f"FOURCOUNTS_{setting.upper()} is `{value}`. Set it to {wanted}."
            ) from None


def rows(con: Connection, query: str, *parameters: object) -> list[Row]:
    result = con.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
