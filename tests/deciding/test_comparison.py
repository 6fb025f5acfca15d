"""Comparisons, and their tipping points."""

import random
from collections import Counter
from statistics import NormalDist

import pytest

from fourcounts import sql
from fourcounts.base.database import connect
from tests.deciding.tables import frame


def test_housing_is_a_costly_trade_whose_items_add_up(example):
    housing = example("housing")
    found = housing.json("compare", "prompt-1", "prompt-2", "--items")
    assert "costly_trade" in {row["code"] for row in found["warnings"]}
    outcomes = housing.query("""
        SELECT a.outcome AS a, b.outcome AS b
        FROM outcomes AS a JOIN outcomes AS b USING (reference_version, split, item_id)
        WHERE a.model_version = 'prompt-1' AND b.model_version = 'prompt-2'
            AND reference_version = 'v2' AND split = 'test'
    """)
    moves = Counter((row["a"], row["b"]) for row in outcomes)
    assert {
        (t["from_outcome"], t["to_outcome"]): t["n_items"] for t in found["transitions"]
    } == moves
    listed = Counter((row["from_outcome"], row["to_outcome"]) for row in found["items"])
    assert all(listed[move] == n for move, n in moves.items() if move[0] != move[1])
    sizes = [abs(row["cost_change"]) for row in found["items"]]
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize(
    ("name", "models", "kind", "value"),
    [
        ("support", ("A", "B"), "group_weight", 1.25),
        ("defects", ("always-healthy", "detector"), "cost_ratio", 2.475),
    ],
)
def test_the_examples_tip_exactly(example, name, models, kind, value):
    points = example(name).json("compare", *models)["tipping_points"]
    assert (kind, value, models[1]) in {(p["kind"], p["value"], p["winner_above"]) for p in points}


def test_millers_sample_size():
    con = connect()
    con.execute(f"CREATE MACRO z() AS {NormalDist().inv_cdf(0.975)}")
    con.execute("""
        CREATE TABLE directions AS SELECT 'm' AS metric, 1 AS direction, 0 AS position;
        CREATE TABLE differences AS SELECT
            0 AS pair, '' AS weighting, '' AS slice, '' AS slice_value, 'm' AS metric,
            0.5 AS baseline, 0.53 AS candidate, 0.03::DOUBLE AS difference, 100 AS n_units,
            sqrt(1 / 9 / 100) AS std_error, -0.036 AS ci_low, 0.096 AS ci_high
    """)
    verdicts = con.sql(sql.render("paired/judged_differences", first=0))
    assert verdicts.select("verdict, units_to_settle").fetchall() == [("unclear", 969)]


COSTS = {"cross_bucket": 4, "within_bucket": 1, "abstained": 2, "confident_guess": 3, "c->a": 6}
RUBRIC = """
    version: 1
    labels: [a, b, c]
    buckets: {ab: [a, b]}
    positive: c
    abstain: [pass]
    unanswerable: [unclear]
    slices: [area]
    weightings: {traffic: {column: w}}
    costs:
      {cross_bucket: 4, within_bucket: 1, abstained: 2, confident_guess: 3, multiplier: size,
       pairs: [{reference: c, predicted: a, cost: 6}]}
"""


def price(truth, said, costs):
    if truth == "unclear":
        return costs["confident_guess"] * (said != "pass")
    if said in ("junk", None):
        return max(price(truth, label, costs) for label in "abc")
    if said in (truth, "pass"):
        return costs["abstained"] * (said == "pass")
    kind = "cross_bucket" if "c" in (truth, said) else "within_bucket"
    return costs.get(f"{truth}->{said}", costs[kind])


def loss(items, model, point, value):
    """What a model loses by the point's metric, scored item by item at one value."""
    costs = COSTS | {point["parameter"]: value}
    total = tp = fp = fn = 0
    for item in items:
        truth, said = item["label"], item[model]
        w = item["w"] * (value if point["parameter"] == f"area={item['area']}" else 1)
        total += w * item["size"] * price(truth, said, costs)
        w *= item["size"] if point["kind"] == "cost_ratio" else 1
        tp += w * (truth == said == "c")
        fp += w * (truth != said == "c")
        fn += w * (said != truth == "c")
    return {"expected_cost": total, "cost": value * fn + fp, "f1": -tp / (2 * tp + fp + fn)}[
        point["metric"]
    ]


@pytest.mark.parametrize("rank_by", ["expected_cost", "f1"])
@pytest.mark.slow
def test_the_winner_changes_at_each_tipping_point_and_nowhere_else(folder, rank_by):
    chance = random.Random(5)
    choices = {"label": ["a", "b", "c", "unclear"], "area": "nesw", "w": [1, 2.5], "size": [1, 3]}
    choices |= dict.fromkeys("xyz", ("a", "b", "c", "c", "pass", "junk", None))
    items = [{name: chance.choice(of) for name, of in choices.items()} for _ in range(80)]
    table = frame(**{name: [item[name] for item in items] for name in choices})
    folder.write("rubric.yaml", f"{RUBRIC}    rank_by: {rank_by}\n")
    folder.write("references/v1.csv", table.drop("x", "y", "z").write_csv())
    for name in "xyz":
        folder.write(
            f"predictions/{name}.csv", table.select("item_id", label=name).drop_nulls().write_csv()
        )
    folder.cli("run")
    kinds = set()
    for models in ("xy", "yz", "zx"):

        def winner(point, value, models=models):
            return min(models, key=lambda model: loss(items, model, point, value))

        points = folder.json("compare", *models)["tipping_points"]
        for point in points:
            kinds.add(point["kind"])
            assert winner(point, point["value"] * (1 - 1e-7)) == point["winner_below"]
            assert winner(point, point["value"] * (1 + 1e-7)) == point["winner_above"]
        free = [("cost", name, "expected_cost") for name in COSTS]
        free += [("group_weight", f"area={area}", rank_by) for area in "nesw"]
        for kind, parameter, metric in free:
            point = {"kind": kind, "parameter": parameter, "metric": metric}
            n_changes = sum(p["parameter"] == parameter for p in points)
            assert n_changes % 2 == (winner(point, 1e-6) != winner(point, 1e6))
    assert kinds == {"group_weight", "cost_ratio", "cost"}
