"""The folder's own Dagster instance, which records the runs that the UI shows."""

import json
import os
import shutil
from pathlib import Path

import dagster as dg

from fourcounts.base.files import replacing, sync_file, sync_folder
from fourcounts.base.project import Project
from fourcounts.pipelines.storage import unsynced
from fourcounts.store.store import locked


def prepare(project: Project) -> Path:
    """Writes the instance's settings, and returns its home."""
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "true"
    home = project.dagster_home
    settings = {
        "telemetry": {"enabled": False},
        "nux": {"enabled": False},
        # One database for all runs: creating one for each run is slow.
        "event_log_storage": {
            "module": "fourcounts.pipelines.storage",
            "class": "EventLog",
            "config": {"base_dir": str(home / "events")},
        },
        "run_storage": {
            "module": "fourcounts.pipelines.storage",
            "class": "Runs",
            "config": {"base_dir": str(home / "history")},
        },
        # Capturing logs would take over the terminal that shows progress.
        "compute_logs": {
            "module": "dagster._core.storage.noop_compute_log_manager",
            "class": "NoOpComputeLogManager",
        },
    }
    home.mkdir(parents=True, exist_ok=True)
    with replacing(home / "dagster.yaml") as temporary:
        temporary.write_text(json.dumps(settings, indent=2, ensure_ascii=False), "utf-8")
    return home


def open_instance(project: Project) -> dg.DagsterInstance:
    home = project.dagster_home
    unfinished = home.with_name(f"{home.name}.unfinished")
    with locked(project):  # two processes that create one instance together can crash
        if unfinished.exists():  # Dagster cannot complete a database that it half created
            shutil.rmtree(home, ignore_errors=True)
        if not home.exists():
            unfinished.touch()
            sync_folder(home.parent)
            with unsynced():
                _open(project).dispose()
            for path in home.glob("*/*.db"):
                sync_file(path)
        unfinished.unlink(missing_ok=True)
        return _open(project)


def _open(project: Project) -> dg.DagsterInstance:
    instance = dg.DagsterInstance.from_config(str(prepare(project)))
    _ = instance.run_storage, instance.event_log_storage, instance.schedule_storage
    return instance
