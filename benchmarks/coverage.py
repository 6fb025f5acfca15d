"""Do the 95% intervals hold the truth 95% of the time? Run `python -m benchmarks.coverage`.

Prints Markdown tables, and exits with 1 if a figure is outside its limit. docs/coverage.md has the
results.
"""

import sys
from dataclasses import asdict
from pathlib import Path

import click
import polars as pl

from harness import coverage_scenarios as scenarios
from harness.coverage_shapes import simulate_shape
from harness.coverage_simulation import ROBUST, SHIPPED, simulate
from harness.coverage_summary import SHAPE_FAMILIES, summarise, summarise_costs

PARTS = {
    "grid": scenarios.grid,
    "sheets": scenarios.sheets,
    "costly-ties": scenarios.costly_ties,
    "concentrated": scenarios.concentrated,
    "shapes": scenarios.shapes,
}

# A figure that is defined in few of a scenario's samples has no measurable coverage there.
LEAST_DEFINED = 0.25

TARGETS = {
    "at least 93% coverage in 95% of cells": pl.col("at_93") >= 0.95,
    "no cell under 90%": pl.col("worst") >= 0.9,
    "width within 1.1 of the ideal on rich data": pl.col("rich_width") <= 1.1,
    "at most 6% false verdicts": pl.col("false_verdicts") <= 0.06,
}
SHEET_TARGETS = {
    "no cell under 93%": pl.col("worst") >= 0.93,
    "width within 1.1, or 1.25 with multipliers": pl.col("width")
    <= 1.1 + 0.15 * pl.col("has_multipliers"),
}


@click.command(help=__doc__)
@click.option("--replicates", default=1000, type=click.IntRange(10), help="Samples a scenario.")
@click.option("--seed", default=1, type=click.IntRange(0))
@click.option("--part", "parts", multiple=True, default=list(PARTS), type=click.Choice(list(PARTS)))
@click.option("--out", type=click.Path(path_type=Path), help="Write every cell to this CSV file.")
def main(replicates: int, seed: int, parts: tuple[str, ...], out: Path | None) -> None:
    cells = pl.concat(measure(part, replicates, seed) for part in parts)
    if out:
        cells.write_csv(out)
    outside = []
    if "grid" in parts:
        summary = show("The grid", summarise(cells.filter(part="grid")))
        outside += failures(summary.filter(method=SHIPPED), TARGETS, "family")
    if "shapes" in parts:
        summary = summarise(cells.filter(part="shapes"), SHAPE_FAMILIES)
        outside += failures(show("Several, nested and ordered labels", summary), TARGETS, "family")
    if "sheets" in parts:
        sheets = cells.filter(part="sheets").with_columns(
            has_multipliers=pl.col("multipliers") != "none"
        )
        show("Costs on sheets", summarise_costs(sheets, "multipliers", "units"))
        summary = show("Costs on all sheets", summarise_costs(sheets, "has_multipliers"))
        outside += failures(summary.filter(is_paired=False), SHEET_TARGETS, "has_multipliers")
    if "costly-ties" in parts:
        ties = cells.filter(part="costly-ties", is_paired=True, metric="expected_cost")
        ties = ties.filter(pl.col("method").is_in([SHIPPED, ROBUST]))
        false = pl.col("false_verdicts")
        found = ties.group_by("method", "multipliers").agg(
            cells=pl.len(), worst=false.max(), median=false.median()
        )
        show("False verdicts on costly ties", found.sort("method", "multipliers"))
    if "concentrated" in parts:
        found = cells.filter(part="concentrated")
        show("Costs that sit on the largest multiplier", summarise_costs(found, "largest_on"))
    usual = cells.filter(pl.col("part").is_in(["grid", "sheets"]))
    band = pl.col("costly_units").pipe(lambda k: (k > 1).cast(int) + (k > 5) + (k > 20))
    names = ["up to 1", "1 to 5", "5 to 20", "over 20"]
    usual = usual.with_columns(
        costly_units=band.replace_strict(range(4), names, return_dtype=pl.Enum(names))
    )
    if usual.height:
        show("Costs by the expected number of costly units", summarise_costs(usual, "costly_units"))
    click.echo("\n".join(outside or ["Every figure is within its limit."]))
    sys.exit(bool(outside))


def measure(part: str, replicates: int, seed: int) -> pl.DataFrame:
    found, first = [], 1000 * seed + 200 * list(PARTS).index(part)
    with click.progressbar(PARTS[part](), label=part, file=sys.stderr) as own:
        for number, scenario in enumerate(own, start=first):
            if part == "shapes":
                cells = simulate_shape(scenario, replicates, number)
            else:
                cells = simulate(scenario, replicates, number, resamples=part == "grid")
            defined = pl.col("samples").max().over("is_paired", "metric")
            design = pl.DataFrame([asdict(scenario) | {"part": part}]).cast({"miss_cost": float})
            cells = cells.filter(defined >= LEAST_DEFINED * replicates)
            found.append(cells.join(design.drop("candidate"), how="cross"))
    return pl.concat(found)


def show(title: str, table: pl.DataFrame) -> pl.DataFrame:
    with pl.Config(
        tbl_formatting="MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=200,
        float_precision=3,
    ):
        click.echo(f"## {title}\n\n{table}\n")
    return table


def failures(summary: pl.DataFrame, limits: dict[str, pl.Expr], key: str) -> list[str]:
    return [
        f"Not met, for {'paired ' * row['is_paired']}{key} = {row[key]}: {limit}"
        for limit, is_met in limits.items()
        for row in summary.filter(~is_met).to_dicts()
    ]


if __name__ == "__main__":
    main()
