"""Behavioural tests, on cases whose verdicts can be read off the tables below."""

import pytest
from scipy.stats import binomtest

from fourcounts import InputError, score
from harness.folders import Folder

pytestmark = pytest.mark.slow

HEADER = "item_id,label,split,site,capability,test_type,case_id,expected_direction,tolerance\n"
RUBRIC = """
    version: 1
    labels: [pos, neg]
    positive: pos
    unit: site
    weightings:
      traffic: {per_unit: true}
    gates:
      - {metric: failure_rate, capability: Steady, test_type: inv, max: 0.2, split: dev}
      - {metric: failure_rate, capability: changes, max: 0.05, split: dev}
      - {metric: failure_rate, capability: floor, max: 1, split: dev}
      - {metric: failure_rate, capability: absent, max: 1, split: dev}
      - {metric: failure_rate, capability: held, max: 0.5, judge_by: estimate}
"""
# Each reference row, and the probability of `pos` that the models give it.
ORIGINALS = [
    ("high,pos,dev,s1,,,,,", 0.8),
    ("edge,pos,dev,s2,,,,,", 0.55),
    ("low,neg,dev,s2,,,,,", 0.1),
    ("m1,neg,dev,s3,words,MFT,m,,", 0.2),
    ("m2,neg,dev,s3,Words,mft,m,,", 0.9),
    ("m3,pos,dev,s4,words,MFT,,,", 0.9),
    ("t,pos,test,s5,,,,,", 0.9),
    ("t-v,,test,,held,INV,t,,", 0.1),
    *((f"o{i},pos,dev,u{i},,,,,", 0.9) for i in range(40)),
]
VARIANTS = [
    ("flip,neg,dev,,changes,INV,high,,", 0.2),
    ("same,,dev,,changes,INV,high,,", 0.6),
    ("close,,dev,,changes,INV,edge,,", 0.45),
    ("bare,,dev,s6,changes,INV,bare,,", 0.9),
    ("lost,,dev,,changes,INV,bare,,", None),
    ("falls,,dev,,moves,DIR,high,up,", 0.6),
    ("dips,,dev,,moves,DIR,edge,UP,0.3", 0.3),
    ("rises,,dev,,moves,DIR,low,down,", 0.2),
    ("stuck,,dev,,floor,DIR,low,up,", 0.0),
    *((f"v{i},,dev,,steady,INV,o{i},,", 0.9) for i in range(40)),
    *((f"w{i},,dev,,half,INV,o{i},,", 0.9 if i % 2 else 0.1) for i in range(40)),
]


def references(rows):
    return HEADER + "".join(f"{row}\n" for row, _ in rows)


def predictions(header, cells, rows=(*ORIGINALS, *VARIANTS)):
    given = [(row.split(",")[0], p) for row, p in rows if p is not None]
    return f"item_id,{header}\n" + "".join(f"{i},{c}\n" for i, p in given for c in cells(i, p))


def label(p):
    return "pos" if p > 0.5 else "neg"


MODELS = {
    "sure": predictions("p_pos,p_neg", lambda _, p: [f"{p},{1 - p:.2f}"]),
    "scored": predictions("label,score", lambda _, p: [f"{label(p)},{p}"]),
    "confident": predictions("label,confidence", lambda _, p: [f"{label(p)},{max(p, 1 - p)}"]),
    "plain": predictions("label", lambda i, p: ["junk" if i == "v0" else label(p)]),
    "absent": predictions("label", lambda _, p: [label(p)], ORIGINALS),
    "tries": predictions(
        "trial,label", lambda i, p: [f"1,{label(p)}", f"2,{'neg' if i == 'v0' else label(p)}"]
    ),
}


@pytest.fixture(scope="module")
def tested(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("behaviour"))
    folder.write("rubric.yaml", RUBRIC)
    folder.write("references/v1/a.csv", references(ORIGINALS))
    folder.write("references/v1/b.csv", references(VARIANTS))
    for name, text in MODELS.items():
        folder.write(f"predictions/{name}.csv", text)
    folder.cli("run")
    folder.draft = folder.query(
        "SELECT split FROM capability_results UNION SELECT split FROM capability_failures"
    )
    folder.cli("freeze")
    folder.cli("run")
    found = folder.query("FROM capability_results")
    folder.cells = {(row["model_version"], row["capability"].lower()): row for row in found}
    return folder


@pytest.mark.parametrize("model", ["sure", "scored", "confident"])
def test_the_rules_with_probabilities(tested, model):
    counts = ("n_cases", "examples", "n_unanswered", "n_cannot_fail")
    assert {
        key[1]: tuple(row[name] for name in counts)
        for key, row in tested.cells.items()
        if key[0] == model and key[1] != "half"
    } == {
        "words": (2, ["m"], 0, 0),
        "changes": (3, ["bare", "high"], 1, 0),
        "moves": (3, ["high"], 0, 0),
        "floor": (0, [], 0, 1),
        "steady": (40, [], 0, 0),
        "held": (1, ["t"], 0, 0),
    }
    assert tested.cells[model, "changes"]["failure_rate"] == pytest.approx(2 / 3)
    assert tested.cells[model, "floor"]["failure_rate"] is None


def test_labels_alone_invalid_answers_trials_and_skipped_batches(tested):
    cells = tested.cells
    assert cells["plain", "changes"]["examples"] == ["bare", "edge", "high"]
    assert cells["plain", "moves"]["examples"] == ["edge"]
    assert cells["plain", "steady"]["n_unanswered"] == cells["plain", "steady"]["n_failed"] == 1
    assert cells["tries", "steady"]["failure_rate"] == pytest.approx(0.5 / 40)
    assert cells["absent", "steady"]["failure_rate"] is None
    assert cells["absent", "steady"]["n_not_run"] == 40


def test_intervals_are_by_unit(tested):
    half, wilson = tested.cells["sure", "half"], binomtest(20, 40).proportion_ci(method="wilson")
    assert (half["ci_low"], half["ci_high"]) == pytest.approx(tuple(wilson), abs=1e-6)
    assert tested.cells["sure", "moves"]["n_units"] == 2


def test_variants_are_in_no_ordinary_figure(tested):
    (card,) = tested.query("FROM scorecard WHERE model_version = 'sure' AND split = 'dev'")
    assert (card["n_items"], card["n_unlabelled"], card["n_unmatched"]) == (46, 0, 0)
    assert card["strict_accuracy"] == pytest.approx(43.5 / 44)


def test_show_prints_the_matrix_but_not_for_a_window(tested):
    assert "changes INV: 2 of 3 cases" in tested.cli("show", "sure", "--split", "dev").stdout
    assert "2 of 3" not in tested.cli("show", "sure", "--split", "dev", "--until", "a").stdout


def test_gates_never_pass_what_is_undefined(tested):
    def verdicts(*arguments):
        return [row["verdict"] for row in tested.json("gate", *arguments, status=1)]

    unknown = "inconclusive"
    assert verdicts("sure") == ["pass", "fail", unknown, unknown, "fail"]
    assert verdicts("sure", "--since", "b") == ["pass", "fail", unknown, unknown, unknown]
    assert verdicts("absent") == [unknown] * 4 + ["fail"]


def test_cases_in_test_are_held_back_and_sealed(tested, tmp_path):
    assert tested.draft == [{"split": "dev"}]
    folder = tested.copy(tmp_path / "copy")
    folder.edit("references/v1/a.csv", "held,INV,t,,", "held,INV,t,,0.9")
    assert "tolerance was empty" in " ".join(folder.cli("freeze", status=2).stderr.split())


def test_a_sealed_item_cannot_become_a_variant(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [pos, neg]\n")
    folder.write("references/v1.csv", "item_id,label,split\na,pos,test\nb,neg,test\n")
    folder.cli("freeze")
    folder.write("references/v1.csv", HEADER + "a,pos,test,,,,,,\nb,neg,test,,c,INV,a,,\n")
    assert "test_type was empty" in " ".join(folder.cli("freeze", status=2).stderr.split())


@pytest.mark.parametrize(
    "faults",
    [
        {
            "b,,dev,,c,IVN,a,,": "`IVN` is not MFT",
            "c,,dev,,,INV,a,,": "no capability",
            "d,,dev,,c,MFT,,,": "needs a label",
            "e,,dev,,c,INV,z,,": "the id of no item",
            "f,,test,,c,INV,a,,": "is not in test",
        },
        {
            "b,,dev,,c,DIR,a,sideways,": "not up or down",
            "c,,dev,,c,DIR,a,up,": "watched_label is empty",
            "d,,dev,,c,INV,a,,wide": "tolerance `wide`",
            "e,,dev,,c,INV,d,,": "itself a variant",
            "f,,dev,,c,INV,f,,": "no variant",
        },
    ],
)
def test_malformed_cases_are_refused(folder, faults):
    rows = folder.write("v1.csv", HEADER + "a,pos,dev,,,,,,\n" + "\n".join(faults))
    answers = folder.write("m.csv", "item_id,label\na,pos\n")
    with pytest.raises(InputError, match="5 rows of a behavioural test") as refusal:
        score(rows, answers, {"version": 1, "labels": ["pos", "neg"]})
    assert [text for text in faults.values() if text not in str(refusal.value)] == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rank_by": "failure_rate"}, "for `gates` only"),
        ({"gates": [{"metric": "failure_rate", "worse_by_at_most": 0}]}, "Remove `worse_by"),
        ({"gates": [{"metric": "failure_rate", "test_type": "x", "max": 0}]}, "not a test type"),
        ({"gates": [{"metric": "mcc", "capability": "x", "min": 0}]}, "go with the metric"),
    ],
)
def test_a_rule_that_cannot_apply_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        score("v1.csv", "m.csv", {"version": 1, "labels": ["pos", "neg"]} | keys)
