"""Sheets as judges, Kaggle, tidymodels, Keras and Hugging Face leave them."""

import json
import random

import pytest

from fourcounts.actions.drafting import plan
from fourcounts.actions.drafting.choices import Doubt, Flags
from fourcounts.actions.score import score_sources
from fourcounts.base.errors import InputError
from tests.actions.test_drafting import PETS, SAID, P, Y, coded, doubt, draft, roles
from tests.actions.test_init import IDS, N

_RNG = random.Random(2)
STARS = [1 + i % 5 for i in range(N)]
GOLD = [PETS[i % 3] for i in range(N)]


@pytest.fixture(autouse=True)
def _work_in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def erring(cells, every, start=0):
    """Wrong in one row of `every`."""
    return [cells[i - 1] if i % every == start else cell for i, cell in enumerate(cells)]


def by_model(*answers):
    n = len(answers)
    return {
        "id": IDS * n,
        "model": [f"m{k}" for k in range(n) for _ in IDS],
        "gold": GOLD * n,
        "prediction": [cell for own in answers for cell in own],
    }


def test_scores_on_the_scale_of_the_references_are_answers():
    found = draft(
        {
            "response": [f"Reply number {i}" for i in range(N)],
            "human_score": STARS,
            "gpt4_score": erring(STARS, 4),
            "claude_score": erring(STARS, 7),
            "confidence": erring(STARS, 3),
        }
    )
    assert [own["label"] for own in roles(found)] == ["human_score", "gpt4_score", "claude_score"]


def test_label_is_doubted_where_the_other_model_sides_with_another_column():
    columns = {"label": erring(GOLD, 4), "animal": GOLD, "gpt4": erring(GOLD, 4, 1)}
    assert doubt(columns) == [{"reference": ("label",)}, {"reference": ("animal",)}]


def test_a_swap_that_cannot_be_seen_is_warned_of():
    columns = {"label": GOLD, "umbrela": erring(GOLD, 4), "gpt4": erring(GOLD, 4, 1)}
    assert any("--reference umbrela" in text for text in draft(columns).warnings)
    assert not draft(columns, reference="label").warnings


@pytest.mark.parametrize(("cell", "shown"), [("Error 429", "Error 429"), ("", "empty")])
def test_one_model_of_several_with_no_valid_answer_is_an_error(cell, shown):
    with pytest.raises(InputError, match=rf"`m1` says \(?{shown}.*no valid answer at all"):
        draft(by_model(erring(GOLD, 4), [cell] * N, erring(GOLD, 5)))


def test_one_model_of_several_in_codes_is_asked_about():
    columns = by_model(erring(GOLD, 4), [f"LABEL_{PETS.index(x)}" for x in erring(GOLD, 5)])
    (choice,) = doubt(columns)
    assert sorted(draft(columns, **choice).models[0].coding.aliases.values()) == PETS


def test_one_model_of_many_that_replies_in_json_is_read():
    replies = [json.dumps({"label": pet}) for pet in erring(GOLD, 5)]
    found = draft(by_model(*[erring(GOLD, 4)] * 11, replies))
    cards = score_sources(plan.sources_of(found), plan.rubric_of(found, Flags())).scorecard
    right = dict(cards.select("model_version", "n_correct").rows())
    assert (right["m0"], right["m11"]) == (N - len(range(0, N, 4)), N - len(range(0, N, 5)))


def test_a_submission_has_probabilities_under_the_name_of_the_truth():
    found = draft({"id": IDS, "target": Y}, {"id": IDS, "target": P})
    assert (roles(found)[1], found.models[0].threshold) == ({"score": "target"}, 0.5)


def test_a_perfect_label_is_a_model_beside_a_confidence_but_not_beside_a_score():
    gold = {"id": IDS, "label": coded(Y, "green", "ripe")}
    sure = [round(_RNG.uniform(0.8, 1), 3) for _ in Y]
    found = draft(gold, gold | {"confidence": sure})
    assert roles(found)[1] == {"label": "label", "confidence": "confidence"}
    assert any("repeats the right answers" in text for text in found.warnings)
    with pytest.raises(Doubt):
        draft(gold, gold | {"score": P})


def test_an_id_that_names_folds_is_no_id():
    columns = {"id": [f"Fold{i % 2}" for i in range(N)], "truth": GOLD, "pred": erring(GOLD, 4)}
    assert draft(columns).references.columns["item_id"].name == "(row)"
    repeats = columns | {"id": [f"q{i % 6}" for i in range(N)]}
    assert {"id": ("id",)} in doubt(repeats)


def test_one_hot_floats_give_whole_labels():
    flags = {f"y_true_{k}": [float(pet == x) for x in GOLD] for k, pet in enumerate(PETS)}
    found = draft(flags | {"y_pred": [PETS.index(x) for x in erring(GOLD, 4)]})
    assert found.labels == ["0", "1", "2"]


def test_models_named_after_their_methods_are_all_taken():
    found = draft({"Actual": Y, "Logistic Regression": SAID, "Random Forest": erring(Y, 5)})
    assert [model.name for model in found.models] == ["Logistic Regression", "Random Forest"]
