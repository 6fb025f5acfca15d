"""What is drafted from sets, rankings, nested labels and grades. These stop before scoring."""

import json
import random
from pathlib import Path

import pytest

from fourcounts.actions.drafting import folder, plan
from fourcounts.actions.drafting.choices import Doubt, Flags
from fourcounts.base import settings_file
from fourcounts.base.errors import InputError
from fourcounts.rubric.model import Rubric
from tests.actions.test_drafting import _work_in_a_new_folder, draft  # noqa: F401

N, LABELS, _RNG = 120, ["api", "bug", "docs", "ui"], random.Random(1)
IDS = {"id": [f"t{i}" for i in range(N)]}
SOME = [_RNG.sample(LABELS, _RNG.choice([1, 1, 2, 3])) for _ in range(N)]
ANY = [_RNG.sample(LABELS, _RNG.randrange(4)) for _ in range(N)]
INTENTS = [
    "billing/charge",
    "billing/refund",
    "other",
    "tech/app/crash",
    "tech/app/slow",
    "tech/wifi",
]
PATHS = [_RNG.choice(INTENTS) for _ in range(N)]


def noisy(sets):
    return [[x for x in LABELS if (x in own) != (_RNG.random() < 0.1)] or own for own in sets]


def joined(sets, mark="|", empty=""):
    return [mark.join(own) or empty for own in sets]


def flags(sets, name="{}"):
    return {name.format(x): [int(x in own) for own in sets] for x in LABELS}


def chances(sets, name="p_{}"):
    return {
        name.format(x): [round(0.3 * (x in own) + 0.7 * _RNG.random(), 3) for own in sets]
        for x in LABELS
    }


def mistaken(cells, other):
    return [other if i % 5 == 0 else cell for i, cell in enumerate(cells)]


def offered(columns, **given):
    with pytest.raises(Doubt) as doubt:
        draft(columns, **given)
    return [
        {k: v[0] if k != "ranked" else v for k, v in c.options.items()} for c in doubt.value.choices
    ]


@pytest.mark.parametrize(
    ("columns", "other", "models"),
    [
        ({"gold": joined(SOME), "pred": joined(noisy(SOME), ", ")}, None, ["pred"]),
        ({"tags": joined(SOME, ";"), "v2": joined(noisy(SOME))}, None, ["v2"]),
        ({"tags": list(map(json.dumps, ANY))}, {"out": list(map(repr, noisy(ANY)))}, ["o"]),
        ({"tags": joined(SOME)}, {"tags": joined(noisy(SOME))}, ["o"]),
        ({"gold": joined(SOME)}, {"label": joined(SOME), "pred": joined(noisy(SOME))}, ["o"]),
        (flags(ANY), flags(noisy(ANY)), ["o"]),
        (flags(ANY), chances(ANY, "{}"), ["o"]),
        (flags(ANY) | flags(noisy(ANY), "{}_pred") | chances(ANY, "prob_{}"), None, ["pred"]),
        (
            flags(ANY, "gold_{}") | chances(ANY, "lr_p_{}") | flags(noisy(ANY), "bert_{}"),
            None,
            ["bert", "lr_p"],
        ),
    ],
)
def test_sets_are_found_with_no_option(columns, other, models):
    found = draft(IDS | columns, other and IDS | other)
    assert (found.labels, found.sets) == (LABELS, {})
    assert [model.name for model in found.models] == models


@pytest.mark.parametrize(("name", "cell"), [("p_bug", "n/a"), ("p_bug", 1.4), ("gold_bug", "?")])
def test_a_stray_cell_does_not_cost_a_label_its_column(name, cell):
    columns = flags(ANY, "gold_{}") | chances(ANY)
    columns[name] = [str(cell), *map(str, columns[name][1:])]
    found = draft(IDS | columns)
    assert found.labels == LABELS
    assert "p_bug" in found.models[0].columns


def test_a_models_answers_show_that_a_lone_cell_is_a_list():
    found = draft({"gold": ["bug|ui", "docs", "none"], "pred": ["bug", "docs", "ui"]})
    assert (found.labels, found.sets) == (["bug", "docs", "ui"], {"none": ["none"]})


def test_a_word_for_no_labels_is_found_and_an_empty_cell_is_asked_about():
    worded = {"gold": joined(ANY, empty="none"), "pred": joined(noisy(ANY), empty="Nothing")}
    assert draft(worded).sets == {"none": ["none", "Nothing"]}
    blank = {"gold": joined(ANY), "pred": joined(noisy(ANY), empty="NA")}
    assert offered(blank) == [{"blank": "none"}, {"blank": "unknown"}]
    assert draft(blank, blank="none").sets == {"blank": "none", "none": ["NA"]}
    assert draft(blank, blank="unknown").abstain == ["NA"]


@pytest.mark.parametrize(
    "cells",
    [
        joined(ANY, "/"),
        joined([sorted(_RNG.sample(LABELS, 2)) for _ in range(N)]),
        joined([sorted(_RNG.sample(LABELS, 2)) for _ in range(N)], ", "),
    ],
)
def test_what_may_be_a_list_takes_one_answer(cells):
    columns = {"gold": cells, "pred": mistaken(cells, cells[0])}
    several, *_, single = offered(columns)
    assert draft(columns, **several).labels == LABELS
    assert set(draft(columns, **single).labels) == set(filter(None, cells))


@pytest.mark.parametrize("names", [("Yes, often", "Yes, rarely", "No"), ("(none)", "[UNK]", "a b")])
def test_punctuation_in_a_label_raises_no_question(names):
    cells = [names[i % 3] for i in range(N)]
    assert draft({"gold": cells, "pred": mistaken(cells, names[0])}).sets is None


def test_a_models_lists_beside_single_labels_are_a_ranking_or_a_set():
    firsts, lists = [own[0] for own in SOME], [_RNG.sample(LABELS, 3) for _ in range(N)]
    columns = {"gold": firsts, "pred": joined(lists)}
    ranked, several = offered(columns)
    assert set(draft(columns, **ranked).models[0].columns) == {"item_id", "ranked_labels"}
    assert draft(columns, **several).references.columns["label"].name == "gold"
    beside = {"gold": firsts, "pred": [own[0] for own in lists], "top3": joined(lists)}
    (model,) = draft(beside).models
    assert model.columns["ranked_labels"].name == "top3"


def test_vectors_of_0_and_1_are_not_taken_for_labels():
    cells = [json.dumps([int(x in own) for x in LABELS]) for own in ANY]
    with pytest.raises(InputError, match="a 0 or 1 for every label"):
        draft({"gold": cells, "pred": cells[::-1]})


def written(found, uncomment=()):
    folder.write(found, Flags(), Path("e"))
    text = Path("e/rubric.yaml").read_text()
    for start in uncomment:
        text = text.replace(f"\n# {start}", f"\n{start}")
    Path("e/rubric.yaml").write_text(text)
    return settings_file.load(Rubric, Path("e/rubric.yaml"))


def test_buckets_are_offered_from_the_labels_names():
    columns = {"gold": PATHS, "pred": mistaken(PATHS, "tech")}
    found = draft(columns)
    assert not plan.rubric_of(found, Flags()).buckets
    rubric = written(found, ["buckets:", "  billing:", "  tech"])
    assert rubric.buckets_of("tech/app/slow") == ["tech", "tech/app"]
    adopted = draft(columns, buckets=found.offered_buckets.option)
    assert (adopted.buckets, adopted.bucket_answers) == (rubric.buckets, True)


def test_buckets_are_offered_from_columns_that_follow_from_the_label():
    leaves, domains = ([path.split("/")[at] for path in PATHS] for at in (-1, 0))
    areas = [path.split("/")[-2] if "/" in path else "" for path in PATHS]
    columns = {"gold": leaves, "pred": mistaken(leaves, "wifi"), "domain": domains, "area": areas}
    columns["team"] = [_RNG.choice(["north", "south"]) for _ in PATHS]
    found = draft(columns, buckets=("area", "domain"))
    assert written(found).buckets_of("slow") == ["tech", "app"]
    assert draft(columns).offered_buckets.buckets.keys() >= {"billing", "tech"}
    with pytest.raises(InputError, match="`team` does not follow from the label"):
        draft(columns, buckets=("team",))


@pytest.mark.parametrize("scale", [["low", "medium", "high"], ["-2", "-1.5", "0", "10"]])
def test_grades_are_offered_in_their_order(scale):
    cells = [scale[i % len(scale)] for i in range(N)]
    rubric = written(draft({"gold": cells, "judge": mistaken(cells, scale[0])}), ["ordered"])
    assert (rubric.labels, rubric.ordered) == (scale, True)


def test_an_order_that_no_name_shows_must_be_given():
    cells = [["meh", "wow", "ugh"][i % 3] for i in range(N)]
    columns = {"gold": cells, "judge": mistaken(cells, "wow")}
    with pytest.raises(InputError, match="Give each with --label"):
        draft(columns, ordered=True)
    assert draft(columns, ordered=True, label=("ugh", "meh", "wow")).labels == ["ugh", "meh", "wow"]
