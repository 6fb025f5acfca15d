"""Opens a transaction on whatever SQLAlchemy can reach."""

import contextlib
import importlib.util
import logging
import math
import os
import ssl
import time
from collections.abc import Iterator
from typing import Any

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.remote.calls import Call

_POSTGRES_DRIVERS = ("psycopg", "psycopg2", "pg8000")
_OWN_LOGGERS = {"logging_name": "fourcounts", "pool_logging_name": "fourcounts"}
_LIBPQ = {
    "username": "PGUSER",
    "password": "PGPASSWORD",
    "host": "PGHOST",
    "port": "PGPORT",
    "database": "PGDATABASE",
}


@contextlib.contextmanager
def transaction(call: Call, project: Project, url: str, *, writes: bool) -> Iterator[Any]:
    """A connection whose work is rolled back, unless the caller commits it."""
    engine = _engine(call, project, url, writes)
    for logger in (engine.logger, engine.pool.logger):  # they quote queries and drivers' errors
        logger.setLevel(logging.CRITICAL)
    try:
        with engine.connect() as connection:
            for statement in _opening(engine.dialect, math.ceil(call.seconds * 1000), writes):
                execute(connection, statement)
            if engine.dialect.name == "sqlite":
                driver = connection.connection.driver_connection
                driver.set_progress_handler(lambda: time.monotonic() > call.deadline + 1, 10_000)
            yield connection
    finally:
        engine.dispose()


def execute(connection: Any, statement: str, **options: Any) -> Any:
    """Runs a statement as it is written, whatever % or : it holds."""
    options["no_parameters"] = True
    return connection.exec_driver_sql(statement, execution_options=options)


def _opening(dialect: Any, milliseconds: int, writes: bool) -> list[str]:
    """On PostgreSQL these last for the transaction alone, as a pooler may share the session."""
    match dialect.name:
        case "postgresql":
            mode = "ISOLATION LEVEL READ COMMITTED" if writes else "READ ONLY"
            return [f"SET TRANSACTION {mode}", f"SET LOCAL statement_timeout = {milliseconds}"]
        case "sqlite":  # whose driver would leave CREATE TABLE outside the transaction
            return ["BEGIN IMMEDIATE" if writes else "PRAGMA query_only = ON"]
        case "mysql" | "mariadb" if not writes:
            return ["START TRANSACTION READ ONLY"]
    return []


def _engine(call: Call, project: Project, template: str, writes: bool) -> Any:
    import sqlalchemy as sa

    filled = call.secrets.in_url(template, escapes=True)
    try:
        url = sa.make_url(filled)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(
            "this is no database URL. Write one such as postgresql://user:${PASSWORD}@host/name."
        ) from None
    arguments: dict[str, Any] = {}
    if url.drivername in ("postgres", "postgresql"):
        driver = next(filter(importlib.util.find_spec, _POSTGRES_DRIVERS), "pg8000")
        url = url.set(drivername=f"postgresql+{driver}")
    if url.drivername == "postgresql+pg8000":
        url, arguments = _as_libpq_would(url)
    if url.get_backend_name() == "sqlite":
        path = project.resolve(url.database or "")
        if not (writes or path.is_file()):  # or else it would be made, empty
            raise FileNotFoundError("there is no such file")
        url, arguments = url.set(database=str(path)), {"timeout": call.seconds}
    try:
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=arguments, **_OWN_LOGGERS)
    except sa.exc.NoSuchModuleError:
        needed = f"the package that gives SQLAlchemy the dialect `{url.drivername}`"
    except ImportError as error:
        is_ours = url.drivername == "postgresql+pg8000"
        needed = 'the extra `postgres`: pip install ".[postgres]"' if is_ours else f"`{error.name}`"
    raise InputError(f"its driver is not installed. It needs {needed}.")


def _as_libpq_would(url: Any) -> tuple[Any, dict[str, Any]]:
    """pg8000 knows neither PostgreSQL's usual variables nor its usual parameters."""
    given = {"sslmode": os.environ.get("PGSSLMODE"), "sslrootcert": os.environ.get("PGSSLROOTCERT")}
    given |= {part: getattr(url, part) or os.environ.get(name) for part, name in _LIBPQ.items()}
    given |= {name: value for name, value in url.query.items() if name in given}
    url = url.difference_update_query([*given, "connect_timeout"])
    mode, authority = given.pop("sslmode") or "prefer", given.pop("sslrootcert")
    port = int(given.pop("port") or 5432)
    url = url.set(**given, port=port)
    if not url.username:
        raise InputError("it names no user. Write postgresql://USER@host/name, or set PGUSER.")
    context: Any = {"disable": False, "require": True}.get(mode)
    if mode not in ("disable", "allow", "prefer", "require") or (mode == "require" and authority):
        context = ssl.create_default_context(cafile=None if authority == "system" else authority)
        context.check_hostname = mode not in ("verify-ca", "require")
    is_socket = (url.host or "").startswith("/")
    socket = {"unix_sock": f"{url.host}/.s.PGSQL.{port}"} if is_socket else {}
    return url, {"ssl_context": context, **socket}
