"""The tables behind "how the ranking moves", against sums over the items."""

import pytest

pytestmark = pytest.mark.slow

WHERE = "reference_version = 'v2' AND split = 'test'"


def test_each_step_is_the_difference_that_the_items_give(example):
    folder = example("housing")
    items = folder.query(f"FROM outcomes WHERE {WHERE}")

    def cost(model, step):
        own = [item for item in items if item["model_version"] == model]
        weights, costs = [i["weight"] for i in own], [i["cost"] for i in own]
        for n, item in enumerate(own):
            column, _, group = step["parameter"].partition("=")
            if step["kind"] == "group_weight":
                weights[n] *= step["value"] if item[f"ref_{column}"] == group else 1
            elif step["kind"] == "cost_ratio":
                truth, alert = (item[side] == "multifamily" for side in ("reference", "predicted"))
                each = step["value"] if truth and not alert else alert and not truth
                costs[n] = each * float(item["ref_dwellings"])
            elif item["outcome"] == step["parameter"]:
                costs[n] = step["value"] * float(item["ref_dwellings"])
        return sum(w * c for w, c in zip(weights, costs, strict=True)) / sum(weights)

    steps = folder.query(
        f"FROM sensitivity WHERE {WHERE} "
        "AND (kind != 'cost' OR parameter IN ('abstained', 'within_bucket', 'confident_guess'))"
    )
    assert {step["kind"] for step in steps} == {"group_weight", "cost_ratio", "cost"}
    for step in steps:
        expected = cost(step["model_version"], step) - cost(step["baseline_version"], step)
        assert step["difference"] == pytest.approx(expected, abs=1e-9)


def test_the_challenge_weight_at_which_b_overtakes_a(example):
    # A gets 10 more routine requests right, and B 8 more challenges.
    (point,) = example("support").query(
        "FROM tipping_points WHERE parameter = 'difficulty=challenge'"
    )
    assert (point["model_version"], point["baseline_version"]) == ("B", "A")
    assert point["value"] == pytest.approx(10 / 8)
    assert (point["ahead_below"], point["ahead_above"]) == ("baseline", "candidate")
