"""Features and rules make groups. Doubt is visible, and never weighs most."""

import pytest

from fourcounts import InputError
from fourcounts.base import settings_file
from fourcounts.rubric.meaning import meaning_of
from fourcounts.rubric.model import Rubric
from harness.folders import Folder

RUBRIC = """
version: 1
labels: [a, b]
difficulty:
  features:
    decisions: {type: number}
    Needs context: {type: flag, from: annotations}
  groups:
    - {name: routine, when: {decisions: {max: 1}, needs_context: no}}
    - {name: challenge}
slices: [difficulty_group]
weightings:
  traffic: {by: difficulty_group, shares: {routine: 0.5, challenge: 0.5}}
  x5: {by: difficulty_group, weights: {routine: 2, challenge: 5}}
"""
# id: decisions, and what each annotator said of the context
ITEMS = {
    "r1": ("1", ["no", "No"]),
    "r2": ("0", ["FALSE", "yes", "0"]),
    "r3": ("1.0", ["no", "unsure"]),
    "hard": ("3", ["no"]),
    "split": ("1", ["yes", "no"]),
    "unjudged": ("1", []),
    "blank": ("", ["no"]),
}


@pytest.fixture(scope="module")
def grouped(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("difficulty"))
    folder.write("rubric.yaml", RUBRIC)
    references = "".join(f"{item},a,test,{n}\n" for item, (n, _) in ITEMS.items())
    folder.write("references/v1.csv", f"item_id,label,split,decisions\n{references}")
    said = "".join(f"{item},p{i},{x}\n" for item in ITEMS for i, x in enumerate(ITEMS[item][1]))
    folder.write("annotations/v1.csv", f"item_id,annotator,needs_context\n{said}")
    claims = "".join(f"{item},a,challenge,9\n" for item in ITEMS)
    folder.write("predictions/m.csv", f"item_id,label,difficulty_group,decisions\n{claims}")
    folder.cli("freeze")
    folder.cli("run")
    return folder


def test_groups_come_from_features_and_doubt_weighs_least(grouped):
    found = grouped.query("SELECT item_id, ref_difficulty_group, weight FROM outcomes")
    light, heavy = pytest.approx(0.5 * 7 / 3), pytest.approx(0.5 * 7)
    assert {row.pop("item_id"): tuple(row.values()) for row in found} == {
        **dict.fromkeys(("r1", "r2", "r3"), ("routine", light)),
        "hard": ("challenge", heavy),
        "split": ("(contradictory)", light),
        **dict.fromkeys(("unjudged", "blank"), ("(missing evidence)", light)),
    }
    weights = grouped.query(
        "SELECT slice_value, weight / n_items AS each FROM confusion "
        "WHERE weighting = 'x5' AND slice = 'difficulty_group' ORDER BY slice_value"
    )
    assert [row["each"] for row in weights] == [2, 2, 5, 2]
    assert "Nothing new" in grouped.cli("run").stderr


def test_a_test_items_features_are_sealed(grouped, tmp_path):
    folder = grouped.copy(tmp_path / "copy")
    folder.edit("annotations/v1.csv", "hard,p0,no", "hard,p0,yes")
    assert "hard (needs_context was `no`, is now `yes`)" in folder.cli("run", status=2).stderr
    folder.edit("annotations/v1.csv", "hard,p0,yes", "hard,p0,no\nhard,p0,yes")
    assert "item `hard` by `p0`" in folder.cli("run", status=2).stderr
    assert folder.query("SELECT status FROM scorecard") == [{"status": "stale"}]


def load(tmp_path, old="", new=""):
    (tmp_path / "rubric.yaml").write_text(RUBRIC.replace(old, new))
    return settings_file.load(Rubric, tmp_path / "rubric.yaml")


def test_the_rules_are_part_of_what_is_frozen(tmp_path):
    before = meaning_of(load(tmp_path))
    assert meaning_of(load(tmp_path, "context: no", "context: FALSE")) == before
    assert meaning_of(load(tmp_path, "max: 1", "max: 2")) != before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{decisions: {max", "{decision: {max", "line 9: .* Did you mean `decisions`"),
        ("context: no", "context: maybe", "`maybe` is no value of this flag"),
        ("context: no", "context: {min: no}", "a flag has no order"),
        ("type: number", "type: ordinal", "an ordinal needs its `values`"),
        ("from: annotations", "from: predictions", "'references' or 'annotations'"),
    ],
)
def test_a_slip_in_the_rules_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, old, new)
