"""Does every damaged file give a table or a clear error? Run `python -m benchmarks.fuzz`.

Mutates a small file of each format, and exits with 1 if a reader raises anything but InputError.
"""

import itertools
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from harness.fuzzing import outcomes


@click.command(help=__doc__)
@click.option("--seconds", default=60, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(seconds: int, seed: int) -> None:
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as folder:
        endless = outcomes(Path(folder), seed)
        counts = Counter(itertools.takewhile(lambda _: time.monotonic() < deadline, endless))
    for (suffix, outcome), n in sorted(counts.items()):
        click.echo(f"{suffix:9} {n:6,} {outcome}")
    click.echo(f"{counts.total():,} files")
    sys.exit(any(outcome not in ("read", "refused") for _, outcome in counts))


if __name__ == "__main__":
    main()
