"""Turns a fault of the disk or the memory into a message, whichever library met it."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator

import duckdb

from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.project import Project

# DuckDB reports a failed commit or checkpoint under other classes than IOException.
_FAILED_WRITE = re.compile(r"Could not (write|fsync|truncate)|No space left")


@contextlib.contextmanager
def explained(project: Project) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause: BaseException | None = error
        seen = set()  # Dagster raises an error again from its own wrapper, which closes a circle
        while cause and id(cause) not in seen:
            seen.add(id(cause))
            if advice := _advice(project, cause):
                raise StoreError(f"{advice} Nothing that was published is lost.") from error
            cause = cause.__cause__ or cause.__context__
        raise


def _advice(project: Project, error: BaseException) -> str | None:
    if isinstance(error, duckdb.OutOfMemoryException):
        return (
            "There is not enough memory. Raise FOURCOUNTS_MEMORY_LIMIT, lower FOURCOUNTS_THREADS, "
            "or score fewer models at once with `fourcounts run --model`, then run again."
        )
    if type(error) is sqlite3.DatabaseError:
        return (
            f"Dagster's record of runs is damaged: {error}. Delete {project.dagster_home}, which "
            "holds no results, then run again."
        )
    if isinstance(error, OSError | duckdb.IOException | sqlite3.OperationalError) or (
        isinstance(error, duckdb.Error) and _FAILED_WRITE.search(str(error))
    ):
        reason = str(error).partition("\n")[0].rstrip(".")
        return (
            f"Cannot use {project.store.parent}: {reason}. Check the disk's free space and the "
            "folder's permissions, then run again."
        )
    return None
