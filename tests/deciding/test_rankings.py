"""The leader, and who can be told from it."""

import random

import polars as pl
import pytest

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


def test_a_model_that_leaves_items_out_leads_no_complete_one(folder):
    tables = {
        "references/v1/1": answers(range(200)),
        "references/v1/2": answers(range(200, 300)),
        "predictions/full": answers(range(300), range(0, 300, 10)),
        "predictions/picky": answers(range(0, 300, 3)),
        "predictions/late": answers(range(200, 300)),
    }
    for name, table in tables.items():
        folder.write(f"{name}.csv", table.write_csv())
    folder.write("rubric.yaml", "{version: 1, labels: [a, b], missing: exclude}")
    folder.cli("run")
    board = [(r["model_version"], r["is_leader"], r["n_scored"]) for r in folder.json("show")]
    assert board == [("full", True, 300), ("late", False, 100), ("picky", False, 100)]
    assert "incomplete" in folder.cli("show").stdout
    (folder.root / "predictions/full.csv").unlink()
    (folder.root / "predictions/late.csv").unlink()
    for name in ("full", "late"):
        folder.cli("forget", name, "--yes")
    assert "on 100 items of 300" in folder.page()


def test_a_trade_is_severe_if_cost_rose_or_the_evidence_is_firm():
    """Each candidate mends 30 cheap mistakes, and guesses at some of 40 unanswerable items."""

    def model(n_wrong, n_guesses):
        labels = ["b"] * n_wrong + ["a"] * (60 - n_wrong) + ["a"] * n_guesses
        return frame(label=labels + [None] * (40 - n_guesses))

    def severity(n_guesses, guess_cost):
        costs = {"cross_bucket": 1, "confident_guess": guess_cost}
        rubric = {"version": 1, "labels": ["a", "b"], "unanswerable": ["?"], "costs": costs}
        rubric["rank_by"] = "confident_guess_rate"  # so that `old` is the baseline
        models = {"old": model(30, 0), "new": model(0, n_guesses)}
        found = score(frame(label=["a"] * 60 + ["?"] * 40), models, rubric).comparisons
        (row,) = where(found, model_version="new", metric="strict_accuracy")
        assert row["is_costly_trade"]
        return row["trade_severity"]

    assert [severity(1, 1), severity(1, 50), severity(20, 1)] == ["low", "high", "high"]


def test_a_model_that_passes_over_items_does_not_lead_by_having_the_newest_batch(folder):
    tables = {
        "references/v1/1": answers(range(98)),
        "references/v1/2": answers(range(98, 100)),
        "predictions/full": answers(range(98), range(10)),
        "predictions/few": answers([0, 1, 99]),
    }
    for name, table in tables.items():
        folder.write(f"{name}.csv", table.write_csv())
    folder.write("rubric.yaml", "{version: 1, labels: [a, b], missing: exclude}")
    folder.cli("run")
    board = [(r["model_version"], r["rank"], r["is_leader"]) for r in folder.json("show")]
    assert board == [("full", 1, True), ("few", 2, False)]


@pytest.mark.parametrize("metric", ["cross_bucket_rate", "roc_auc"])
def test_a_figure_that_passes_over_failures_makes_no_leader(metric):
    items, wrong = range(100), range(30)
    whole = answers(items, wrong).with_columns(confidence=pl.int_range(100) % 50 / 50)
    column, lost = ("confidence", None) if metric == "roc_auc" else ("label", "Error 429")
    spoiled = pl.int_range(100).is_between(10, 59)
    choosy = whole.with_columns(pl.when(spoiled).then(pl.lit(lost)).otherwise(column).alias(column))
    rubric = {"version": "1", "labels": ["a", "b"], "rank_by": metric}
    found = score(answers(items), {"whole": whole, "choosy": choosy}, rubric)
    ranks = {row["model_version"]: row for row in where(found.rankings, metric=metric)}
    assert [(ranks[m]["rank"], ranks[m]["is_complete"]) for m in ("whole", "choosy")] == [
        (1, True),
        (2, False),
    ]
