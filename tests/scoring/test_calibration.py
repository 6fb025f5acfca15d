"""The metrics of scores, against scikit-learn, and their tables, against slow versions."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score

import fourcounts
from fourcounts.base.database import rows
from fourcounts.deciding import paired
from fourcounts.scoring import engine
from tests.conftest import SHARED_DATA

N = 240
RUBRIC = {
    "version": "1",
    "labels": ["yes", "no"],
    "positive": "yes",
    "unanswerable": ["unsure"],
    "unit": "site",
    "slices": ["kind"],
    "abstain_below": 0.3,
    "weightings": {"traffic": {"column": "w"}},
    "costs": {
        "cross_bucket": 4,
        "confident_guess": 3,
        "abstained": 1,
        "pairs": [{"reference": "yes", "predicted": "no", "cost": 9}],
    },
}
rng = np.random.default_rng(1)
IDS = [f"i{i}" for i in range(N)]
TRUTH = rng.choice(["yes", "no", "unsure"], N, p=[0.35, 0.6, 0.05])
SITE = rng.integers(0, 40, N)
WEIGHTS = {"none": np.ones(N), "traffic": rng.choice([0, 0.5, 1, 3.7], N)}
KIND = np.where((TRUTH == "no") & (rng.random(N) < 0.2), "negatives", "mixed")
SAID = np.where(rng.random(N) < 0.75, np.where(TRUTH == "yes", "yes", "no"), "yes")
SAID[:7] = ""
TIED = np.clip(rng.normal(0.35 + 0.3 * (TRUTH == "yes"), 0.25), 0, 1).round(1)
STATED = {
    "tied": ("score", np.where(TIED == 1, 1.0005, TIED)),
    "gaps": ("score", np.where(np.arange(N) % 20, (TIED + rng.random(N)) / 2, np.nan)),
    "logits": ("score", TIED * 8 - 4),
    "perfect": ("score", (TRUTH == "yes") * 1.0),
    "sure": ("confidence", rng.random(N) ** np.where(SAID == TRUTH, 0.4, 1)),
}


def inputs(order=slice(None)):
    references = {"item_id": IDS, "label": TRUTH, "site": SITE, "kind": KIND}
    plain = pl.DataFrame({"item_id": IDS, "label": SAID})
    models = {
        model: plain.with_columns(pl.Series(column, values, nan_to_null=True))[order]
        for model, (column, values) in STATED.items()
    }
    frame = pl.DataFrame(references | {"w": WEIGHTS["traffic"]})[order]
    return frame, models | {"plain": plain}, RUBRIC


@pytest.fixture(scope="module")
def scores():
    return fourcounts.score(*inputs())


def forecasts(model):
    """What was stated, what came true, and which items count."""
    basis, stated = STATED[model]
    if basis == "score":
        return stated, TRUTH == "yes", ~np.isnan(stated)
    return stated, SAID == TRUTH, SAID != ""


def bins_of(stated):
    return np.searchsorted(np.arange(1, 10) / 10, stated.round(10)) + 1


def calibration_error(hit, stated, sample_weight):
    gaps = np.bincount(bins_of(stated), sample_weight * (hit - stated))
    return np.abs(gaps).sum() / sample_weight.sum()


SLOW = {
    "roc_auc": roc_auc_score,
    "average_precision": average_precision_score,
    "brier_score": brier_score_loss,
    "calibration_error": calibration_error,
}
OF_PROBABILITIES = ("brier_score", "calibration_error")


def slow(metric, model, weights):
    stated, hit, counts = forecasts(model)
    kept = counts & (weights > 0)
    stated = stated.clip(0, 1) if metric in OF_PROBABILITIES else stated
    return SLOW[metric](hit[kept], stated[kept], sample_weight=weights[kept])


def slow_error(figure, weights):
    """From the figure's numerical slope in each unit's weight."""
    at_rest, units = figure(weights), np.unique(SITE[weights > 0])
    slopes = [(figure(weights * (1 + 1e-6 * (unit == SITE))) - at_rest) / 1e-6 for unit in units]
    return np.sqrt(np.square(slopes).sum() * len(units) / (len(units) - 1))


def row(scores, model, metric, weighting="traffic", kind="(all)"):
    found = scores.metrics.filter(
        model_version=model, metric=metric, weighting=weighting, slice_value=kind
    )
    return found.row(by_predicate=pl.col("class") == "(all)", named=True)


@pytest.mark.parametrize("metric", SLOW)
def test_figures_agree_with_scikit_learn(scores, metric):
    for model in STATED.keys() - ({"logits"} if metric in OF_PROBABILITIES else set()):
        for weighting, weights in WEIGHTS.items():
            for kind, inside in {"(all)": 1, "mixed": KIND == "mixed"}.items():
                found = row(scores, model, metric, weighting, kind)
                expected = slow(metric, model, weights * inside)
                assert found["value"] == pytest.approx(expected, abs=1e-12)
                assert 0 <= found["ci_low"] <= found["value"] <= found["ci_high"] <= 1
                assert found["ci_high"] - found["ci_low"] > 0.01


@pytest.mark.parametrize("metric", SLOW)
def test_errors_are_clustered(scores, metric):
    expected = slow_error(lambda w: slow(metric, "tied", w), WEIGHTS["traffic"])
    assert row(scores, "tied", metric)["std_error"] == pytest.approx(expected, rel=1e-4)


def test_undefined_figures_say_why(scores):
    for model, metric, kind, why in [
        ("logits", "brier_score", "(all)", "0 to 1"),
        ("logits", "calibration_error", "(all)", "0 to 1"),
        ("tied", "roc_auc", "negatives", "one side"),
        ("tied", "average_precision", "negatives", "no positive"),
    ]:
        found = row(scores, model, metric, kind=kind)
        assert [found[c] for c in ("value", "std_error", "ci_low", "ci_high")] == [None] * 4
        assert why in found["note"]
    assert "leaves out 12 items with no score" in row(scores, "gaps", "roc_auc", "none")["note"]
    assert (
        "confidence in the answer; leaves out 7" in row(scores, "sure", "roc_auc", "none")["note"]
    )
    assert scores.metrics.filter(model_version="plain", metric="roc_auc").is_empty()
    for table in (scores.calibration, scores.risk_coverage):
        assert set(table["model_version"]) == STATED.keys() - {"logits"}


def test_row_order_does_not_matter(scores):
    shuffled = fourcounts.score(*inputs(np.random.default_rng(2).permutation(N)))
    for model in STATED:
        for metric in SLOW:
            expected = pytest.approx(row(scores, model, metric), abs=1e-12)
            assert row(shuffled, model, metric) == expected


@pytest.mark.parametrize("model", ["tied", "gaps", "sure"])
def test_reliability_bins(scores, model):
    stated, hit, counts = forecasts(model)
    stated, w = stated.clip(0, 1), WEIGHTS["traffic"]
    table = scores.calibration.filter(model_version=model, weighting="traffic")
    assert sorted(table["bin"]) == sorted(set(bins_of(stated)[counts & (w > 0)]))
    for found in table.to_dicts():
        inside = counts & (w > 0) & (bins_of(stated) == found["bin"])
        assert (found["basis"], found["n_items"]) == (STATED[model][0], inside.sum())
        assert found["weight"] == pytest.approx(w[inside].sum())
        assert found["mean_stated"] == pytest.approx(np.average(stated[inside], weights=w[inside]))
        assert found["observed_rate"] == pytest.approx(np.average(hit[inside], weights=w[inside]))
        assert found["ci_low"] <= found["observed_rate"] <= found["ci_high"]


@pytest.mark.parametrize("model", ["tied", "gaps", "sure"])
def test_risk_coverage(scores, model):
    basis, sure = STATED[model]
    if basis == "score":
        sure = np.where(SAID == "yes", sure, 1 - sure).clip(0, 1)
    w = WEIGHTS["traffic"]
    price = np.select([SAID == TRUTH, TRUTH == "unsure", TRUTH == "yes"], [0, 3, 9], 4)
    curve = scores.risk_coverage.filter(model_version=model, weighting="traffic")
    assert curve.height == 11 if model == "tied" else 90 < curve.height <= 100
    assert curve["n_answered"].max() == ((SAID != "") & (w > 0)).sum()
    for point in curve.to_dicts():
        kept = (SAID != "") & ~(sure < point["threshold"] - 1e-14)
        assert point["coverage"] == pytest.approx(np.average(kept, weights=w))
        assert point["risk"] == pytest.approx(np.average(SAID != TRUTH, weights=w * kept))
        cost = np.where(kept, price, TRUTH != "unsure")
        assert point["expected_cost"] == pytest.approx(np.average(cost, weights=w))


def test_an_unpriced_abstention_leaves_the_cost_undefined():
    references = pl.DataFrame({"item_id": ["1", "2", "3"], "label": ["a", "b", "b"]})
    answers = references.with_columns(label=pl.lit("b"), confidence=pl.Series([0.6, 0.7, 0.9]))
    rubric = {"version": "1", "labels": ["a", "b"], "costs": {"cross_bucket": 6}}
    curve = fourcounts.score(references, answers, rubric).risk_coverage.sort("threshold")
    assert curve["expected_cost"].to_list() == [2, None, None]


def test_differences(monkeypatch):
    duels = [("tied", "gaps"), ("tied", "logits"), ("tied", "sure"), ("plain", "tied")]
    found = {}
    compute = engine.compute

    def compute_and_compare(store, jobs):
        place = {job.pair.model: i for i, job in enumerate(jobs)}
        paired.pair_items(store, jobs, [(place[a], place[b], None) for a, b in duels])
        paired.estimate(store)
        for each in rows(store.con, "FROM differences"):
            found[each["pair"], each["weighting"], each["metric"]] = each
        compute(store, jobs)

    monkeypatch.setattr(engine, "compute", compute_and_compare)
    fourcounts.score(*inputs())
    shared = WEIGHTS["traffic"] * forecasts("gaps")[2]
    for metric in SLOW:

        def gain(weights, metric=metric):
            return slow(metric, "gaps", weights) - slow(metric, "tied", weights)

        each = found[0, "traffic", metric]
        assert each["baseline"] == pytest.approx(slow(metric, "tied", shared))
        assert each["difference"] == pytest.approx(gain(shared))
        assert each["std_error"] == pytest.approx(slow_error(gain, shared), rel=1e-4)
        assert each["n_items"] == (shared > 0).sum()
    alike = found[1, "none", "roc_auc"]
    assert alike["ci_low"] < alike["difference"] == 0 < alike["ci_high"]
    for key, why in {
        (1, "none", "brier_score"): "0 to 1",
        (2, "none", "roc_auc"): "the candidate by its confidence",
        (3, "none", "roc_auc"): "the baseline has no scores",
    }.items():
        assert found[key]["difference"] is None
        assert why in found[key]["note"]


@pytest.mark.skipif(not (SHARED_DATA / "imdb").is_dir(), reason="imdb is not in ../shared/data")
def test_imdb():
    folder = SHARED_DATA / "imdb"
    references = pl.read_csv(folder / "references" / "v1.csv", infer_schema=False).drop("split")
    labels = sorted(set(references["label"]))
    rubric = {"version": "1", "labels": labels, "positive": labels[1], "threshold": {"fixed": 0.5}}
    scores = fourcounts.score(references, folder / "predictions" / "fasttext.csv", rubric)
    assert row(scores, "fasttext", "roc_auc", "none")["value"] == pytest.approx(0.958049, abs=5e-7)
    assert row(scores, "fasttext", "brier_score", "none")["value"] is not None
