"""A small seeded run of benchmarks/coverage.py. The limits leave room for its Monte Carlo error."""

import numpy as np
import polars as pl
import pytest

from harness.coverage_population import populate
from harness.coverage_scenarios import Scenario
from harness.coverage_shapes import simulate_shape
from harness.coverage_simulation import BOOTSTRAP, ROBUST, SHIPPED, WILSON, simulate
from harness.coverage_summary import FAMILIES, SHAPE_FAMILIES, summarise

SCENARIOS = {
    "clustered tie": Scenario(30, "20", 0.5, 0.8, 3, 0.1, "unit", "none", True, "tie"),
    "sparse gain": Scenario(10, "lognormal", 0.1, 0.99, 2, 0.1, "item", "wide"),
    "rich gain": Scenario(600, "1", 0.0, 0.5, 2, 0.3),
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


def test_rare_large_multipliers_are_covered_without_hiding_the_cost():
    sheet = Scenario(500, accuracy=0.85, labels=2, rare_share=0.5, miss_cost=1, multipliers="rare")
    found = simulate(sheet, replicates=400, seed=1, resamples=False)
    (cost,) = found.filter(method=SHIPPED, metric="expected_cost", is_paired=False).to_dicts()
    assert cost["coverage"] >= 0.93
    assert cost["width"] <= 1.25
    assert cost["under_twice"] >= 0.5


@pytest.mark.slow
def test_sets_trees_and_grades_hold_the_truth():
    found = pl.concat(
        simulate_shape(Scenario(20, "3", 0.1, 0.8, 6, shape=shape, has_scores=True), 100, seed=1)
        for shape in ("sets", "tree", "grades")
    )
    summary = summarise(found, SHAPE_FAMILIES)
    assert summary.height == 2 * len(SHAPE_FAMILIES)
    assert summary["worst"].min() >= 0.85
    assert summary["median"].min() >= 0.93


def test_a_costly_tie_trades_many_cheap_mistakes_for_a_few_of_the_worst():
    scenario = Scenario(500, accuracy=0.85, candidate="costly tie")
    baseline, candidate = populate(scenario, np.random.default_rng(1)).cost
    assert 0 <= baseline.sum() - candidate.sum() < scenario.miss_cost
    assert (candidate > 0).sum() < 0.8 * (baseline > 0).sum()
