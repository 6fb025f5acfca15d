import json

import pytest

from fourcounts import InputError
from fourcounts.base import settings_file
from fourcounts.ingest.settings import SourceSettings
from fourcounts.rubric.costs import pair_costs, worst_costs
from fourcounts.rubric.lock import Freeze, append_to_lock, read_lock
from fourcounts.rubric.meaning import differences, meaning_of, sha256_of
from fourcounts.rubric.model import Rubric

FULL = """\
name: orchard
description: Which crate a fruit goes into
version: 1
labels: [lemon, lime, plum]
buckets:
  citrus: [lemon, lime]
  stone: [plum]
positive: stone
abstain: [unsure]
abstain_below: 0.7
unanswerable: [blurred]
unit: tree
slices: [light, farm]
weightings:
  traffic: {column: weight}
  each_tree: {per_unit: true}
  even: {by: light, shares: {day: 0.5, night: 0.5}}
  night_x3: {by: light, weights: {day: 1, night: 3}}
costs:
  cross_bucket: 8
  within_bucket: 0
  confident_guess: 8
  abstained: 2
  pairs: [{reference: stone, predicted: lime, cost: 30}]
  multiplier: kilos
missing: wrong
rank_by: expected_cost
gates:
  - {metric: cross_bucket_rate, max: 0.1}
  - {metric: bucket_recall, class: stone, worse_by_at_most: 0.03}
"""
START = "version: 1\nlabels: [a, b, c]\n"


@pytest.fixture
def load(tmp_path):
    def get(text, model=Rubric, encoding="utf-8"):
        path = tmp_path / ("rubric.yaml" if model is Rubric else "sources.yaml")
        path.write_bytes(text.encode(encoding))
        return settings_file.load(model, path)

    return get


def refusal(call, *arguments):
    with pytest.raises(InputError) as error:
        call(*arguments)
    return str(error.value)


def test_a_rubric_with_every_section_loads(load):
    rubric = load(FULL)
    assert rubric.figure("recall") == ("bucket_recall", "stone")
    assert rubric.headline_weighting == "traffic"
    assert list(rubric.scoring_columns) == ["kilos", "light", "tree", "weight"]
    assert pair_costs(rubric, rubric.costs) == {("plum", "lime"): 30}
    assert worst_costs(rubric, rubric.costs) == {"lemon": 8, "lime": 8, "plum": 30}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_words_stay_as_typed(load, encoding):
    rubric = load("version:\xa01.10\r\nlabels: [007, NA, no, 1.10, null, é]\r\n", Rubric, encoding)
    assert (rubric.version, rubric.labels) == ("1.10", ["007", "NA", "no", "1.10", "null", "é"])


def test_a_dict_may_hold_any_collection():
    given = {"version": 1, "labels": range(2), "abstain": {"unsure", "pass"}}
    rubric = settings_file.from_mapping(Rubric, given, "rubric")
    assert (rubric.labels, rubric.abstain) == (["0", "1"], ["pass", "unsure"])


def test_every_unknown_key_is_named_with_its_line_and_the_nearest_key(load):
    text = FULL.replace("slices", "slics").replace("per_unit", "perunit").replace("max:", "mx:")
    assert sorted(refusal(load, text).splitlines()) == [
        "rubric.yaml, line 13: slics: unknown key. Did you mean `slices`?",
        "rubric.yaml, line 16: weightings.each_tree.perunit: unknown key. Did you mean `per_unit`?",
        "rubric.yaml, line 29: gates.mx: unknown key. Did you mean `max`?",
    ]


def pairs(*rules):
    listed = ", ".join(f"{{reference: {r}, predicted: {p}, cost: {c}}}" for r, p, c in rules)
    return f"costs: {{cross_bucket: 1, pairs: [{listed}]}}"


# The fault is on the last line of each.
FAULTS = [
    ("version: 2", "already set on line 1"),
    ("buckets: {x: [a], 'x ': [b]}", "already set"),
    ("\tunit: x", "Indent with spaces"),
    ('unit: "C:\\Users"', "single quotes"),
    ("abstain: unsure, pass", "write several as [a, b]"),
    ("abstain_below: 60", "from 0 to 1"),
    ("missing: skip", "'wrong' or 'exclude'"),
    ("costs: {within_bucket: 1}", "cross_bucket: this key is required"),
    ("costs:\n  cross_bucket: 1,5", "a plain number"),
    ("costs: {cross_bucket: nan}", "finite"),
    ("weightings: {w: {by: g, weights: {x: -1}}}", "greater than or equal to 0"),
    ("weightings: {w: {by: g, weights: {x: 1e-200}}}", "at least 1e-15"),
    ("slices: [Unit Type, unit_type]", "listed twice"),
    ("slices: [(all)]", "reserved"),
    ("abstain: [A]", "also one of the labels"),
    ("unanswerable: [b]", "also one of the labels"),
    ("buckets:\n  x: [a]\n  X: [b]", "listed twice"),
    ("buckets:\n  x: [a]\n  (missing): [b]", "reserved"),
    ("buckets: {x: []}", "is empty"),
    ("buckets: {a: [b]}", "named after a label"),
    ("buckets: {x: [aa]}", "not a label. Did you mean `a`?"),
    ("buckets:\n  x: [a]\n  y: [a]", "already in `x`"),
    ("positive: z", "neither a label nor a bucket"),
    ("buckets: {a: [a, b]}\npositive: a", "both a label and a wider bucket"),
    ("weightings:\n  w: {}\n  W: {}", "listed twice"),
    ("weightings: {none: {}}", "always exists"),
    ("weightings: {Traffic: {}}", "lower case"),
    ("weightings: {w: {column: x, per_unit: true}}", "only one of"),
    ("weightings: {w: {by: g}}", "exactly one of"),
    ("weightings: {w: {shares: {x: 1}}}", "exactly one of"),
    ("weightings: {w: {by: g, weights: {x: 0}}}", "every weight is zero"),
    ("weightings:\n  w:\n    by: g\n    shares:\n      x: 1\n      X: 1", "listed twice"),
    (pairs(("z", "a", 1)), "reference: `z` is neither"),
    (pairs(("a", "z", 1)), "predicted: `z` is neither"),
    (pairs(("a", "A", 1)), "a right answer"),
    ("buckets: {x: [a, b]}\n" + pairs(("x", "b", 1), ("a", "x", 2)), "equally specific"),
    ("abstain_below: min_cost", "a cost for `abstained`"),
    ("threshold: {}", "exactly one of `objective` and `fixed`"),
    ("threshold: {fixed: 0.5, min_recall: 0.9}", "not tuned"),
    ("threshold: {objective: min_cost}", "needs `costs`"),
    (
        "abstain_below: 0.5\ncosts: {cross_bucket: 1}\nthreshold: {objective: min_cost}",
        "with `abstain_below`, min_cost needs",
    ),
    ("positive: a\nthreshold: {fixed: 0.5}", "exactly two labels"),
    ("rank_by: macro_f", "Did you mean `macro_f1`?"),
    ("rank_by: baseline_accuracy", "describes the references"),
    ("rank_by: expected_cost", "needs `costs`"),
    ("rank_by: recall", "needs a class"),
    ("gates: [{metric: macro_f1, class: a, min: 0.5}]", "Remove `class`"),
    ("gates: [{metric: recall, class: z, min: 0.5}]", "neither a label nor a bucket"),
    ("buckets: {x: [b]}\ngates: [{metric: bucket_f1, class: a, min: 0}]", "a declared bucket"),
    ("gates: [{metric: macro_f1}]", "no limit"),
    ("gates: [{metric: macro_f1, min: 90}]", "Write 5% as 0.05"),
    ("gates: [{metric: macro_f1, min: -1}]", "greater than or equal to 0"),
    ("gates: [{metric: macro_f1, min: 0.9, max: 0.1}]", "no model could pass"),
    ("gates: [{metric: macro_f1, min: 0.9, weighting: w}]", "not a weighting"),
    ("gates: [{metric: macro_f1, min: 0.9, slice: s}]", "not a slice"),
    ("gates: [{metric: macro_f1, min: 0.9, slice_value: s}]", "needs `slice`"),
]


@pytest.mark.parametrize(("text", "says"), FAULTS)
def test_a_fault_is_named_with_its_line(load, text, says):
    where = f"rubric.yaml, line {len((START + text).splitlines())}: "
    lines = refusal(load, START + text).splitlines()
    assert any(line.startswith(where) and says in line for line in lines), lines


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "version: this key is required"),
        ("- a", "expected keys with values"),
        ("version: 1\nlabels: [a]", "line 2: labels: list at least 2"),
        ("version: 1\nlabels:\n- a\n- A", "line 4: labels: `A` is listed twice"),
        ("version: 1\nlabels: [a, (invalid)]", "reserved"),
        ("version: 1\nlabels: &loop [*loop]", "past the limit"),
        ('version: "\\U99999999"', "single quotes"),
        ("version: \x00", "control characters"),
    ],
)
def test_a_file_that_is_no_rubric_is_refused(load, text, says):
    assert says in refusal(load, text)


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ("v1: {columns: {spilt: Set}}", "did you mean `split`?"),
        ("v1: {columns: {label: A, Label: B}}", "named twice"),
        ("v1: {aliases: {x: a, X: b}}", "two meanings"),
        ("v*: {path: x.csv}", "a glob cannot have"),
    ],
)
def test_a_slip_in_sources_is_refused(load, entry, says):
    message = refusal(load, f"references:\n  {entry}", SourceSettings)
    assert message.startswith("sources.yaml, line 2")
    assert says in message


@pytest.fixture
def digest(load):
    def get(old="", new=""):
        assert old in FULL
        return sha256_of(meaning_of(load(FULL.replace(old, new, 1))))

    return get


def test_the_hash_is_pinned_because_locks_hold_it(digest):
    assert digest() == "a216e021bb19ba719b85fe9d0eff6cc4a605a41c3aec1823706f7b380e795a60"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("name: orchard", "# a comment\nname: grove"),
        ("Which crate", "Which box"),
        ("[lemon, lime, plum]", "[Plum, lime, ' lemon']"),
        ("[light, farm]", "[farm]"),
        ("max: 0.1", "max: 0.2"),
        ("unit: tree", "unit: Tree"),
        ("cross_bucket: 8", "cross_bucket: 8.0"),
        ("day: 1, night: 3", "night: 3, day: 1"),
        ("  within_bucket: 0\n  confident_guess: 8\n", ""),
        ("missing: wrong\nrank_by: expected_cost\n", ""),
    ],
)
def test_wording_does_not_move_the_hash(digest, old, new):
    assert digest(old, new) == digest()


def test_every_change_of_meaning_moves_the_hash(digest):
    changes = [
        ("", ""),
        ("lime, plum]", "lime, plum, fig]"),
        ("[lemon, lime]", "[lemon]"),
        ("positive: stone", "positive: citrus"),
        ("[unsure]", "[pass]"),
        ("0.7", "0.71"),
        ("[blurred]", "[dark]"),
        ("unit: tree", "unit: row"),
        ("column: weight", "column: mass"),
        ("{column: weight}", "{}"),
        ("  traffic: {column: weight}\n", ""),
        ("per_unit: true", "per_unit: false"),
        ("by: light", "by: farm"),
        ("day: 0.5, night: 0.5", "day: 0.4, night: 0.6"),
        ("shares:", "weights:"),
        ("night: 3", "night: 4"),
        ("cross_bucket: 8", "cross_bucket: 9"),
        ("within_bucket: 0", "within_bucket: 1"),
        ("confident_guess: 8", "confident_guess: 0"),
        ("abstained: 2", "abstained: 0"),
        ("  abstained: 2\n", ""),
        ("cost: 30", "cost: 31"),
        ("kilos", "crates"),
        ("missing: wrong", "missing: exclude"),
        ("rank_by: expected_cost", "rank_by: macro_f1"),
    ]
    assert len({digest(old, new) for old, new in changes}) == len(changes)


def test_changes_are_named(load):
    two = "version: 1\nlabels: [a, b]\npositive: a\nthreshold: {fixed: 0.5}"
    other = two.replace("b]", "c]").replace("0.5", "0")
    assert list(differences(meaning_of(load(two)), meaning_of(load(other)))) == [
        'labels: removed "b"',
        'labels: added "c"',
        "threshold.fixed: 0.5 -> 0",
    ]


@pytest.fixture
def lock(load, tmp_path):
    meaning = meaning_of(load(FULL))
    entry = Freeze(version="1", sha256=sha256_of(meaning), frozen_at="", meaning=meaning)
    append_to_lock(tmp_path / "rubric.lock", [entry])
    return tmp_path / "rubric.lock"


def test_a_lock_survives_an_editor(lock):
    (entry,) = read_lock(lock).freezes
    lock.write_bytes(b"\xef\xbb\xbf\r\n" + lock.read_bytes().strip())
    append_to_lock(lock, [entry])
    assert read_lock(lock).freezes == [entry, entry]


def test_damage_to_a_lock_is_named_by_line(lock):
    good = lock.read_text()
    for bad in ("<<<<<<< HEAD", good[:40], "[]", "{}", good.replace("8.0", "9.0")):
        lock.write_text(good + bad)
        assert "rubric.lock, line 2: not as `fourcounts freeze`" in refusal(read_lock, lock)
    lock.write_text(json.dumps({"format": 2}))
    assert "Upgrade" in refusal(read_lock, lock)
    assert "cannot be read" in refusal(read_lock, lock.parent)
