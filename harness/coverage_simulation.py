"""Samples a population many times, and gives every sample to the shipped SQL as one duel."""

from itertools import groupby

import numpy as np
import polars as pl
from scipy import stats

from fourcounts.deciding import paired
from fourcounts.rubric.lock import Lock
from fourcounts.rubric.model import Rubric
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.store.store import Store, in_memory
from fourcounts.validation import terms
from harness import coverage_population as populations
from harness.coverage_population import COSTS, OUTCOMES, RARE, Population, bucket_of
from harness.coverage_scenarios import Scenario

SHIPPED, BOOTSTRAP, WILSON, ROBUST = "fourcounts", "row bootstrap", "row Wilson", "cluster-robust"
SHARES = ("strict_accuracy", "answered_accuracy", "recall", "false_positive_rate", "precision")
SHARES += ("bucketed_accuracy", "confident_guess_rate")
BOOTSTRAPPED_SAMPLES, RESAMPLES = 50, 200
PLAIN = dict.fromkeys(("has_ranks", "has_label_scores", "has_undecided", "is_hypothetical"), False)
Z = stats.norm.ppf(0.975)

_PAIRED = """
SELECT * EXCLUDE (outcome_a, outcome_b), 1::DOUBLE AS share, 'test' AS split, FALSE AS is_excluded,
    outcome_a::OUTCOME AS outcome_a, outcome_b::OUTCOME AS outcome_b
FROM drawn
"""
# In a comparison, `estimates` has the baseline's own figures under the negative cell.
_INTERVALS = """
SELECT
    FALSE AS is_paired, pair, formula AS metric,
    value, std_error, ci_low, ci_high, n_items, n_units
FROM estimates INNER JOIN cells ON estimates.cell = -cells.cell
WHERE class IN (-1, {rare})
UNION ALL
SELECT TRUE, pair, metric, difference, std_error, ci_low, ci_high, n_items, n_units
FROM differences
WHERE class IN ('(all)', '{rare}') AND difference IS NOT NULL
"""


def simulate(
    scenario: Scenario, replicates: int, seed: int, *, resamples: bool = True
) -> pl.DataFrame:
    """A row for each method, metric and `is_paired`, over the samples where it is defined."""
    random = np.random.default_rng(seed)
    population = populations.populate(scenario, random)
    items, draws = populations.sample(population.sizes, random, replicates * scenario.units)
    pairs = draws // scenario.units
    store = _estimate(scenario, population, items, draws)
    found = store.con.sql(_INTERVALS.format(rare=RARE)).pl()
    store.con.close()
    samples = np.split(items, np.flatnonzero(np.diff(pairs)) + 1)
    truths = _truths(population, samples, scenario)
    found = found.join(truths, on=["is_paired", "pair", "metric"])
    methods = {
        SHIPPED: found,
        WILSON: _wilson(found.filter(~pl.col("is_paired"), pl.col("metric").is_in(SHARES))),
        ROBUST: _cluster_robust(found),
    }
    if resamples:
        ends = _bootstrap(population, samples[:BOOTSTRAPPED_SAMPLES], scenario.labels, random)
        methods[BOOTSTRAP] = found.drop("ci_low", "ci_high").join(
            ends, ["is_paired", "pair", "metric"]
        )
    return judge(methods).with_columns(
        is_rich=scenario.is_rich,
        candidate=pl.lit(scenario.candidate),
        costly_units=scenario.units * population.costly_share(scenario.miss_cost),
    )


def judge(methods: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """Sums up each method's intervals, with widths as multiples of the ideal one."""
    error = pl.col("value") - pl.col("truth")
    keys = ["is_paired", "metric"]
    ideal = methods[SHIPPED].group_by(keys).agg(ideal=2 * Z * (error**2).mean().sqrt())
    judged = pl.concat(_judge(rows).with_columns(method=pl.lit(m)) for m, rows in methods.items())
    return judged.join(ideal, keys).with_columns(width=pl.col("width") / pl.col("ideal"))


def _rubric(scenario: Scenario) -> Rubric:
    labels = [str(code) for code in range(scenario.labels)]
    miss = scenario.miss_cost
    costs = {
        "cross_bucket": COSTS["cross_bucket"],
        "abstained": COSTS["abstained"],
        "confident_guess": miss / 2,
        "pairs": [{"reference": labels[RARE], "predicted": x, "cost": miss} for x in labels[1:]],
    }
    rubric = {"version": "1", "labels": labels, "costs": costs}
    if scenario.size != "1":
        rubric["unit"] = "unit"
    if scenario.buckets:
        costs["within_bucket"] = COSTS["within_bucket"]
        groups = groupby(labels[1:], lambda label: bucket_of(int(label)))
        rubric["buckets"] = {f"bucket {number}": list(own) for number, own in groups}
    return Rubric.model_validate(rubric)


def _estimate(
    scenario: Scenario, population: Population, items: np.ndarray, draws: np.ndarray
) -> Store:
    store = in_memory()
    terms.adopt(store, _rubric(scenario), Lock(), hold_back=False)
    load_rubric(store.graph, store.rubric)
    store.graph.prepare("statements/formulas")
    columns = {
        "pair": draws // scenario.units,
        "unit": draws,
        "reference": population.reference[items],
        "multiplier": population.multiplier[items],
        "weight_0": population.weight[items],
    }
    for side, name in enumerate("ab"):
        columns[f"predicted_{name}"] = population.predicted[side, items]
        columns[f"outcome_{name}"] = pl.Series(OUTCOMES)[population.outcome[side, items]]
        columns[f"price_{name}"] = population.cost[side, items] / columns["multiplier"]
    store.con.register("drawn", pl.DataFrame(columns).to_arrow())
    store.graph.provide("paired", _PAIRED)
    store.graph.share(has_numbers=False, **PLAIN)
    paired.estimate(store)
    store.graph.relation("estimates")
    return store


def _truths(population: Population, samples: list[np.ndarray], scenario: Scenario) -> pl.DataFrame:
    """One model's averages claim to cover only the labels in the sample, and are judged so."""
    everything, labels = np.arange(len(population.reference)), scenario.labels
    sums = [population.terms(side, everything, labels).sum(0) for side in (0, 1)]
    a, b = map(populations.figures, sums)
    if scenario.candidate == "costly tie":
        b["expected_cost"] = a["expected_cost"]  # they differ by under one mistake in 100,000 items
    if not scenario.buckets:
        del a["bucketed_accuracy"]  # it is strict accuracy again
    own = populations.by_label(sums[0])
    rows = []
    for pair, items in enumerate(samples):
        given = np.isin(range(labels), population.reference[items])
        said = np.isin(range(labels), population.predicted[0, items])
        claimed = a | {
            "macro_f1": own["f1"][given | said].mean(),
            "balanced_accuracy": own["recall"][given].mean(),
        }
        for metric in a:
            gain = float(b[metric] - a[metric])
            rows.append((False, pair, metric, float(claimed[metric]), float(a[metric])))
            rows.append((True, pair, metric, gain, gain))
    return pl.DataFrame(rows, ["is_paired", "pair", "metric", "truth", "whole_truth"], orient="row")


def _bootstrap(
    population: Population, samples: list[np.ndarray], labels: int, random: np.random.Generator
) -> pl.DataFrame:
    """Percentile intervals from resampling items, as if they were independent."""
    rows = []
    for pair, items in enumerate(samples):
        n = len(items)
        picks = random.integers(n, size=(RESAMPLES, n)) + n * np.arange(RESAMPLES)[:, None]
        counts = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
        a, b = (
            populations.figures(counts.astype(float) @ population.terms(side, items, labels))
            for side in (0, 1)
        )
        for metric in a:
            with np.errstate(invalid="ignore"):
                both = {False: a[metric], True: b[metric] - a[metric]}
            for is_paired, values in both.items():
                if len(defined := values[np.isfinite(values)]):
                    rows.append((is_paired, pair, metric, *np.quantile(defined, [0.025, 0.975])))
    return pl.DataFrame(rows, ["is_paired", "pair", "metric", "ci_low", "ci_high"], orient="row")


def _wilson(found: pl.DataFrame) -> pl.DataFrame:
    p, q = pl.col("value").clip(0, 1), Z**2 / pl.col("n_items")
    centre, half = (p + q / 2) / (1 + q), (q * p * (1 - p) + q**2 / 4).sqrt() / (1 + q)
    return found.with_columns(ci_low=centre - half, ci_high=centre + half)


def _cluster_robust(found: pl.DataFrame) -> pl.DataFrame:
    found = found.drop_nulls("std_error")
    degrees, places = np.unique(found["n_units"].to_numpy() - 1, return_inverse=True)
    half = pl.col("std_error") * stats.t.ppf(0.975, degrees)[places]
    return found.with_columns(ci_low=pl.col("value") - half, ci_high=pl.col("value") + half)


def _judge(rows: pl.DataFrame) -> pl.DataFrame:
    low, high, truth = pl.col("ci_low") - 1e-9, pl.col("ci_high") + 1e-9, pl.col("truth")
    is_false = ((low > 0) & (truth < 1e-9)) | ((high < 0) & (truth > -1e-9))
    return rows.group_by("is_paired", "metric").agg(
        samples=pl.len(),
        coverage=truth.is_between(low, high).mean(),
        whole_coverage=pl.col("whole_truth").is_between(low, high).mean(),
        width=(high - low).mean(),
        under_twice=(high <= 2 * truth).mean(),
        false_verdicts=is_false.mean(),
        power=(((low > 0) | (high < 0)) & ~is_false).mean(),
    )
