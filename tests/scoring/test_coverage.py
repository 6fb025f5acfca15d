"""A small seeded run of benchmarks/coverage.py. The limits leave room for its Monte Carlo error."""

import polars as pl
import pytest

from harness.coverage_population import Scenario
from harness.coverage_simulation import BOOTSTRAP, ROBUST, SHIPPED, WILSON, simulate
from harness.coverage_summary import FAMILIES, summarise

SCENARIOS = {
    "clustered tie": Scenario(30, "20", 0.5, 0.8, 3, 0.1, "unit", False, True, is_tie=True),
    "sparse gain": Scenario(10, "lognormal", 0.1, 0.99, 2, 0.1, "item", True, False, is_tie=False),
    "rich gain": Scenario(600, "1", 0.0, 0.5, 2, 0.3, "none", False, False, is_tie=False),
}


@pytest.fixture(scope="module")
def cells():
    return pl.concat(
        simulate(scenario, replicates=200, seed=1).with_columns(scenario=pl.lit(name))
        for name, scenario in SCENARIOS.items()
    )


def test_every_family_holds_the_truth(cells):
    summary = summarise(cells).filter(method=SHIPPED)
    assert summary.height == 2 * len(FAMILIES)
    assert summary["worst"].min() >= 0.9
    assert summary["median"].min() >= 0.93


@pytest.mark.parametrize(
    ("method", "scenario"),
    [(BOOTSTRAP, "clustered tie"), (WILSON, "clustered tie"), (ROBUST, "sparse gain")],
)
def test_the_scenarios_defeat_simpler_intervals(cells, method, scenario):
    found = cells.filter(
        method=method, scenario=scenario, metric="strict_accuracy", is_paired=False
    )
    assert found["coverage"].item() < 0.8


def test_a_tie_is_seldom_called(cells):
    tie = cells.filter(method=SHIPPED, scenario="clustered tie", is_paired=True)
    assert tie["false_verdicts"].mean() <= 0.06


def test_rich_data_gives_narrow_intervals_and_finds_the_gain(cells):
    rich = cells.filter(method=SHIPPED, scenario="rich gain")
    assert rich["width"].median() <= 1.1
    assert rich["width"].max() <= 1.3
    assert rich.filter(is_paired=True, metric="expected_cost")["power"].item() >= 0.9
