"""The leader, and who can be told from it."""

import random

from fourcounts import score
from tests.deciding.tables import frame, where


def answers(numbers, wrong=()):
    labels = ["ab"[(i + (i in wrong)) % 2] for i in numbers]
    return frame(item_id=[f"i{i}" for i in numbers], label=labels)


def test_equal_models_are_not_told_from_the_luckiest():
    chance, items = random.Random(3), range(200)
    wrong = {f"m{i}": {j for j in items if chance.random() < 0.3} for i in range(12)}
    wrong["poor"] = set(range(150))
    found = score(answers(items), {name: answers(items, w) for name, w in wrong.items()})
    ranks = where(found.rankings, metric="strict_accuracy")
    assert {row["model_version"] for row in ranks if row["differs_from_leader"]} == {"poor"}
    assert {row["model_version"]: row["rank"] for row in ranks} == {
        name: 1 + sum(len(other) < len(own) for other in wrong.values())
        for name, own in wrong.items()
    }


def test_unequal_batches_ties_and_undefined_figures(folder):
    old, new = range(20), range(20, 40)
    tables = {
        "references/v1/1": answers(old),
        "references/v1/2": answers(new),
        "predictions/retired": answers(old),
        "predictions/recent": answers(new, [20, 21]),
        "predictions/twin": answers(new, [22, 23]),
        "predictions/steady": answers(range(40), [*range(10), 20]),
        "predictions/silent": frame(item_id=[f"i{i}" for i in new], label="a"),
    }
    for name, table in tables.items():
        folder.write(f"{name}.csv", table.write_csv())
    folder.write("rubric.yaml", "{version: 1, labels: [a, b], positive: b}")
    folder.cli("run")
    board = folder.json("show")
    assert [row["model_version"] for row in board if row["is_leader"]] == ["steady"]
    ranks = folder.query("SELECT metric, model_version, rank FROM rankings")
    by = {(row["metric"], row["model_version"]): row["rank"] for row in ranks}
    order = ("retired", "steady", "recent", "twin", "silent")
    assert [by["strict_accuracy", name] for name in order] == [1, 2, 3, 3, 5]
    assert by["precision", "silent"] is None
    assert "share no scored item" in folder.cli("compare", "retired", "twin", status=2).stderr
