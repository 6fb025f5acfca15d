"""Keeps a large source's rows on disk, where a memory limit is in force."""

import itertools
import mmap
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa

from fourcounts.base.database import Connection
from fourcounts.base.errors import StoreError

MOST_BYTES_IN_MEMORY = 64 << 20


def folder_of(con: Connection) -> Path | None:
    """Where the connection spills, if it does."""
    ((folder,),) = con.execute("SELECT current_setting('temp_directory')").fetchall()
    return Path(folder) if folder else None


def gather(folder: Path | None, tables: Iterable[pa.Table]) -> pa.Table:
    """At least one table, as one. Past a size it lies in a file, which lasts as long as it does."""
    held, size, rest = [], 0, iter(tables)
    for table in rest:
        held.append(table)
        if folder and (size := size + table.get_total_buffer_size()) > MOST_BYTES_IN_MEMORY:
            return _mapped(folder, table.schema, itertools.chain(held, rest))
    return pa.concat_tables(held)


def _mapped(folder: Path, schema: pa.Schema, tables: Iterator[pa.Table]) -> pa.Table:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            with pa.ipc.new_stream(file, schema) as stream:
                for table in tables:
                    stream.write_table(table)
            file.flush()
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise StoreError(
            f"Cannot keep a large file's rows in {folder}: {error.strerror or error}. Check the "
            "disk's free space and the folder's permissions, then run again."
        ) from error
    return pa.ipc.open_stream(pa.py_buffer(data)).read_all()
