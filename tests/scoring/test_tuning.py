"""Tuned thresholds, against a search by brute force."""

import math
import random
from fractions import Fraction

import pytest

from fourcounts import InputError, score
from tests.deciding.tables import frame, where

COSTS = {"cross_bucket": 2, "pairs": [{"reference": "bad", "predicted": "ok", "cost": 5}]}
PLAIN = {"version": "1", "labels": ["ok", "bad"], "positive": "bad"}
RUBRIC = PLAIN | {"costs": COSTS, "weightings": {"traffic": {"column": "w"}}}
RANDOM = random.Random(7)
LABELS = RANDOM.choices(["ok", "bad"], [2, 1], k=90)
WEIGHTS = RANDOM.choices([1, 2, 5], k=90)
SPLITS = ["validation"] * 60 + ["test"] * 30
SCORES = [round(RANDOM.gauss(label == "bad", 0.8), 1) for label in LABELS]  # with many ties
REFERENCES = frame(label=LABELS, split=SPLITS, w=WEIGHTS)


def operating_point(threshold):
    cells = dict.fromkeys([(a, b) for a in (True, False) for b in (True, False)], Fraction(0))
    for label, value, w in zip(LABELS[:60], SCORES, WEIGHTS, strict=False):
        cells[label == "bad", value >= threshold] += w
    tp, fn, fp, tn = cells.values()
    return {
        "precision": tp / (tp + fp) if tp + fp else None,
        "recall": tp / (tp + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "alert_rate": (tp + fp) / (tp + fp + fn + tn),
        "expected_cost": (5 * fn + 2 * fp) / (tp + fp + fn + tn),
    }


def best(objective, min_recall=0, min_precision=0, max_alert_rate=1):
    name = {"min_cost": "expected_cost", "max_f1": "f1", "max_recall": "recall"}[objective]
    points = {t: operating_point(t) for t in {*SCORES[:60], math.inf}}
    return max(
        (-p[name] if objective == "min_cost" else p[name], t)
        for t, p in points.items()
        if p["recall"] >= min_recall
        and (p["precision"] or 0) >= min_precision
        and p["alert_rate"] <= max_alert_rate
    )[1]


@pytest.mark.parametrize(
    "goal",
    [
        {"objective": "min_cost", "max_alert_rate": 0.3},
        {"objective": "max_f1", "min_recall": 0.9},
        {"objective": "max_recall", "min_precision": 0.6},
    ],
    ids=lambda goal: goal["objective"],
)
def test_the_search_is_exact_and_blind_to_test_labels(goal):
    shuffled = frame(label=LABELS[:60] + LABELS[:59:-1], split=SPLITS, w=WEIGHTS)
    references = shuffled if goal["objective"] == "max_f1" else REFERENCES
    found = score(references, frame(score=SCORES), RUBRIC | {"threshold": goal})
    assert set(found.scorecard["model_version"]) == {"model+tuned"}
    assert found.thresholds["threshold"].to_list() == [best(**goal)]
    assert sorted(found.threshold_curve["threshold"]) == sorted({*SCORES[:60], math.inf})
    for row in found.threshold_curve.to_dicts():
        expected = operating_point(row["threshold"])
        assert {name: row[name] for name in expected} == pytest.approx(expected)
    (card,) = where(found.scorecard, split="test")
    assert card["tp"] + card["fp"] == sum(value >= best(**goal) for value in SCORES[60:])


def test_ties_go_higher_and_all_or_nothing_is_a_warning():
    references = frame(label=["bad", "ok", "bad", "ok", "ok"], split="validation")
    models = {
        "tied": frame(score=[4, 3, 2, 1, 0]),
        "nothing": frame(score=[0, 1, 0, 1, 1]),
        "blank": frame(score=[4, 3, 2, 1, None]),
    }
    rubric = PLAIN | {"costs": {"cross_bucket": 1}, "threshold": {"objective": "min_cost"}}
    found = score(references, models, rubric)
    chosen = dict(found.thresholds.select("model_version", "threshold").iter_rows())
    assert chosen == {"tied+tuned": 4, "nothing+tuned": math.inf, "blank+tuned": 4}
    (warning,) = where(found.checks, check_name="threshold_separates", passed=False)
    assert "flags nothing" in warning["message"]
    unpriced = where(found.threshold_curve, model_version="blank+tuned")
    assert {row["expected_cost"] for row in unpriced} == {None}


@pytest.mark.parametrize(
    ("split", "labels", "limits", "message"),
    [
        ("dev", ["bad", "ok"], {}, "needs validation items that have a score"),
        ("validation", ["ok", "ok"], {}, "needs validation items that are `positive`"),
        ("validation", ["bad", "ok"], {"min_precision": 0.9}, "no threshold meets the limits"),
    ],
)
def test_what_cannot_be_tuned_is_refused(split, labels, limits, message):
    rubric = PLAIN | {"threshold": {"objective": "max_f1"} | limits}
    with pytest.raises(InputError, match=message):
        score(frame(label=labels, split=split), frame(score=[0, 1]), rubric)


def test_a_fixed_threshold_leaves_given_labels_alone():
    scores = [0.5, 0.4, 0.9]
    models = {"bare": frame(score=scores), "full": frame(label="ok", score=scores)}
    found = score(frame(label=["bad", "ok", "ok"]), models, PLAIN | {"threshold": {"fixed": 0.5}})
    counts = set(found.scorecard.select("model_version", "tp", "fp").iter_rows())
    assert counts == {("bare", 1, 1), ("full", 0, 0), ("full+tuned", 1, 1)}
    assert set(found.thresholds["objective"]) == {"fixed"}


def test_abstention_is_tuned_to_the_least_cost():
    answers = ["bad" if value > 0.5 else "ok" for value in SCORES]
    sureness = [min(1, round(abs(value - 0.5), 1)) for value in SCORES]

    def cost(limit):
        items = zip(LABELS[:60], answers, sureness, WEIGHTS, strict=False)
        price = {"bad": 5, "ok": 2}
        return sum(w * (1 if c < limit else price[y] * (a != y)) for y, a, c, w in items)

    limit = max({*sureness[:60], math.inf}, key=lambda value: (-cost(value), value))
    rubric = RUBRIC | {"costs": COSTS | {"abstained": 1}, "abstain_below": "min_cost"}
    found = score(REFERENCES, frame(label=answers, confidence=sureness), rubric)
    (card,) = where(found.scorecard, model_version="model+tuned", split="validation")
    assert card["n_abstained"] == sum(c < limit for c in sureness[:60]) > 0
    assert card["expected_cost"] == pytest.approx(cost(limit) / sum(WEIGHTS[:60]))


def test_imdb(real):
    root = real("imdb").root
    found = score(
        root / "references/v1.csv", root / "predictions/fasttext.csv", root / "rubric.yaml"
    )
    assert set(found.thresholds["threshold"]) == {0.158286795}
    (card,) = where(found.scorecard, model_version="fasttext+tuned", split="test")
    assert [card[name] for name in ("tp", "fp", "fn", "tn")] == [5855, 1229, 262, 4990]
