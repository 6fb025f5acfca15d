"""Columns of predictions that are not what their names say."""

import numpy as np
import polars as pl
import pytest

from fourcounts import InputError, score

RNG = np.random.default_rng(0)
TRUTH = np.arange(40) % 2
CHANCE = (0.3 + 0.4 * TRUTH + RNG.normal(0, 0.2, 40)).clip(0.01, 0.99)
SAID = (CHANCE > 0.5).astype(int)
SURE = np.maximum(CHANCE, 1 - CHANCE)
RUBRIC = {"version": 1, "labels": ["0", "1"], "positive": "1"}
CHECKS = ["label_is_not_the_reference", "confidence_is_in_the_answer", "score_is_not_a_confidence"]


def frame(**columns):
    return pl.DataFrame({"item_id": range(40), **columns})


def test_a_copy_of_the_references_is_refused_beside_what_could_be_the_answers():
    models = {
        "labels": frame(label=TRUTH, prediction=SAID, note=["x"] * 40),
        "constant": frame(label=TRUTH, y_pred=[0.0] * 40),
        "scores": frame(label=TRUTH, score=CHANCE),
        "chances": frame(label=TRUTH, p_1=CHANCE),
    }
    with pytest.raises(InputError) as refusal:
        score(frame(label=TRUTH), models, RUBRIC)
    said = {line.split(":")[0]: line for line in str(refusal.value).splitlines()}
    for model, rival in zip(models, ["prediction", "y_pred", "score", "p_<label>"], strict=True):
        assert f"on 40 items, unlike `{rival}`. " in said[f"predictions/{model}"]


def test_a_copy_is_refused_beside_the_probabilities_of_many_labels():
    truth, chances = np.arange(40) % 3, RNG.dirichlet([1, 1, 1], 40)
    model = frame(label=truth, **{f"p_{i}": chances[:, i] for i in range(3)})
    with pytest.raises(InputError, match="may be a copy"):
        score(frame(label=truth), model)


def test_only_mixed_up_numbers_are_warned_of_and_a_perfect_model_is_scored():
    models = {
        "perfect": frame(label=TRUTH, gold=TRUTH, correct=[1] * 40, score=TRUTH + SURE),
        "with_gold": frame(label=SAID, gold=TRUTH, score=CHANCE, confidence=SURE),
        "unsure": frame(label=SAID, confidence=SURE / 3),
        "flatly_unsure": frame(label=SAID, confidence=[0.3] * 40),
        "high_threshold": frame(label=SAID, score=0.5 + CHANCE / 2),
        "probability": frame(label=SAID, confidence=CHANCE),
        "rare_probability": frame(label=SAID, confidence=CHANCE / 3),
        # With no other columns, the reader takes it for a Hugging Face pipeline's, and asks.
        "winner": frame(label=TRUTH, score=SURE, text=["x"] * 40, seconds=CHANCE),
    }
    failed = score(frame(label=TRUTH), models, RUBRIC).checks.filter(
        ~pl.col("passed"), pl.col("check_name").is_in(CHECKS)
    )
    assert dict(failed.select("model_version", "check_name").rows()) == {
        "probability": CHECKS[1],
        "rare_probability": CHECKS[1],
        "winner": CHECKS[2],
    }


def test_the_refusal_follows_the_references_and_naming_a_column_lifts_it(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [0, 1]\npositive: 1\nthreshold: {fixed: 0.5}")
    folder.write("references/v1.csv", frame(label=1 - TRUTH).write_csv())
    for name in ("answers", "perfect", "scores"):
        model = frame(label=TRUTH, prediction=SAID, score=CHANCE)
        folder.write(f"predictions/{name}.csv", model.write_csv())
    folder.cli("run")
    folder.write("references/v1.csv", frame(label=TRUTH).write_csv())
    assert " ".join(folder.cli("run", status=2).stderr.split()).count("may be a copy") == 3
    folder.write(
        "sources.yaml",
        """
        predictions:
          answers: {columns: {label: prediction}}
          perfect: {columns: {label: label}}
          scores: {columns: {reference: label}}
        """,
    )
    folder.cli("run")
    cards = folder.query(
        "SELECT model_version, n_correct FROM scorecard WHERE model_version NOT LIKE '%+tuned'"
    )
    right = (SAID == TRUTH).sum()
    assert dict(map(dict.values, cards)) == {"answers": right, "perfect": 40, "scores": right}


def test_the_references_word_for_unanswerable_gets_advice_that_works():
    items = frame(label=["Cannot tell"] * 4 + ["0", "1"] * 18)
    rubric = RUBRIC | {"unanswerable": ["cannot tell"]}
    (message,) = score(items, items, rubric).checks.filter(check_name="no_invalid_predictions")[
        "message"
    ]
    assert "add it to `abstain`" in message
    mended = score(items, items, rubric | {"abstain": ["cannot tell"]})
    assert mended.scorecard["strict_accuracy"].to_list() == [1]
