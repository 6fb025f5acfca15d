"""Does a backfill survive `kill -9` at any moment? Run `python -m benchmarks.kills`.

It stops with an error at the first kill that does harm. docs/recovery.md describes it.
"""

import collections
import contextlib
import json
import random
import shutil
import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from tests.folders import Folder
from tests.operations.processes import Command, labels, stored_files, tables, tiny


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


@click.command()
@click.option("--kills", default=50, help="Default: 50.")
@click.option("--jobs", default=1, help="How many folders at once. Default: 1.")
def main(kills: int, jobs: int) -> None:
    chance = random.Random(0)
    stages: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as root, ThreadPoolExecutor(jobs) as pool:
        backfill = Backfill(Path(root))
        # Timed again under the load that the killed runs will have.
        folders, started = [backfill.copy(f"timed-{i}") for i in range(jobs)], time.monotonic()
        list(pool.map(lambda folder: Command(folder, "run").wait(), folders))
        backfill.seconds = time.monotonic() - started
        while left := kills - stages.total():
            for stage in filter(
                None, pool.map(backfill.kill, [chance.random() for _ in range(left)])
            ):
                stages[stage] += 1
                click.echo(f"{stages.total()} recovered: {dict(stages)}")


if __name__ == "__main__":
    main()
