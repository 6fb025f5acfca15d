"""The built-in suites are real ones, and what they say is the verdict."""

import json
import math
import shutil

import polars as pl
import pytest

from fourcounts import InputError, score
from fourcounts.expectations import suites
from fourcounts.expectations.checks import MOST_ODD_VALUES, SUITES
from fourcounts.expectations.runner import Observation, Summary, run_checks
from fourcounts.rubric.meaning import differences
from fourcounts.validation import terms

pytestmark = pytest.mark.usefixtures("empty_cache")

PARAMETERS = {"labels": ["a"], "groups": ["low"]}
# By suite: a sound row, the column that is tested, and values of it that must fail.
CASES = {
    "reference_labels": ({"label": "a"}, "label", ["b", ""]),
    "reference_splits": ({"split": "test"}, "split", ["tset"]),
    "reference_flags": ({"unanswerable": "no"}, "unanswerable", ["maybe"]),
    "reference_groups": ({"group": "low"}, "group", ["mid"]),
    "reference_weights": ({"weight": 0.0}, "weight", [-1.0, 1e-16, 1e16, math.inf]),
    "reference_multipliers": ({"multiplier": 1e15}, "multiplier", [-math.inf, 1e-16]),
    "split_weights": ({"largest_weight": 1e-20}, "largest_weight", [0.0]),
    "frozen_keys": ({"frozen": "1.0", "current": "1.0"}, "current", ["2.0"]),
    "seals": ({"sealed": "3:ab", "current": "3:ab"}, "current", ["2:ab"]),
    "failure_counts": ({"n_failing": 0}, "n_failing", [1]),
}
RUBRIC = {"version": 1, "labels": ["a", "b"], "weightings": {"traffic": {"column": "w"}}}
ITEMS = pl.DataFrame({"item_id": ["1", "2", "3"], "label": ["a", "b", "b"], "w": [1, 5, 50]})
ANSWERS = pl.DataFrame({"item_id": ["1", "2", "3"], "label": ["a", "a", "b"]})


def test_each_suite_loads_in_great_expectations_and_names_a_check():
    suites.unexpected("failure_counts", [{"n_failing": 0}])  # turns its usage statistics off
    import great_expectations as gx

    saved = {path.stem: json.loads(path.read_text()) for path in suites.FOLDER.glob("*.json")}
    assert saved.keys() == CASES.keys()
    names = {check.name for checks in SUITES.values() for check in checks}
    for name, suite in saved.items():
        n_expectations = len(suite["expectations"])
        assert len(gx.ExpectationSuite(**suite).expectations) == n_expectations
        assert name == "failure_counts" or suites.check_of(name) in names


@pytest.mark.parametrize("name", CASES)
def test_a_suite_names_the_bad_rows_and_nothing_passes_for_want_of_a_value(name):
    sound, column, values = CASES[name]
    bad = [sound | {column: value} for value in (*values, None, math.nan)]
    assert suites.unexpected(name, [sound], PARAMETERS) is None
    assert suites.unexpected(name, [*bad, sound], PARAMETERS) == list(range(len(bad)))
    assert suites.unexpected(name, [dict.fromkeys(sound)], PARAMETERS) == [0]
    assert suites.unexpected(name, [{"other": 0}], PARAMETERS) == [0]
    assert suites.unexpected(name, [], PARAMETERS) == []


def test_an_empty_table_fails_its_check():
    summary = Summary("rubric.yaml")
    summary.expect("frozen_keys", [])
    check, _ = run_checks("rubric", {"": summary})[""]
    assert not check.passed


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Changes the arguments of the last expectation in a copy of a suite."""
    for path in suites.FOLDER.glob("*.json"):
        shutil.copy(path, tmp_path)
    monkeypatch.setattr(suites, "FOLDER", tmp_path)

    def change(name, **kwargs):
        suite = json.loads((tmp_path / f"{name}.json").read_text())
        suite["expectations"][-1]["kwargs"] |= kwargs
        (tmp_path / f"{name}.json").write_text(json.dumps(suite))

    return change


def test_a_stricter_suite_refuses_what_passed(edit):
    assert score(ITEMS, ANSWERS, RUBRIC).scorecard["n_items"].to_list() == [3]
    edit("reference_weights", max_value=10)
    edit("reference_labels", value_set=["a"])
    with pytest.raises(InputError) as refusal:
        score(ITEMS, ANSWERS, RUBRIC)
    assert "1 unusable weight: w `50.0`" in str(refusal.value)
    assert "2 items whose label is not in the rubric: `b`" in str(refusal.value)


def test_a_laxer_suite_passes_what_was_refused(edit):
    heavy = ITEMS.with_columns(w=pl.Series([1.0, 5.0, 1e16]))
    with pytest.raises(InputError, match="1 unusable weight"):
        score(heavy, ANSWERS, RUBRIC)
    edit("reference_weights", max_value=1e17)
    assert score(heavy, ANSWERS, RUBRIC).scorecard["n_items"].to_list() == [3]


def test_an_expectation_that_cannot_be_built_fails(edit):
    path = suites.FOLDER / "seals.json"
    path.write_text(path.read_text().replace("to_be_equal", "to_be_unheard_of"))
    summary = Summary("v1")
    summary.expect("seals", [Observation({"sealed": "1:a", "current": "1:a"})])
    assert "sealed_rows_are_unchanged" in summary.unmet


def test_tables_stay_small_and_counts_stay_exact(monkeypatch):
    sizes, validate = [], suites.validate
    monkeypatch.setattr(
        suites, "validate", lambda frame, *more: sizes.append(len(frame)) or validate(frame, *more)
    )
    items = pl.select(i=pl.int_range(3000)).select(
        item_id="i", label=pl.format("text {}", "i"), w=(pl.col("i") - 1000) / 7
    )
    for _ in range(2):
        with pytest.raises(InputError) as refusal:
            score(items, ANSWERS, RUBRIC)
        assert "3,000 items whose label is not in the rubric: 0 (row 1: `text 0`); 1 (" in str(
            refusal.value
        )
        assert "1,000 unusable weights: 0 (row 1: w `-142." in str(refusal.value)
    # The odd values and the row for the rest; for weights, also 0 and the extremes. None twice.
    assert [n for n in sizes if n > 50] == [MOST_ODD_VALUES + 1, MOST_ODD_VALUES + 4]


@pytest.mark.parametrize(
    ("frozen", "current"),
    [
        ({"costs": {"cross_bucket": 1}}, {"costs": {"cross_bucket": 1.0}}),
        ({"costs": {"cross_bucket": 0.3}}, {"costs": {"cross_bucket": 0.1 + 0.2}}),
        ({"labels": ["a", "b"]}, {"labels": ["b", "a"]}),
        ({"labels": ["a", "b"], "unit": "x"}, {"labels": ["a", "c"], "costs": {"abstained": 1}}),
        ({"labels": ["a"]}, {"labels": ["a"], "positive": "not set"}),
    ],
)
def test_frozen_keys_differ_exactly_where_a_change_can_be_named(frozen, current):
    summary = Summary("rubric.yaml")
    summary.expect("frozen_keys", terms._keys(frozen, current))
    check, _ = run_checks("rubric", {"": summary})[""]
    changes = list(differences(frozen, current))
    assert (check.passed, check.n_failing, check.examples) == (not changes, len(changes), changes)
