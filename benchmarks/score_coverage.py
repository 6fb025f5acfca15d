"""How often the intervals of the score metrics hold the truth, on synthetic clustered data.

Run it as `python benchmarks/score_coverage.py [REPLICATES]`. It prints Markdown rows of coverage
and, in brackets, the mean width over that of 1.96 true errors either way.
"""

import sys
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.metrics import average_precision_score, roc_auc_score

from fourcounts.base import settings_file
from fourcounts.rubric.lock import Lock
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import engine
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.store.store import in_memory
from fourcounts.validation import terms
from harness.coverage_simulation import PLAIN

METRICS = ("roc_auc", "average_precision", "brier_score", "calibration_error")


class Scenario(NamedTuple):
    units: int
    size: int  # items in a unit
    correlation: float  # within a unit, of the latent label and of the score's noise
    prevalence: float
    separation: float  # of the two classes' signals, in standard deviations
    weight_spread: float = 0  # of the logarithm of the units' weights
    blind_units: float = 0  # the share of units in which the candidate's signal is reversed


SCENARIOS = {
    "Small": Scenario(40, 1, 0, 0.5, 1.5),
    "Small, nearly perfect": Scenario(40, 1, 0, 0.3, 3.5),
    "Rare positives": Scenario(300, 1, 0, 0.03, 2),
    "Large": Scenario(1000, 1, 0, 0.3, 1.5),
    "Few units": Scenario(10, 20, 0.5, 0.3, 1.5),
    "Clustered, few positives": Scenario(30, 10, 0.1, 0.1, 2.5),
    "Clustered, weighted": Scenario(30, 10, 0.5, 0.3, 1.5, weight_spread=1),
    "Many units": Scenario(200, 5, 0.1, 0.3, 1.5),
    "Rare reversed units": Scenario(30, 20, 0, 0.3, 2.5, blind_units=0.04),
}


def draw(rng, scenario, n_units):
    """Items with a calibrated baseline's score, and a sharper but overconfident candidate's."""
    unit = np.repeat(np.arange(n_units), scenario.size)

    def noise():
        shared, own = rng.normal(size=n_units)[unit], rng.normal(size=unit.size)
        return np.sqrt(scenario.correlation) * shared + np.sqrt(1 - scenario.correlation) * own

    def score(side, separation, error, boldness):
        prior = np.log(scenario.prevalence / (1 - scenario.prevalence))
        return 1 / (1 + np.exp(-boldness * (prior + separation * (separation * side + error))))

    latent, error = noise(), noise()
    hit = latent < np.quantile(latent, scenario.prevalence)
    flip = np.where(rng.random(n_units) < scenario.blind_units, -1, 1)[unit]
    related = 0.8 * error + 0.6 * noise()
    return pl.DataFrame(
        {
            "unit": unit,
            "hit": hit,
            "w": rng.lognormal(0, scenario.weight_spread, n_units)[unit],
            "a": score(hit - 0.5, scenario.separation, error, 1),
            "b": score(flip * (hit - 0.5), scenario.separation * 1.15, related, 2),
        }
    )


def truth(items, model):
    hit, stated, w = (items[column].to_numpy() for column in ("hit", model, "w"))
    gaps = np.bincount(np.ceil(stated * 10).clip(1).astype(int), w * (hit - stated))
    return np.array(
        [
            roc_auc_score(hit, stated, sample_weight=w),
            average_precision_score(hit, stated, sample_weight=w),
            np.average((hit - stated) ** 2, weights=w),
            np.abs(gaps).sum() / w.sum(),
        ]
    )


_PAIRED = """
SELECT pair, unit, 'dev' AS split, 1::DOUBLE AS share, hit::INTEGER AS reference, w AS weight_0,
    1 AS multiplier, FALSE AS is_excluded, a AS score_a, b AS score_b,
    0 AS answer_a, 0 AS predicted_a, 0 AS price_a, NULL::DOUBLE AS confidence_a,
    0 AS answer_b, 0 AS predicted_b, 0 AS price_b, NULL::DOUBLE AS confidence_b
FROM drawn
"""
_SCORED = """
SELECT * EXCLUDE (pair), 2 * pair + unnest([0, 1]) AS pair, unnest([score_a, score_b]) AS score,
    0 AS answer, 0 AS predicted, 0 AS price, NULL::DOUBLE AS confidence
FROM paired
"""
_COMPARED = "SELECT DISTINCT pair, 2 * pair AS baseline, 2 * pair + 1 AS candidate FROM paired"


def estimate(items, units):
    """The shipped SQL's rows for the baseline, the candidate and their difference, by replicate."""
    store = in_memory()
    given = {"version": "1", "labels": ["no", "yes"], "positive": "yes"}
    terms.adopt(store, settings_file.from_mapping(Rubric, given, "rubric"), Lock(), hold_back=False)
    load_rubric(store.graph, store.rubric)
    graph = store.graph
    graph.prepare("statements/formulas")
    store.con.register("drawn", items.with_columns(pair=pl.col("unit") // units).to_arrow())
    graph.share(has_numbers=True, **PLAIN)
    graph.provide("paired", _PAIRED)
    graph.provide("scored", _SCORED, reads=["paired"])
    graph.provide("compared_pairs", _COMPARED, reads=["paired"])
    alone, paired = (
        store.con.sql(graph.select("calibration/score_metrics")).pl()
        for is_paired in (False, True)
        for _ in engine.passes(store, is_paired=is_paired)
    )
    paired = paired.rename({"difference": "value"})
    return *(alone.filter(pl.col("pair") % 2 == side) for side in (0, 1)), paired


def summary(found, true):
    value, low, high = (found[c].drop_nulls().to_numpy() for c in ("value", "ci_low", "ci_high"))
    ideal = 2 * 1.96 * np.sqrt(np.mean((value - true) ** 2))
    return f"{np.mean((low <= true) & (true <= high)):.0%} ({np.mean(high - low) / ideal:.1f})"


def main(replicates):
    print("| Scenario | Model |", " | ".join(METRICS), "|\n|---|---|---|---|---|---|")
    for seed, (title, scenario) in enumerate(SCENARIOS.items()):
        rng = np.random.default_rng(seed)
        population = draw(rng, scenario, 1_000_000 // scenario.size)
        a, b = truth(population, "a"), truth(population, "b")
        found = estimate(draw(rng, scenario, scenario.units * replicates), scenario.units)
        names = ("calibrated", "overconfident", "difference")
        for name, frame, truths in zip(names, found, (a, b, b - a), strict=True):
            if name == "calibrated":
                truths[-1] = 0  # exactly: the population's own figure is biased too
            cells = [
                summary(frame.filter(metric=metric), true)
                for metric, true in zip(METRICS, truths, strict=True)
            ]
            print("|", title, "|", name, "|", " | ".join(cells), "|")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
