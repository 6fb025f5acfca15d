"""Do the 95% intervals hold the truth 95% of the time? Run `python -m benchmarks.coverage`.

Prints Markdown tables, and exits with 1 if a target is missed. docs/coverage.md has the results.
"""

import sys
from dataclasses import asdict
from pathlib import Path

import click
import polars as pl

from harness.coverage_population import grid
from harness.coverage_simulation import SHIPPED, simulate
from harness.coverage_summary import summarise

# A figure that is defined in few of a scenario's samples has no measurable coverage there.
LEAST_DEFINED = 0.25

TARGETS = {
    "at least 93% coverage in 95% of cells": pl.col("at_93") >= 0.95,
    "no cell under 90%": pl.col("worst") >= 0.9,
    "width within 1.1 of the ideal on rich data": pl.col("rich_width") <= 1.1,
    "at most 6% false verdicts": pl.col("false_verdicts") <= 0.06,
}


@click.command(help=__doc__)
@click.option("--replicates", default=1000, type=click.IntRange(10), help="Samples a scenario.")
@click.option("--seed", default=1, type=click.IntRange(0))
@click.option("--out", type=click.Path(path_type=Path), help="Write every cell to this CSV file.")
def main(replicates: int, seed: int, out: Path | None) -> None:
    parts = []
    with click.progressbar(list(enumerate(grid())), file=sys.stderr) as scenarios:
        for number, scenario in scenarios:
            found = simulate(scenario, replicates, 1000 * seed + number)
            defined = pl.col("samples").max().over("is_paired", "metric")
            found = found.filter(defined >= LEAST_DEFINED * replicates)
            parts.append(found.join(pl.DataFrame([asdict(scenario)]).drop("is_tie"), how="cross"))
    cells = pl.concat(parts)
    if out:
        cells.write_csv(out)
    summary = summarise(cells)
    with pl.Config(
        tbl_formatting="MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=200,
        float_precision=3,
    ):
        click.echo(summary)
    shipped = summary.filter(method=SHIPPED)
    missed = [
        f"Missed, for {'paired ' * row['is_paired']}{row['family']}: {target}"
        for target, is_met in TARGETS.items()
        for row in shipped.filter(~is_met).to_dicts()
    ]
    click.echo("\n".join(missed or ["Every target is met."]))
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
