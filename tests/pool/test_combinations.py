"""A draw beside the rubric's other keys. Scoring and `estimate` reach each value by other SQL."""

import numpy as np
import polars as pl
import pytest

import fourcounts
from fourcounts.actions import score
from fourcounts.base import packing
from fourcounts.base.database import rows
from fourcounts.deciding import matchups
from fourcounts.pool import asking
from fourcounts.rubric import draws
from fourcounts.scoring import engine

LABELS = ["0", "1", "2", "3"]
N = 400
COSTS = {"cross_bucket": 5, "within_bucket": 1, "abstained": 0.5, "multiplier": "stake"}
RUBRICS = {
    "costs, buckets, units and weights": {
        "buckets": {"low": ["0", "1"], "high": ["2", "3"]},
        "positive": "high",
        "costs": COSTS,
        "unit": "author",
        "weightings": {"traffic": {"column": "stake"}, "even": {"per_unit": True}},
    },
    "grades, shares and exclusions": {
        "ordered": True,
        "missing": "exclude",
        "costs": {"per_step": 1},
        "weightings": {"traffic": {"by": "topic", "shares": {"x": 0.8, "y": 0.2}}},
    },
}


def evaluation():
    """`a` abstains and has probabilities. `b` has two trials an item, and lacks some items."""
    rng = np.random.default_rng(0)
    truth, ids = rng.integers(4, size=N), [f"i{i:03}" for i in range(N)]

    def answers(right):
        return np.where(rng.random(N) < right, truth, rng.integers(4, size=N))

    references = pl.DataFrame(
        {
            "item_id": ids,
            "label": np.where(rng.random(N) < 0.05, "unclear", truth.astype(str)),
            "topic": rng.choice(["x", "y"], N),
            "stake": rng.choice([1, 3], N),
            "author": rng.integers(150, size=N),
        }
    )
    said = answers(0.7)
    a = pl.DataFrame({"item_id": ids, "label": np.where(rng.random(N) < 0.1, "", said.astype(str))})
    a = a.with_columns(pl.Series(f"p_{k}", 0.1 + 0.6 * (said == int(k))) for k in LABELS)
    trials = (pl.DataFrame({"item_id": ids, "label": answers(0.8), "trial": t}) for t in (1, 2))
    return references, {"a": a, "b": pl.concat(frame[10:] for frame in trials)}


@pytest.mark.parametrize("name", RUBRICS)
def test_the_two_ways_to_each_figure_agree(name):
    references, models = evaluation()
    rubric = {"version": "1", "labels": LABELS, "unanswerable": ["unclear"], "slices": ["topic"]}
    rubric |= RUBRICS[name]
    blank = references.with_columns(label=pl.lit(None, str))
    drawn = fourcounts.sample(blank, models, rubric, items=120, model="b", against="a")
    is_drawn = references["item_id"].is_in(drawn["item_id"].to_list())
    (draw,) = draws.from_text(drawn["record"][0], "")
    partly = references.with_columns(pl.when(is_drawn).then("label"))
    store, _ = score.checked(score.sources_of(partly, models), score.rubric_of(rubric), [draw])
    b, a = asking.sides_of(store, "v1", "b", "a")

    def assert_same(query, estimates):
        found = {
            (r["slice_value"], r["metric"], r["class"]): r
            for r in rows(store.con, f"{query} AND weighting = 'traffic' AND slice != 'batch'")
        }
        for row in found.values():
            assert row["ci_low"] is None or row["ci_low"] - 1e-9 <= row["value"], row
            assert row["ci_high"] is None or row["value"] <= row["ci_high"] + 1e-9, row
        own = [r for r in estimates() if r["method"] == "corrected" and r["metric"] != "share"]
        assert len(own) > 20
        for row in own:
            other = found[row["slice_value"], row["metric"], row["class"]]
            assert row["value"] == pytest.approx(other["value"], abs=1e-9), row
        return found

    engine.compute(store, [a, b])
    found = assert_same(
        "FROM pair_metrics WHERE pair = 1", lambda: asking.estimates(store, [b], "dev", "topic")
    )
    matchups.judge(store, [matchups.Matchup(a, b, "dev")], ["topic"])
    assert_same(
        "SELECT *, difference AS value FROM verdicts WHERE TRUE",
        lambda: asking.estimates(store, [b, a], "dev", "topic"),
    )

    if "unit" in rubric:
        strata = packing.unpack(draw.strata)
        weight = np.bincount(strata)[strata] / np.bincount(strata, is_drawn.to_numpy())[strata]
        items = references.with_columns(w=weight * references["stake"].to_numpy()).filter(is_drawn)
        tried = models["b"].cast({"label": str}).join(items, on="item_id")
        right = tried.filter(pl.col("label") == pl.col("label_right"))["w"].sum() / 2
        value = found["(all)", "strict_accuracy", "(all)"]["value"]
        assert value == pytest.approx(right / items["w"].sum())
