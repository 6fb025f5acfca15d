"""How often do `score` and `init` choose a wrong column? Run `python -m benchmarks.decoys`.

Drafts synthetic sheets of known truth with no option, and exits with 1 if any figure is wrong.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from harness.decoy_trials import KINDS, OUTCOMES, trial


@click.command(help=__doc__)
@click.option("--sheets", default=1000, show_default=True, help="Of each kind.")
@click.option("--seed", default=100_000, show_default=True, help="That of the first sheet.")
def main(sheets: int, seed: int) -> None:
    n_wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            counts: Counter[str] = Counter()
            for own in range(seed, seed + sheets):
                made, outcome, _ = trial(Path(folder, "sheet.csv"), own, kind)
                counts[outcome] += 1
                if outcome == "wrong":
                    click.echo(f"wrong: seed {own}, {list(made.columns)}")
            click.echo(f"{kind}: {', '.join(f'{counts[name]:,} {name}' for name in OUTCOMES)}")
            n_wrong += counts["wrong"]
    sys.exit(n_wrong > 0)


if __name__ == "__main__":
    main()
