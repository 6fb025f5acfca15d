"""Gates pass only what is shown to pass."""

import pytest

from harness.folders import Folder
from tests.deciding.tables import frame

RUBRIC = "version: 1\nlabels: [a, b]\npositive: b\nmissing: exclude\nslices: [area]\n"
EASY = "{metric: strict_accuracy, min: 0.5}"
NO_WORSE = "{metric: strict_accuracy, worse_by_at_most: 0.1}"
STATUS = {"pass": 0, "fail": 1, "inconclusive": 3}
ITEMS = range(220)  # the last 20 are dev


def answers(numbers=ITEMS, wrong=(), **columns):
    labels = ["ab"[(i + (i in wrong)) % 2] for i in numbers]
    return frame(item_id=[f"i{i}" for i in numbers], label=labels, **columns).write_csv()


def gate(folder, verdict, rules, *arguments):
    folder.write("rubric.yaml", f"{RUBRIC}gates: [{rules}]\n")
    lines = folder.json("gate", *arguments, status=STATUS[verdict])
    assert {line["gate_verdict"] for line in lines} == {verdict}
    return lines


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("gates"))
    folder.write("rubric.yaml", RUBRIC)
    areas = ["north"] * 180 + ["south"] * 20
    folder.write("references/v1/1.csv", answers(range(200), split="test", area=areas))
    folder.write("references/v1/2.csv", answers(range(200, 220), split="dev", area="north"))
    models = {
        "good": answers(wrong=range(20)),
        "poor": answers(wrong=range(120)),
        "dev_only": answers(range(200, 220)),
        "no_first": answers(range(8, 220)),
        "no_second": answers([i for i in ITEMS if not 8 <= i < 16]),
        "holed": answers(range(11, 220)),
        "few_positives": answers([i for i in ITEMS if i not in range(1, 17, 2)]),
        "thin_south": answers([i for i in ITEMS if i not in (190, 191)]),
    }
    for name, text in models.items():
        folder.write(f"predictions/{name}.csv", text)
    folder.cli("freeze")
    folder.cli("run")
    return folder


@pytest.fixture
def copy(scored, tmp_path):
    return scored.copy(tmp_path / "copy")


def test_a_class_may_not_be_the_one_that_is_excluded(scored):
    """8 of 200 items are missing, and they are 8 of the 100 positives."""
    gate(scored, "pass", EASY, "few_positives")
    (line,) = gate(scored, "inconclusive", "{metric: recall, min: 0.5}", "few_positives")
    assert "8.0% of the items of `b` are excluded" in line["reason"]


def test_each_rule_is_judged_by_its_whole_interval(scored):
    limits = {
        "min: 0.8": "pass",
        "min: 0.9": "inconclusive",
        "min: 0.97": "fail",
        "min: 0.9, judge_by: estimate": "pass",
        "max: 0.97": "pass",
        "max: 0.8": "fail",
        "worse_by_at_most: 0": "pass",
        "min: 0.5, slice: area, slice_value: east": "inconclusive",
        "min: 0.5, split: validation": "inconclusive",
    }
    rules = {f"{{metric: strict_accuracy, {limit}}}": to for limit, to in limits.items()}
    rules["{metric: cross_bucket_rate, worse_by_at_most: 0}"] = "pass"
    rules["{metric: confident_guess_rate, max: 1}"] = "inconclusive"
    rules["{metric: roc_auc, min: 0}"] = "inconclusive"
    lines = gate(scored, "fail", ", ".join(rules), "good", "--baseline", "poor")
    assert [line["verdict"] for line in lines] == list(rules.values())
    stored = scored.query("FROM gate_results WHERE baseline_version = 'poor' ORDER BY line")
    assert [row["verdict"] for row in stored] == list(rules.values())


@pytest.mark.parametrize(
    ("rules", "arguments", "reason"),
    [
        ("", "good", "no `gates`"),
        (NO_WORSE, "good", "no baseline"),
        (EASY, "dev_only", "no scored item"),
        (EASY, "holed", "5.5% of the items"),
        (NO_WORSE, "no_first --baseline no_second", "8.0% of the items"),
        ("{metric: recall, min: 0.1, slice: area}", "thin_south", "10.0% of the items"),
    ],
)
def test_what_is_not_shown_does_not_pass(scored, rules, arguments, reason):
    assert reason in gate(scored, "inconclusive", rules, *arguments.split())[-1]["reason"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("predictions/good.csv", answers()),
        ("references/v2.csv", answers()),
        ("references/v1/3.csv", answers([300])),
        ("sources.yaml", "predictions: {good: {aliases: {x: a}}}"),
    ],
    ids=["predictions", "version", "batch", "aliases"],
)
def test_a_change_that_was_not_run_does_not_pass(copy, path, text):
    copy.write(path, text)
    assert "stale" in gate(copy, "inconclusive", EASY, "good")[0]["reason"]


def test_a_draft_rubric_does_not_pass(folder):
    folder.write("rubric.yaml", RUBRIC)
    folder.write("references/v1.csv", answers(area="north"))
    folder.write("predictions/m.csv", answers())
    folder.cli("run")
    assert "not frozen" in gate(folder, "inconclusive", EASY, "m")[0]["reason"]


@pytest.mark.slow
def test_the_promoted_revision_outlives_its_file_and_a_refused_file_does_not_pass(copy):
    copy.cli("promote", "good")
    gate(copy, "pass", f"{EASY}, {NO_WORSE}", "no_first")
    copy.write("predictions/good.csv", answers(wrong=range(80)))
    copy.write("predictions/no_first.csv", "item_id,label\ni0,a\ni0,b\n")
    copy.cli("run", status=2)
    (line,) = gate(copy, "fail", NO_WORSE, "good")
    assert (line["revision"], line["baseline_revision"]) == (2, 1)
    assert line["value"] == pytest.approx(-60 / 200)
    baselines = copy.query("SELECT DISTINCT baseline_version, baseline_revision FROM comparisons")
    assert baselines == [{"baseline_version": "good", "baseline_revision": 1}]
    assert "stale" in gate(copy, "inconclusive", EASY, "no_first")[0]["reason"]


def test_housing_fails_its_gate(example, tmp_path):
    housing = example("housing").copy(tmp_path / "housing")
    arguments = ("prompt-2", "--baseline", "prompt-1", "--format", "markdown")
    assert "FAILED" in housing.cli("gate", *arguments, status=1).stdout
