"""A backfill to kill, and what must hold afterwards."""

import contextlib
import json
import shutil
import sqlite3
import time
from pathlib import Path

from harness.folders import Folder
from harness.processes import Command, labels, stored_files, tables, tiny


class Backfill:
    """A folder that has just got a second reference version, and what an undisturbed run does."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._start = tiny(root / "start")
        Command(self._start, "run").wait()
        self.old = tables(self._start)
        self._start.write("references/v2.csv", labels("v2"))
        self.finished = self.copy("undisturbed")
        started = time.monotonic()
        Command(self.finished, "run").wait()
        self.seconds = time.monotonic() - started
        self.new = tables(self.finished)
        assert self.new != self.old

    def copy(self, name: str) -> Folder:
        return self._start.copy(self._root / name / "start")

    def recover(self, folder: Folder) -> str:
        """Checks a folder whose run was killed, and says how far that run had got."""
        found = tables(folder)
        assert found in (self.old, self.new), "the warehouse holds half a result"
        committed = _scored(folder)
        Command(folder, "run").wait()
        assert tables(folder) == self.new, "the next run ended with other tables"
        assert committed.items() <= _scored(folder).items(), "a committed pair was scored again"
        assert stored_files(folder) == stored_files(self.finished), "litter was left"
        assert set(run_statuses(folder)) <= {"SUCCESS", "CANCELED"}
        if found == self.new:
            return "after publishing"
        return "after scores were committed" if len(committed) > 2 else "before that"

    def kill(self, share: float) -> str | None:
        """Kills a run that far into its time. None where it had already ended."""
        folder = self.copy(str(share))
        was_killed = Command(folder, "run").kill_after(share * self.seconds)
        stage = self.recover(folder) if was_killed else None
        shutil.rmtree(folder.root)
        return stage


def run_statuses(folder: Folder) -> list[str]:
    path = folder.root / "warehouse/dagster/history/runs.db"
    with contextlib.closing(sqlite3.connect(path)) as con:
        return [status for (status,) in con.execute("SELECT status FROM runs")]


def _scored(folder: Folder) -> dict[str, int]:
    """When each committed result was written."""
    store = folder.root / "warehouse/store"
    names = [r["object"] for r in json.loads((store / "manifest.json").read_bytes())["results"]]
    return {n: (store / f"objects/{n}.metrics.parquet").stat().st_mtime_ns for n in names}
