"""`fourcounts.score` on lists, arrays and Series."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics as sk

import fourcounts
from fourcounts.actions import positions
from tests.support import alike, answers


def figures(scores, model="model", **where):
    where = {"slice": "(all)", "weighting": scores.rubric["headline_weighting"][0]} | where
    found = scores.metrics.filter(model_version=model, **where)
    return {(m, c): value for m, c, value in found.select("metric", "class", "value").rows()}


def test_two_arrays_with_weights_units_slices_and_scores_agree_with_scikit_learn(tmp_path):
    rng = np.random.default_rng(3)
    truth, weight = rng.integers(0, 2, 200), rng.uniform(0.5, 3, 200)
    chance = (0.3 * truth + 0.7 * rng.random(200)).astype("float32")
    said, region = chance > 0.5, rng.choice(["<north>", "south"], 200)
    scores = fourcounts.score(
        pd.Series(truth, index=rng.permutation(200) + 1000),
        said,
        unit=np.arange(200) // 4,
        weight=weight,
        slices=pl.Series("region", region),
        score=chance,
    )
    (card,) = scores.scorecard.rows(named=True)
    assert (card["n_items"], card["n_units"], card["weighting"]) == (200, 50, "traffic")
    assert [card[n] for n in ("tn", "fp", "fn", "tp")] == [*sk.confusion_matrix(truth, said).flat]
    assert card["f1"] == pytest.approx(sk.f1_score(truth, said, sample_weight=weight))
    (area,) = (value for (name, _), value in figures(scores).items() if name == "roc_auc")
    assert area == pytest.approx(sk.roc_auc_score(truth, chance, sample_weight=weight))
    south = region == "south"
    assert figures(scores, slice="region", slice_value="south")[
        "strict_accuracy", "(all)"
    ] == pytest.approx(sk.accuracy_score(truth[south], said[south], sample_weight=weight[south]))
    assert sorted(map(int, scores.failures["item_id"])) == [*np.flatnonzero(truth != said)]

    page = scores.report(tmp_path).read_text("utf-8")
    assert f"{card['strict_accuracy']:.1%}" in page
    assert "&lt;north&gt;" in page
    assert scores.report(tmp_path / "again.html", columns="region", models="model").exists()
    assert scores.unit_scores.height == 50
    (tmp_path / "notes.txt").write_text("mine", "utf-8")
    with pytest.raises(fourcounts.InputError, match="no HTML file"):
        scores.report(tmp_path / "notes.txt")


def test_models_by_name_with_probabilities_and_a_whole_rubric(tmp_path):
    rubric = tmp_path / "rubric.yaml"
    rubric.write_text(
        "version: 1\nlabels: [a, b, c]\nbuckets: {ab: [a, b]}\ncosts: {cross_bucket: 2}\n"
        "weightings: {even: {per_unit: true}}\ngates: [{metric: macro_f1, min: 0.5}]",
        "utf-8",
    )
    chances = pd.DataFrame(np.eye(3)[[0, 1, 2, 0]] * 0.7 + 0.1, columns=[*"abc"])
    said = {"one": [*"abca"], "two": ["b", None, "c", "c"]}
    scores = fourcounts.score([*"abcc"], said, rubric, unit=[1, 1, 2, 3], score={"one": chances})
    cards = scores.scorecard.select("strict_accuracy", "n_abstained", "n_within_bucket", "n_units")
    assert cards.rows() == [(0.75, 0, 0, 3), (0.5, 1, 1, 3)]
    assert scores.scorecard["expected_cost"][0] == 0.5
    brier = sk.brier_score_loss([1, 1, 1, 0], [0.8] * 4)  # of the answer given
    assert figures(scores, "one")["brier_score", "(all)"] == pytest.approx(brier)


def test_tables_take_the_names_of_columns_and_paths_may_be_globs_or_urls(folder):
    columns = {"label": ["cat", "cat", "dog", "dog"], "who": [1, 1, 2, 2], "w": [1, 1, 1, 5]}
    truth = pl.DataFrame({"item_id": range(4), **columns})
    for n in range(2):
        folder.write(f"gold/{n}.csv", truth[2 * n : 2 * n + 2].write_csv())
    url = f"file://{folder.write('old.csv', answers('ccdc'))}"
    scores = fourcounts.score(
        f"{folder.root}/gold/*.csv", url, unit="who", weight="w", slices="who"
    )
    cards = scores.scorecard.select("model_version", "n_units", "strict_accuracy")
    assert cards.rows() == [("old", 2, 3 / 8)]
    assert figures(scores, "old", slice="who", slice_value="1")["strict_accuracy", "(all)"] == 1


def made(truth, said, **more):
    given = dict.fromkeys(("unit", "weight", "slices", "score")) | more
    return positions.tables_of(truth, said, **given)


@pytest.mark.parametrize(
    "given",
    [
        (1, 0, None),
        [True, False, float("nan")],
        [np.float32(1), np.int8(0), np.float32("nan")],
        [1, 0, pd.NA],
        np.array([1, 0, np.nan]),
        np.array([[1.0], [0.0], [np.nan]]),
        np.ma.array([1, 0, 7], mask=[0, 0, 1]),
        pd.Series([1, 0, None], dtype="Int64"),
        pd.Series([1, 0, None], dtype="category"),
        pd.Categorical(["1", "0", None]),
        pd.array([True, False, None]),
        pl.Series([1, 0, None]),
        pl.Series([1.0, 0.0, float("nan")]),
        pa.chunked_array([[1], [0, None]]),
    ],
    ids=lambda given: type(given).__name__,
)
def test_every_way_to_hold_labels_gives_the_same(given):
    tables = made(range(3), given)
    assert tables.predictions.to_pydict() == {"item_id": [0, 1, 2], "label": ["1", "0", None]}
    assert made(given, [0, 0, 0]).references["label"].to_pylist() == ["1", "0", None]
    assert (tables.positive, made(given, [0, 0, 0]).positive) == (None, "1")


def test_flags_stay_flags_sets_are_lists_and_a_moved_index_is_pointed_out():
    assert made([True, False], np.array([True, True])).positive == "true"
    sets = made([{"b", "a"}, []], pl.Series([["a"], ["b"]]))
    assert alike(sets.references.to_pylist())[0]["label"] == '["a","b"]'
    assert sets.predictions["label"].to_pylist() == ['["a"]', '["b"]']
    truth = pd.Series(["a", "b"])
    with pytest.warns(UserWarning, match="matched by position"):
        assert made(truth, truth[::-1]).predictions["label"].to_pylist() == ["b", "a"]


TABLE = pl.DataFrame({"item_id": [0, 1], "label": ["a", "b"]})


@pytest.mark.parametrize(
    ("truth", "said", "more", "message"),
    [
        ([0, 1], [0], {}, "predictions: it has 1 value, and the references have 2"),
        ([0, 1], {"m": [0, 1]}, {"weight": [1]}, "weight: it has 1 value"),
        ([0, 1], [0.2, 0.7], {}, "2 values such as 0.2 look like scores"),
        ([], [], {}, "it is empty"),
        ([0, 1], {}, {}, "the dict is empty"),
        ([0, 1], TABLE, {}, "DataFrame cannot be matched by position"),
        (TABLE, ["a", "b"], {}, "a sequence has no ids"),
        (np.eye(2), np.eye(2), {}, r"shape \(2, 2\) does not say which label"),
        ([0, 1], [0, 1], {"score": np.eye(2)}, "a dict of columns by label"),
        ([0, 1], [0, 1], {"unit": "customer"}, "unit: a value of type str"),
        ([0, 1], [0, 1], {"slices": {"Split": ["test", "dev"]}}, "a meaning of its own"),
        ([0, 1], {"m": [0, 1]}, {"score": {"n": [0, 1]}}, "keys are among"),
        ([0, 1], [0, 1], {"weight": [1, -1]}, "weight"),
        (["a", "b"], ["a", "b"], {"score": [0.1, 0.9]}, "positive"),
        (TABLE, TABLE, {"unit": [1, 2]}, "names of their columns"),
        (TABLE, TABLE, {"score": [1, 2]}, "a column `score`"),
    ],
)
def test_what_cannot_be_matched_is_refused(truth, said, more, message):
    with pytest.raises(fourcounts.InputError, match=message):
        fourcounts.score(truth, said, **more)
