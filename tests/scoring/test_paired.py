"""Every row of `differences` is the textbook's, and the differences behave as differences."""

import pytest

from fourcounts.actions import score as api
from fourcounts.base.metrics import METRICS
from fourcounts.deciding import paired
from fourcounts.scoring import engine, plan
from fourcounts.store.store import in_memory
from tests.scoring import generate, results, textbook, textbook_paired
from tests.scoring.results import assert_rows, keyed

KEY = ("pair", "split", "weighting", "slice", "slice_value", "metric", "class")
DUELS = [("messy", "poor"), ("poor", "messy"), ("good", "good"), ("constant", "perfect")]


def estimated(store):
    paired.estimate(store, ["region"])
    rows = keyed(store.con.sql("FROM differences").pl(), KEY)
    return {key: row for key, row in rows.items() if not METRICS[key[-2]].uses_scores}


@pytest.fixture(scope="module", params=["full", "missing_excluded", "default_costs", "item_units"])
def case(request):
    evaluation, store = generate.evaluation(request.param, seed=5), in_memory()
    evaluation.rubric["weightings"] = {"traffic": generate.WEIGHTINGS["traffic"]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(api, "in_memory", lambda: store)
        results.score_unranked(evaluation)
    pairs = plan.usable_pairs(store.manifest)
    batches = list(store.manifest.references[pairs[0].reference].batches)
    jobs = [plan.Job(p, batches, abstain_below=store.rubric.abstain_below) for p in pairs]
    places = {pair.model: place for place, pair in enumerate(pairs)}
    paired.pair_items(store, jobs, [(places[a], places[b], None) for a, b in DUELS])
    return evaluation, store, estimated(store)


def test_rows_are_the_textbooks(case):
    evaluation, _, actual = case
    items, expected = results.judged(evaluation), {}
    for pair in (0, 2, 3):
        a, b = (
            textbook.cells(side, evaluation.rubric)
            for side in textbook_paired.shared(*(items[model] for model in DUELS[pair]))
        )
        for cell in (cell for cell in a if cell[2] in (textbook.ALL, "region")):
            rows = textbook_paired.differences(a[cell], b[cell], evaluation.rubric)
            expected |= {(pair, *cell, *name): row for name, row in rows.items()}
    assert_rows({key: row for key, row in actual.items() if key[0] != 1}, expected, tolerance=1e-6)


def test_swapping_the_models_mirrors_the_interval(case):
    rows = case[2]
    mirrored = {
        (1, *key[1:]): {"ci_low": -row["ci_high"], "ci_high": -row["ci_low"]}
        for key, row in rows.items()
        if key[0] == 0 and row["difference"] is not None
    }
    assert_rows({key: rows[key] for key in mirrored}, mirrored, tolerance=1e-7)


def test_a_model_cannot_be_told_from_itself(case):
    rows = [row for row in case[2].values() if row["pair"] == 2 and row["difference"] is not None]
    assert rows
    for row in rows:
        assert row["difference"] == pytest.approx(0, abs=1e-12), row
        assert row["ci_low"] < -1e-4 < 1e-4 < row["ci_high"], row


def test_undefined_differences_say_why(case):
    undefined = [row for row in case[2].values() if row["difference"] is None]
    assert all(row["note"] for row in undefined)
    assert "for the baseline, the class was never predicted" in {row["note"] for row in undefined}


@pytest.mark.parametrize("case", ["full"], indirect=True)
def test_slices_may_take_a_pass_each(case, monkeypatch):
    _, store, expected = case
    monkeypatch.setattr(engine, "ROWS_IN_A_PASS", 1)
    assert_rows(estimated(store), expected, tolerance=1e-7)
