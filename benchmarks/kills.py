"""Does a backfill survive `kill -9` at any moment? Run `python -m benchmarks.kills`.

It stops with an error at the first kill that does harm. docs/recovery.md describes it.
"""

import collections
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from harness.kills import Backfill
from harness.processes import Command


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
