"""The folder's own Dagster instance, which records the runs that the UI shows."""

import contextlib
import json
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy

from fourcounts import cache
from fourcounts.base.files import replacing, sync_file, sync_folder
from fourcounts.base.project import Project
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.store import locked


@contextlib.contextmanager
def open_instance(project: Project) -> Iterator[dg.DagsterInstance]:
    home = project.dagster_home
    unfinished = home.with_name(f"{home.name}.unfinished")
    with locked(project):  # two processes that create one instance together can crash
        if unfinished.exists():  # Dagster cannot complete a database that it half created
            shutil.rmtree(home, ignore_errors=True)
        if not home.exists():
            unfinished.touch()
            sync_folder(home.parent)
            with _synchronous("OFF"):
                _open(project).dispose()
            for path in home.glob("*/*.db"):
                sync_file(path)
        unfinished.unlink(missing_ok=True)
        instance = _open(project)
    with instance, _synchronous("NORMAL"), _logs_kept(home):  # NORMAL is safe with a log
        yield instance


def home_of(project: Project) -> Path:
    """The instance's folder, by a path that Dagster can put into a database's URL as it is."""
    home = project.dagster_home
    if not {"?", "%"} & set(str(home)):
        return home
    link = cache.made_folder() / fingerprint(str(home))
    with contextlib.suppress(FileExistsError):
        link.symlink_to(home, target_is_directory=True)
    return link


def _open(project: Project) -> dg.DagsterInstance:
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "true"
    project.dagster_home.mkdir(parents=True, exist_ok=True)
    home = home_of(project)
    settings = {
        "telemetry": {"enabled": False},
        "nux": {"enabled": False},
        # One database for all runs: creating one for each run is slow.
        "event_log_storage": {
            "module": "dagster._core.storage.event_log",
            "class": "ConsolidatedSqliteEventLogStorage",
            "config": {"base_dir": str(home / "events")},
        },
        # Capturing logs would take over the terminal that shows progress.
        "compute_logs": {
            "module": "dagster._core.storage.noop_compute_log_manager",
            "class": "NoOpComputeLogManager",
        },
    }
    with replacing(home / "dagster.yaml") as temporary:
        temporary.write_text(json.dumps(settings, indent=2, ensure_ascii=False), "utf-8")
    instance = dg.DagsterInstance.from_config(str(home))
    _ = instance.run_storage, instance.event_log_storage, instance.schedule_storage
    return instance


@contextlib.contextmanager
def _synchronous(level: str) -> Iterator[None]:
    """By default SQLite waits for the disk after each statement, and a run makes hundreds."""
    owner = threading.current_thread()

    def hurry(connection: Any, _: object) -> None:
        if threading.current_thread() is owner and isinstance(connection, sqlite3.Connection):
            connection.execute(f"PRAGMA synchronous = {level}")

    sqlalchemy.event.listen(sqlalchemy.Pool, "connect", hurry)
    try:
        yield
    finally:
        sqlalchemy.event.remove(sqlalchemy.Pool, "connect", hurry)


@contextlib.contextmanager
def _logs_kept(home: Path) -> Iterator[None]:
    """Dagster connects anew for each statement, and closing the last connection is slow."""
    with contextlib.ExitStack() as stack:
        for path in home.glob("*/*.db"):
            connection = stack.enter_context(contextlib.closing(sqlite3.connect(path)))
            connection.execute("PRAGMA schema_version").fetchall()
        yield
