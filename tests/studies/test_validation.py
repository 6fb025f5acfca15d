import random

import numpy as np
import pytest

from fourcounts.rubric.difficulty import Difficulty, Feature
from tests.studies.labelled import by, study, study_folder

CHANCES = {"1": 0.95, "2": 0.5, "3": 0.9, "4": 0.9, None: 0.1}
GROUPS = [{"name": f"g{n}", "when": {"steps": str(n)}} for n in range(1, 5)]
RUBRIC = {
    "labels": ["a", "b"],
    "unit": "case",
    "difficulty": {"features": {"steps": {"type": "number"}}, "groups": GROUPS},
}


def synthetic(n_models):
    rng = random.Random(3)
    items = [
        {"item_id": str(i), "label": "a", "steps": rng.choice(list(CHANCES)), "case": str(i // 4)}
        | {"split": "dev" if i < 400 else "test"}
        for i in range(480)
    ]
    models = {
        f"m{m}": [
            {"item_id": i["item_id"], "label": "a" if rng.random() < CHANCES[i["steps"]] else "b"}
            for i in items
        ]
        for m in range(n_models)
    }
    return items, models


def test_declared_neighbours_are_compared_by_unit():
    items, models = synthetic(3)
    found = by("harder_group", study(RUBRIC, items, models)["difficulty_validation"])
    assert {name: (row["easier_group"], row["verdict"]) for name, row in found.items()} == {
        "g2": ("g1", "confirmed"),
        "g3": ("g2", "reversed"),
        "g4": ("g3", "unclear"),
    }
    assert found["g3"]["summary"].startswith("`g3` is easier than `g2`")

    score = np.mean([[row["label"] == "a" for row in rows[:400]] for rows in models.values()], 0)
    easy, hard = (np.array([item["steps"] == n for item in items[:400]]) for n in "12")
    influence = sum(
        sign * inside * (score - score[inside].mean()) / inside.sum()
        for sign, inside in ((1, hard), (-1, easy))
    )
    units = influence.reshape(-1, 4).sum(1)[(easy | hard).reshape(-1, 4).any(1)]
    row = found["g2"]
    assert row["difference"] == pytest.approx(score[hard].mean() - score[easy].mean())
    assert row["std_error"] ** 2 == pytest.approx((units**2).sum() * len(units) / (len(units) - 1))
    assert (row["n_units"], row["n_models"], row["n_models_lower"]) == (len(units), 3, 3)


def test_two_models_and_no_annotations_are_quiet():
    assert study(RUBRIC, *synthetic(2)) == {}


def test_llmbar_adversarial_items_are_harder(real):
    found = study_folder(real("llmbar"))["difficulty_validation"]
    row = by("grouped_by", found)["group"]
    assert (row["harder_group"], row["verdict"]) == ("adversarial", "confirmed")
    assert (row["is_declared"], row["n_units"]) == (False, 419)
    assert [r["n_comparisons"] for r in found if r["grouped_by"] == "subset"] == [10] * 10


def test_a_number_that_reads_two_ways_is_no_evidence():
    texts = ("1,000", "1_2", "1,5", "0,125", "1000")
    assert list(map(Feature(type="number").read, texts)) == [None, None, "1.5", "0.125", "1000"]


def test_a_repeated_group_keeps_its_first_spelling():
    groups = [GROUPS[0], GROUPS[1], {"name": "G1"}]
    difficulty = Difficulty.model_validate({**RUBRIC["difficulty"], "groups": groups})
    assert (difficulty.group_names, difficulty.group_of({"steps": "7"})) == (["g1", "g2"], "g1")
