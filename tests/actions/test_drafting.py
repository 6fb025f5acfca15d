"""What is chosen from each kind of sheet. Scoring takes a second, so these stop at the draft."""

import random
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from fourcounts.actions.drafting import evidence, plan
from fourcounts.actions.drafting.choices import Doubt, Flags
from fourcounts.base.database import connect
from fourcounts.base.errors import InputError
from fourcounts.rubric.model import Rubric
from tests.actions.test_init import IDS, TRUTH, N, sheet, wrong

_RNG = random.Random(1)
Y = [_RNG.randrange(2) for _ in range(N)]
P = [round(0.05 + 0.6 * _RNG.random() + 0.3 * y, 3) for y in Y]
SAID = [int(p >= 0.5) for p in P]
SURE = [max(p, round(1 - p, 3)) for p in P]
Q = [round(0.05 + 0.6 * _RNG.random() + 0.3 * y, 3) for y in Y]
NOISE = [_RNG.randrange(2) for _ in range(N)]
PETS = ["cat", "dog", "fox"]


def coded(bits, no, yes):
    return [yes if bit else no for bit in bits]


def shares(pattern, names=PETS):
    return {
        pattern.format(name): [0.8 if said == pet else 0.1 for said in wrong(9)]
        for name, pet in zip(names, PETS, strict=True)
    }


@pytest.fixture(autouse=True)
def _work_in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def draft(columns, other=None, declared=None, **given):
    sheet("s.csv", columns)
    sheet("o.csv", other or columns)
    flags = Flags(**given)
    with connect() as con:
        tables = plan.read(con, Path("s.csv"), [Path("o.csv")] * bool(other), flags)
        return plan.decide(*tables, flags, declared)


def roles(found):
    entries = (found.references, *found.models)
    return [{r: c.name for r, c in e.columns.items() if r != "item_id"} for e in entries]


def doubt(columns, **given):
    with pytest.raises(Doubt) as raised:
        draft(columns, **given)
    return [dict(choice.options) for choice in raised.value.choices]


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ({"lr_proba": P}, {"score": "lr_proba"}),
        ({"confidence": P}, {"score": "confidence"}),
        ({"score": SURE}, {"confidence": "score"}),
        ({"risk": P, "rater_confidence": SURE}, {"score": "risk"}),
        ({"score": Q, "rf_proba": Q}, {}),
        ({"score": [1 - p for p in P]}, {}),
        ({"p0": [1 - p for p in P], "p1": P}, {"p_0": "p0", "p_1": "p1"}),
    ],
)
def test_a_number_gets_the_role_that_its_values_show(numbers, expected):
    found = draft({"y_true": Y, "lr_pred": SAID, **numbers})
    assert roles(found)[1:] == [{"label": "lr_pred", **expected}]
    for name in numbers.keys() - expected.values():
        assert any(f"`{name}`" in text and "not used" in text for text in found.warnings)


def test_a_score_goes_to_the_model_that_it_explains():
    found = draft({"gold": Y, "gpt4": [int(q >= 0.5) for q in Q], "llama": SAID, "prob": P})
    assert roles(found)[1:] == [{"label": "gpt4"}, {"label": "llama", "score": "prob"}]
    alike = draft({"gold": Y, "gpt4": SAID, "y_pred": SAID, "y_score": P})
    assert roles(alike)[1:] == [{"label": "gpt4"}, {"label": "y_pred", "score": "y_score"}]


@pytest.mark.parametrize(
    "columns",
    [
        {"label": coded(SAID, "NEG", "POS"), "mood": coded(Y, "neg", "pos"), "score": SURE},
        {"label": SAID, "response": Y},
        {"gold": SAID, "prediction": Y, "y_prob": P},
        {"label": SAID, "kind": coded(Y, "ham", "spam"), "y_prob": P},
        {"fitted": SAID, "response": Y},
    ],
)
def test_truth_and_answers_that_could_be_swapped_are_asked_about(columns):
    offered = {options["reference"][0] for options in doubt(columns)}
    assert offered == set(list(columns)[:2])


def test_copies_and_verdicts_are_neither_models_nor_slices():
    good = [a == b for a, b in zip(TRUTH, wrong(20), strict=True)]
    found = draft({"topic": TRUTH, "target": TRUTH, "pred": wrong(20), "good": good, "paid": NOISE})
    assert ([model.name for model in found.models], found.slices) == (["pred"], ["paid"])
    assert doubt({"gold": TRUTH, "gpt4": TRUTH, "llama": wrong(3)}) == [
        {"predicted": ("llama",)},
        {"predicted": ("gpt4",)},
    ]


def test_a_repeated_text_can_be_the_id_and_what_varies_within_it_is_no_slice():
    texts = [*IDS[:-1], IDS[2]]
    columns = {"text": texts, "gold": TRUTH, "half": ["a"] * 30 + ["b"] * 30}
    found = draft(columns, {"text": texts, "pred": wrong(2)})
    assert (found.references.columns["item_id"].name, found.slices) == ("text", [])


def test_a_word_for_no_label_is_judged_by_what_the_models_say():
    truth = ["NA"] * 10 + TRUTH[10:]
    assert draft({"gold": truth, "pred": wrong(20)}).ignore == ["NA"]
    assert "NA" in draft({"gold": truth, "pred": wrong(20, truth)}).labels
    assert "NA" in draft({"gold": truth, "pred": wrong(20)}, label=("NA",)).labels
    rubric = Rubric(version="1", labels=[*PETS, "NA"])
    assert not draft({"gold": truth, "pred": wrong(20)}, declared=rubric).ignore
    both = {"gold": truth, "pred": ["NA"] * 10 + wrong(20)[10:]}
    assert doubt(both) == [{"ignore": ("NA",)}, {"label": ("NA",)}]
    assert doubt({"label": [-1] * 5 + Y[5:], "pred": SAID})[0] == {"ignore": ("-1",)}


def test_the_references_word_for_cannot_tell_is_a_way_to_abstain():
    found = draft({"gold": ["cannot tell", *TRUTH[1:]], "llm": wrong(5)})
    assert found.abstain == found.unanswerable == ["cannot tell"]


def test_the_model_supplies_the_classes_that_the_references_lack():
    assert draft({"true_class": ["cat"] * N, "predicted_class": TRUTH}).labels == PETS
    assert draft({"gold": ["cat"] * N, **shares("p_{}")}).labels == PETS
    with pytest.raises(InputError, match=r"has only the label `cat`.*--label"):
        draft({"gold": ["cat"] * N, "pred": ["cat"] * N})


@pytest.mark.parametrize(
    ("name", "values", "splits"),
    [
        ("is_train", (False, True), {"False": "validation", "True": "dev"}),
        ("holdout", (1, 0), {"1": "test", "0": "dev"}),
        ("split", ("dev", "train"), {"dev": "validation"}),
        ("set", ("eval", "train"), {"eval": "validation"}),
    ],
)
def test_training_rows_are_kept_apart(name, values, splits):
    columns = {"y_true": Y, "y_pred": SAID, name: coded(NOISE, *values)}
    assert draft(columns).references.splits == splits
    assert "split" not in draft(columns, split_column="(none)").references.columns


@pytest.mark.parametrize(
    "marks", [{"mode": coded(NOISE, "car", "train")}, {"train": coded(NOISE, "", "x")}]
)
def test_what_may_mark_training_rows_is_asked_about(marks):
    assert {"split_column": ("(none)",)} in doubt({"y_true": Y, "y_pred": SAID, **marks})


@pytest.mark.parametrize("pattern", ["prob_{}", ".pred_{}", "{}", "P({})", "{}_score"])
def test_a_matrix_of_probabilities_is_a_model(pattern):
    found = draft({"gold": TRUTH, **shares(pattern), "p_value": P})
    assert roles(found)[1:] == [{f"p_{pet}": pattern.format(pet) for pet in PETS}]


def test_probabilities_may_have_a_class_that_the_references_lack():
    found = draft({"gold": ["L1", "L2"] * 30, **shares("p_L{}", [1, 2, 3])})
    assert found.labels == ["L1", "L2", "L3"]


def test_a_wide_matrix_is_one_model_whether_or_not_it_is_named():
    chances = np.random.default_rng(0).dirichlet([1] * 70, 140)
    matrix = {f"prob_{k}": chances[:, k] for k in range(70)}
    columns = {"y_true": [*range(70)] * 2, **matrix}
    for found in (draft(columns), draft(columns, predicted=tuple(matrix))):
        assert roles(found)[1:] == [{f"p_{k}": f"prob_{k}" for k in range(70)}]


def test_a_score_that_is_named_after_a_label_says_which_is_positive():
    columns = {"gold": coded(Y, "ham", "spam"), "spam_score": P}
    for found in (draft(columns), draft(columns | {"pred": coded(SAID, "ham", "spam")})):
        assert (found.positive, roles(found)[1]["score"]) == ("spam", "spam_score")


def test_numbered_probabilities_take_their_labels_from_answers_or_the_user():
    columns = {"gold": TRUTH, **shares("prob_{}", [2, 0, 1])}
    expected = {"p_cat": "prob_2", "p_dog": "prob_0", "p_fox": "prob_1"}
    assert roles(draft(columns | {"pred": wrong(9)}))[1] == {"label": "pred", **expected}
    assert roles(draft(columns, **doubt(columns)[0]))[1] == expected


@pytest.mark.parametrize("pattern", ["true_{}", "{}"])
def test_one_hot_truth(pattern):
    flags = {pattern.format(pet): [int(label == pet) for label in TRUTH] for pet in PETS}
    found = draft({**flags, "pred": wrong(9), "paid": NOISE})
    assert plan.reading_of(found.references, in_sheet=False)["one_hot"] == dict(
        zip(PETS, flags, strict=True)
    )
    assert found.slices == ["paid"]


def test_codings_that_the_file_shows_are_written():
    def aliases(columns):
        return draft(columns).models[0].coding.aliases

    assert aliases({"y_true": Y, "y_pred": coded(SAID, False, True)}) == {"False": "0", "True": "1"}
    named = {"label": Y, "label_name": coded(Y, "ham", "spam"), "pred": coded(SAID, "ham", "spam")}
    assert aliases(named) == {"ham": "0", "spam": "1"}


@pytest.mark.parametrize(
    ("truth", "said", "aliases"),
    [
        (("ham", "spam"), ("LABEL_0", "LABEL_1"), ("label_0=ham", "label_1=spam")),
        ((1, 2), (0, 1), ("0=1", "1=2")),
        ((0, 1), (1, -1), ("-1=1", "1=0")),
        (("no", "yes"), (1, 0), ("0=yes", "1=no")),
    ],
)
def test_codings_that_only_the_figures_show_are_offered(truth, said, aliases):
    columns = {"gold": coded(Y, *truth), "pred": coded(SAID, *said)}
    first = doubt(columns)[0]
    assert first["alias"] == aliases
    assert not draft(columns, **first).models[0].strays


def test_an_alias_leaves_alone_a_model_that_is_in_step():
    columns = {"gold": coded(Y, 1, 2), "gpt4": SAID, "llama": coded(SAID, 1, 2)}
    found = draft(columns, **doubt(columns)[0])
    assert [model.coding.aliases for model in found.models] == [{"0": "1", "1": "2"}, {}]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [([""] * N, "is empty"), (IDS, "no valid answer at all"), (P, "holds numbers, not labels")],
)
def test_a_column_with_no_valid_answer_is_an_error(cells, cause):
    with pytest.raises(InputError, match=cause):
        draft({"gold": TRUTH, "pred": cells}, predicted=("pred",), id="(row)")


@pytest.mark.parametrize("cell", ["cat|dog", "dog, cat", '["cat", "emu"]'])
def test_a_stray_list_of_labels_is_asked_about(cell):
    columns = {"gold": [cell, *TRUTH[1:]], "pred": wrong(5)}
    with pytest.raises(InputError, match="a multi-label cell"):
        draft(columns)
    assert cell in draft(columns, label=(cell,)).labels


def test_a_lone_score_that_runs_against_the_positive_label_is_asked_about():
    assert doubt({"y_true": Y, "prob": [1 - p for p in P]})[0] == {"positive": ("0",)}


def test_the_evidence_is_scikit_learns():
    assert evidence.kappa(TRUTH, wrong(9)) == pytest.approx(cohen_kappa_score(TRUTH, wrong(9)))
    sides = evidence.sides(np.round(P, 1), list(map(str, Y)), "1")
    assert evidence.auc(*sides) == pytest.approx(roc_auc_score(Y, np.round(P, 1)))
    assert evidence.kappa(list(map(str, Y)), list(map(str, NOISE))) == 0
