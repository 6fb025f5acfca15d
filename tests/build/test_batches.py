"""A synthetic reference version that grows each night."""

import random
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from fourcounts.base.project import Project
from fourcounts.build import arrivals, runner
from fourcounts.store.store import read_manifest
from harness.folders import Folder
from tests.support import alike, table

pytestmark = pytest.mark.slow

RUBRIC = """
    version: 1
    labels: [cat, dog]
    slices: [site, batch]
    weightings: {traffic: {column: weight}}
    gates:
      - {metric: strict_accuracy, min: 0.7}
      - {metric: strict_accuracy, worse_by_at_most: 0.1}
"""
ACCURACY = {"prompt": 0.95, "weak": 0.5, "retired": 0.8}
OTHER = {"cat": "dog", "dog": "cat"}


def write_night(folder, night, models, cats=0.5, north=0.5):
    draw = random.Random(night).random
    items = [
        (
            f"{night}-{i}",
            "cat" if draw() < cats else "dog",
            "north" if draw() < north else "south",
            1 + i % 3,
        )
        for i in range(100)
    ]
    folder.write(f"references/v1/n{night}.csv", table("item_id,label,site,weight", items))
    for model in models:
        draw = random.Random(f"{night} {model}").random
        rows = [(i, label if draw() < ACCURACY[model] else OTHER[label]) for i, label, *_ in items]
        folder.write(f"predictions/{model}/n{night}.csv", table("item_id,label", rows))


def started(root, nights):
    folder = Folder(root)
    folder.write("rubric.yaml", RUBRIC)
    for night, models in nights.items():
        write_night(folder, night, models)
    folder.cli("freeze")
    return folder


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    """Nights 8 to 10 in one run, a promotion, and then night 11."""
    first = {8: ["prompt", "retired"], 9: ACCURACY, 10: ["prompt", "weak"]}
    folder = started(tmp_path_factory.mktemp("nights") / "pets", first)
    earlier = runner.run(Project.at(folder.root))
    folder.cli("promote", "prompt")
    write_night(folder, 11, ["prompt", "weak"])
    steps = []
    last = runner.run(Project.at(folder.root), progress=steps.append)
    return SimpleNamespace(folder=folder, earlier=earlier, last=last, steps=steps)


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    """A folder that has only nights 9 and 10."""
    folder = started(tmp_path_factory.mktemp("window"), {9: ACCURACY, 10: ["prompt", "weak"]})
    folder.cli("run")
    folder.cli("promote", "prompt")
    return folder


def test_a_night_reads_its_own_files_and_rescores_the_live_models(nights):
    assert {step for step in nights.steps if step.startswith("Reading")} == {
        f"Reading {name}/n11.csv"
        for name in ("references/v1", "predictions/prompt", "predictions/weak")
    }
    assert {result.model for result in nights.last.scored} == {"prompt", "weak"}
    cards = nights.folder.query("SELECT model_version, revision, n_items, status FROM scorecard")
    assert {tuple(card.values()) for card in cards} == {
        ("prompt", 1, 400, "current"),
        ("weak", 1, 300, "current"),
        ("retired", 1, 200, "current"),
    }


def test_new_results_are_gated_once_a_model_is_promoted(nights):
    assert nights.earlier.gates == []
    assert [(run.model, run.verdict) for run in nights.last.gates] == [
        ("prompt", "pass"),
        ("weak", "fail"),
    ]
    lines = nights.folder.query(
        "SELECT baseline_version, verdict FROM gate_results "
        "WHERE model_version = 'weak' AND scope NOT LIKE '%since%'"
    )
    assert lines == [{"baseline_version": "prompt", "verdict": "fail"}] * 2


def test_steady_nights_raise_no_warning(nights):
    warnings = " ".join(nights.earlier.warnings + nights.last.warnings)
    assert "mix" not in warnings
    assert "stopped" not in warnings


@pytest.mark.parametrize(
    ("command", "status"),
    [("show weak", 0), ("show", 0), ("compare prompt weak", 0), ("gate weak", 1)],
)
def test_a_window_equals_a_folder_with_only_those_batches(nights, window, command, status):
    narrowed = nights.folder.json(
        *command.split(), "--since", "n9", "--until", "n10", status=status
    )
    alone = window.json(*command.split(), status=status)
    if isinstance(alone, dict):
        assert alike(narrowed["transitions"]) == alike(alone["transitions"])
        narrowed, alone = narrowed["differences"], alone["differences"]
    assert alone
    assert alike(narrowed, ("scope", "gated_at")) == alike(alone, ("scope", "gated_at"))


@pytest.mark.parametrize("command", ["show", "show weak", "compare prompt weak"])
def test_an_empty_window_is_said_to_be_empty(nights, command):
    assert "batches" in nights.folder.cli(*command.split(), "--since", "n12", status=2).stderr


def test_an_overwritten_shard_is_a_revision_that_is_gated_against_the_last(nights, tmp_path, hook):
    folder = nights.folder.copy(tmp_path / "pets")
    shard = folder.root / "predictions/prompt/n11.csv"
    header, *rows = shard.read_text().split()
    truth = (folder.root / "references/v1/n11.csv").read_text().split()[1:]
    n_right = sum(item.startswith(row) for item, row in zip(truth, rows, strict=True))
    wrong = [(item.split(",")[0], OTHER[item.split(",")[1]]) for item in truth]
    shard.write_text(table(header, wrong))
    folder.cli("run")
    assert "The gate failed for prompt (revision 2)" in hook.posts[0]["text"]
    differences = folder.json("compare", "prompt@previous", "prompt", "--weighting", "none")
    (strict,) = (row for row in differences["differences"] if row["metric"] == "strict_accuracy")
    assert strict["difference"] == pytest.approx(-n_right / 400)


def test_a_shifted_mix_and_missing_predictions_are_warned_of(nights, tmp_path, hook):
    folder = nights.folder.copy(tmp_path / "pets")
    project = Project.at(folder.root)
    write_night(folder, 12, [], cats=0.9)
    warnings = " ".join(runner.run(project).warnings)
    assert "labels in n12" in warnings
    assert "site in" not in warnings
    assert "no model has any for the newest batch, n12" in warnings
    assert "stopped" not in str(hook.posts)  # references often come a little before predictions

    write_night(folder, 13, ["retired"], north=0.05)
    warnings = " ".join(runner.run(project).warnings)
    assert "site in n13" in warnings
    assert "the promoted prompt has none for the newest batch, n13" in warnings
    assert "the promoted prompt has none" in hook.posts[-1]["text"]


@pytest.mark.parametrize(
    ("days_ago", "hours", "is_silent"),
    [
        ([3, 2, 1], "", False),
        ([5, 4, 3], "", True),
        ([24, 17, 10], "", False),
        ([29, 22, 15], "", True),
        ([91, 90], "", False),
        ([1], "12", True),
        ([5, 4, 3], "100", False),
    ],
)
def test_silence_is_judged_by_habit(nights, monkeypatch, days_ago, hours, is_silent):
    monkeypatch.setenv("FOURCOUNTS_QUIET_HOURS", hours)
    manifest = read_manifest(Project.at(nights.folder.root))
    manifest.arrivals = [(datetime.now(UTC) - timedelta(days=n)).isoformat() for n in days_ago]
    assert ("time" in arrivals.silences(manifest)) == is_silent
