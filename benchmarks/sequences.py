"""Is what a folder shows as current always what a fresh run gives? `python -m benchmarks.sequences`

It stops with an error, and the steps that led to it, at the first sequence where it is not.
"""

import tempfile
from pathlib import Path

import click

from harness.sequences import Sequence


@click.command(help=__doc__)
@click.option("--sequences", default=50, show_default=True)
@click.option("--steps", default=20, show_default=True)
@click.option("--seed", default=100, show_default=True, help="That of the first sequence.")
def main(sequences: int, steps: int, seed: int) -> None:
    for number in range(sequences):
        with tempfile.TemporaryDirectory() as root:
            n_rows = Sequence(Path(root).resolve(), seed + number).play(steps)
        click.echo(f"{number + 1} held. Seed {seed + number}: {n_rows:,} rows compared.")


if __name__ == "__main__":
    main()
