import math

import pytest

from tests.ingest.readers.tools.support import CALL, FILES, labels, lines_of, read, refused


def question(doc_id, target, options, **grades):
    return {
        "doc_id": doc_id,
        "doc": {"text": "Synthetic", "label": target},
        "target": str(target),
        "arguments": {
            f"gen_args_{n}": {"arg_0": "Label:", "arg_1": f" {name}"}
            for n, name in enumerate(options)
        },
        "filtered_resps": [[str(math.log(p)), "False"] for p in options.values()],
        "filter": "none",
        **grades,
    }


GOLD = ["ripe", "green", "ripe", "green"]


def samples(name):
    return FILES / f"lm_eval/samples_{name}.jsonl"


@pytest.mark.parametrize(
    ("name", "metric", "options"),
    [
        ("choice", "acc", {"pick_by": "acc"}),
        ("choice", "acc_norm", {"pick_by": "acc_norm"}),
        ("mutual", "acc_mutual_info", {}),
        ("index", "exact_match", {}),
        ("options", "exact_match", {}),
        ("filters", "exact_match", {"filter": "loose"}),
    ],
)
def test_each_item_is_right_where_the_harness_says_so(name, metric, options):
    assert labels(samples(name), "references") == GOLD
    lines = [line for line in lines_of(samples(name)) if line["filter"] != "strict"]
    picks = labels(samples(name), **options)
    assert [a == b for a, b in zip(picks, GOLD, strict=True)] == [line[metric] for line in lines]


def test_likelihoods_give_probabilities():
    columns, rows = read(samples("choice"), pick_by="acc")
    assert columns == [*CALL, "confidence", "p_ripe", "p_green"]
    assert list(map(float, rows[0][3:])) == pytest.approx([3 / 4, 3 / 4, 1 / 4], abs=1e-4)
    assert read(samples("mutual"))[0] == CALL


def test_what_could_be_read_in_several_ways_is_asked_about(save):
    refused("acc, acc_norm. Set `pick_by`", samples("choice"))
    refused("strict, loose. Set `filter`", samples("filters"))
    refused("with no context", samples("choice"), pick_by="acc_mutual_info")
    own_rule = save([question(0, 1, {"no": 0.3, "yes": 0.1}, acc=1.0)], lines=True)
    refused("a rule of its own", own_rule)
    assert labels(own_rule, pick_by="acc") == ["no"]


def test_positions_that_the_grades_do_not_explain_need_their_labels(save):
    lines = lines_of(samples("index"))
    # No right reply shows what 0 is; and then `options` in `doc` fits the grades as well.
    for kept in (lines[2:3], [*lines[:2], lines[2] | {"filtered_resps": ["unsure"]}]):
        path = save(kept, lines=True)
        refused("Set `target_labels`", path, "references")
        assert "ripe" in labels(path, "references", target_labels="ripe,green")
    no_lists = [line | {"doc": {}} for line in lines]
    refused("Set `target_labels`", save(no_lists[1:], lines=True), "references")
    assert labels(save(no_lists, lines=True), "references") == GOLD
    refused("no label for the target 1", samples("index"), "references", target_labels=["ripe"])


def test_targets_that_are_numbers_stay_numbers(save):
    line = lines_of(samples("index"))[0]
    graded = [("1200", "$1,200", 1.0), ("0", "0", 1.0), ("1", "none", 0.0)]
    lines = [line | {"target": t, "filtered_resps": [r], "exact_match": g} for t, r, g in graded]
    assert labels(save(lines, lines=True), "references") == ["1200", "0", "1"]


def test_a_target_that_could_be_a_position_is_settled_by_the_grade(save):
    options = {"1": 0.6, "2": 0.2}
    for grade, label in ((1.0, "1"), (0.0, "2")):
        path = save([question(0, 1, options, acc=grade)], lines=True)
        assert read(path, "references")[1][0][1] == label
    refused("by position", save([question(0, 1, options)], lines=True), "references")
