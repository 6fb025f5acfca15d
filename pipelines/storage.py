"""Dagster's SQLite storage, without a new engine and a wait for the disk at every statement."""

import contextlib
import functools
import threading
from collections.abc import Iterator
from typing import Any, Self

import sqlalchemy
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage
from dagster._core.storage.runs import SqliteRunStorage


class _OneEngine:
    """A run makes some hundred writes, and a new engine compiles every statement again."""

    _conn_string: str

    @functools.cached_property
    def _engine(self) -> sqlalchemy.Engine:
        return sqlalchemy.create_engine(self._conn_string, connect_args={"timeout": 30})

    @contextlib.contextmanager
    def _connect(self) -> Iterator[sqlalchemy.Connection]:
        with self._engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA synchronous = NORMAL")  # safe with a WAL
            yield connection

    def dispose(self) -> None:
        super().dispose()  # type: ignore[misc]
        self._engine.dispose()


class EventLog(_OneEngine, ConsolidatedSqliteEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    @functools.cached_property
    def _tables(self) -> set[str]:
        return set(sqlalchemy.inspect(self._engine).get_table_names())

    def has_table(self, table_name: str) -> bool:
        """Asked for each partition. Tables are only ever added, so a yes stays true."""
        return table_name in self._tables or super().has_table(table_name)


class Runs(_OneEngine, SqliteRunStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls.from_local(inst_data=inst_data, **config_value)

    @contextlib.contextmanager
    def connect(self) -> Iterator[sqlalchemy.Connection]:
        with self._connect() as connection:
            yield connection


@contextlib.contextmanager
def unsynced() -> Iterator[None]:
    """For creating databases, where SQLite would wait for the disk after each table and index."""
    creator = threading.current_thread()

    def hurry(connection: Any, _: object) -> None:
        if threading.current_thread() is creator:  # other threads' databases are not ours
            connection.execute("PRAGMA synchronous = OFF")

    sqlalchemy.event.listen(sqlalchemy.Pool, "connect", hurry)
    try:
        yield
    finally:
        sqlalchemy.event.remove(sqlalchemy.Pool, "connect", hurry)
