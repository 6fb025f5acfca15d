"""`fourcounts.sample` and `fourcounts.estimate`, against the estimator written out by hand."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import f1_score, recall_score

import fourcounts
from fourcounts.base import packing
from fourcounts.rubric import draws
from harness.hidden_labels import HiddenLabels
from tests.pool.textbook import RUBRIC, labelled, models, pool, stratified

ITEMS = pool()
MODELS = models(ITEMS)
BLANK = labelled(ITEMS, [])
IS_UNSAFE = (ITEMS["label"] == "unsafe").to_numpy().astype(float)


@pytest.fixture(scope="module")
def draw():
    return fourcounts.sample(BLANK, MODELS, RUBRIC, items=90, model="a")


@pytest.fixture(scope="module")
def estimates(draw):
    return estimate(draw["item_id"], draw=draw)


def estimate(ids, rubric=RUBRIC, **options):
    return fourcounts.estimate(labelled(ITEMS, ids), MODELS, rubric, model="a", **options)


def figure(found, metric, class_="(all)", method="corrected"):
    row = found.filter(pl.col("class") == class_, metric=metric, method=method).row(0, named=True)
    return row["value"], row["ci_low"], row["ci_high"]


def design(draw):
    """Each item's stratum, whether it was drawn, and its weight."""
    strata = packing.unpack(draws.from_text(draw["record"][0], "")[0].strata).astype(int)
    is_drawn = ITEMS["item_id"].is_in(draw["item_id"].to_list()).to_numpy()
    sizes, taken = np.bincount(strata), np.bincount(strata, is_drawn)
    return strata, is_drawn, is_drawn * sizes[strata] / taken[strata]


def test_the_estimates_are_the_textbook_ones(draw, estimates):
    strata, is_drawn, weight = design(draw)
    assert len(draw) == 90
    assert len(set(strata)) > 2
    value, _, low, high = stratified(IS_UNSAFE, strata, is_drawn)
    assert figure(estimates, "share", "unsafe") == pytest.approx((value, low, high), abs=1e-6)
    assert figure(estimates, "share", "unsafe", "model_only")[0] == (ITEMS["a"] == "unsafe").mean()
    _, alone_low, alone_high = figure(estimates, "share", "unsafe", "labels_only")
    assert high - low < 0.85 * (alone_high - alone_low)

    is_right = (ITEMS["a"] == ITEMS["label"]).to_numpy().astype(float)
    value, _, low, high = stratified(is_right, strata, is_drawn)
    assert figure(estimates, "strict_accuracy") == pytest.approx((value, low, high), abs=1e-6)
    for metric, of in {"recall": recall_score, "f1": f1_score}.items():
        expected = of(ITEMS["label"], ITEMS["a"], pos_label="unsafe", sample_weight=weight)
        assert figure(estimates, metric, "unsafe")[0] == pytest.approx(expected)


def test_the_benchmark_estimates_as_the_product_does(draw, estimates):
    strata, is_drawn, _ = design(draw)
    trial = HiddenLabels(ITEMS.select("item_id", "label"), MODELS, RUBRIC, model="a")
    ids = trial.store.con.execute("SELECT hash(unnest($1))", [ITEMS["item_id"].to_list()])
    place = {code: i for i, (code,) in enumerate(ids.fetchall())}
    order = [place[code] for code in trial.priors.columns["unit_code"].tolist()]
    stratum, (first, _) = trial.draw(np.random.default_rng(0), [90], 2)
    assert (stratum == strata[order]).all()
    assert (np.bincount(stratum[first]) == np.bincount(strata[is_drawn])).all()
    found = trial.estimate(stratum, [first, np.flatnonzero(is_drawn[order])]).filter(pair=1)
    for metric in ("share", "precision"):
        assert figure(found, metric, "unsafe") == pytest.approx(figure(estimates, metric, "unsafe"))


def test_a_draw_follows_from_its_seed_and_the_predictions_alone(draw):
    shuffled = labelled(ITEMS, ITEMS["item_id"][::3]).sample(fraction=1, shuffle=True, seed=1)
    again = fourcounts.sample(shuffled, MODELS, RUBRIC, items=90, model="a")
    assert again.drop("record").equals(draw.drop("record"))
    other = fourcounts.sample(BLANK, MODELS, RUBRIC, items=90, model="a", seed=1)
    assert len(set(other["item_id"]) & set(draw["item_id"])) < 40


def test_labels_outside_the_draw_have_no_part(draw, estimates):
    wrong = ITEMS.filter(pl.col("a") != pl.col("label"))["item_id"]
    found = estimate([*draw["item_id"], *wrong], draw=draw)
    assert found["ci_low"].to_list() == pytest.approx(estimates["ci_low"].to_list())


def test_skipped_items_are_bounded_and_a_later_round_does_not_replace_them(draw):
    more = fourcounts.sample(BLANK, MODELS, RUBRIC, items=30, model="a", against="b", draw=draw)
    assert more.head(90).drop("record").equals(draw.drop("record"))
    assert more["item_id"].n_unique() == 120
    strata, is_drawn, _ = design(more)
    wrong = ITEMS.filter(pl.col("a") != pl.col("label"))["item_id"]
    skipped = draw.filter(pl.col("item_id").is_in(wrong.to_list()))["item_id"][:8].to_list()
    found = estimate(set(more["item_id"]) - set(skipped), draw=more)
    is_skipped = ITEMS["item_id"].is_in(skipped).to_numpy()
    ends = [stratified(np.where(is_skipped, x, IS_UNSAFE), strata, is_drawn)[2 + x] for x in (0, 1)]
    assert figure(found, "share", "unsafe")[1:] == pytest.approx(ends, abs=1e-6)
    assert "allows for 8 skipped" in found.filter(method="corrected")["note"][0]


def test_a_difference_is_drawn_where_the_models_disagree():
    rubric = RUBRIC | {"rank_by": "strict_accuracy", "unit": "author"}
    draw = fourcounts.sample(BLANK, MODELS, rubric, items=150, model="a", against="b")
    drawn = ITEMS.filter(pl.col("item_id").is_in(draw["item_id"].to_list()))
    assert len(drawn) == len(ITEMS.filter(pl.col("author").is_in(drawn["author"].to_list())))
    assert (drawn["a"] != drawn["b"]).mean() > 1.15 * (ITEMS["a"] != ITEMS["b"]).mean()
    change = (ITEMS["a"] == ITEMS["label"]).cast(int) - (ITEMS["b"] == ITEMS["label"]).cast(int)
    value, low, high = figure(
        estimate(draw["item_id"], rubric, draw=draw, against="b"), "strict_accuracy"
    )
    assert value == pytest.approx(np.average(change, weights=design(draw)[2]))
    assert low < change.mean() < high


def test_without_a_draw_only_a_declared_and_plausible_sample_speaks_for_the_pool():
    random, traffic = ITEMS["item_id"][:150], RUBRIC | {"weightings": {"traffic": {}}}
    found = estimate(random)
    assert figure(found, "share", "unsafe") == (None, None, None)
    assert figure(found, "share", "unsafe", "labels_only") == (IS_UNSAFE[:150].mean(), None, None)

    found = estimate(random, traffic)
    value, _, low, high = stratified(IS_UNSAFE, np.zeros(600), np.arange(600) < 150)
    assert figure(found, "share", "unsafe", "labels_only") == pytest.approx((value, low, high))
    _, own_low, own_high = figure(found, "share", "unsafe")
    assert own_low < IS_UNSAFE.mean() < own_high
    assert own_high - own_low < 0.9 * (high - low)

    disputed = ITEMS.filter(pl.col("a") != pl.col("b"))["item_id"]
    found = estimate([*random, *disputed], traffic)
    assert figure(found, "strict_accuracy") == (None, None, None)
    assert "unlike a random sample" in found.filter(method="corrected")["note"][0]


def test_a_pool_that_is_labelled_throughout_is_known_exactly():
    found = estimate(ITEMS["item_id"], slice="topic").filter(slice_value="x")
    share = (ITEMS.filter(topic="x")["label"] == "unsafe").mean()
    assert figure(found, "share", "unsafe") == pytest.approx((share,) * 3, abs=1e-6)


def test_a_draw_that_lost_rows_is_refused(draw):
    with pytest.raises(fourcounts.InputError, match="with all its rows and columns"):
        estimate(draw["item_id"], draw=draw.head(80))


def test_the_pool_may_be_a_glob_or_a_url(draw, estimates, tmp_path):
    BLANK.write_csv(path := tmp_path / "pool.csv")
    drawn = fourcounts.sample(str(tmp_path / "*.csv"), MODELS, RUBRIC, items=90, model="a")
    assert drawn["item_id"].equals(draw["item_id"])
    labelled(ITEMS, draw["item_id"]).write_csv(path)
    found = fourcounts.estimate(path.as_uri(), MODELS, RUBRIC, draw=draw, model="a")
    assert figure(found, "share", "unsafe") == pytest.approx(figure(estimates, "share", "unsafe"))
