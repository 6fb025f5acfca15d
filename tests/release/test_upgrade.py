"""A folder that the first release wrote, with its warehouse and Dagster's history, runs on."""

import os
import random
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.dagster_view import view_of
from tests.support import alike, table

pytestmark = pytest.mark.slow

RELEASE = "42cd9ee"
RUBRIC = """
    version: 1
    labels: [ok, bad]
    positive: bad
    threshold: {objective: max_f1}
    gates: [{metric: strict_accuracy, min: 0.1}]
"""
KEPT = ("scorecard", "history", "metrics", "rankings", "revisions", "irt_items", "irt_models")


@pytest.fixture
def released(tmp_path, folder):
    """Runs a command of that release, which is taken from the repository's history."""
    archive = tmp_path / "release.tar"
    command = ["git", "-C", Path(__file__).parents[2], "archive", "--output", archive, RELEASE]
    if subprocess.run(command, check=False).returncode:
        pytest.skip(f"this clone does not have the commit {RELEASE}")
    with tarfile.open(archive) as files:
        files.extractall(tmp_path / "release", filter="tar")

    def run(*arguments):
        command = [sys.executable, "-m", "fourcounts", *arguments, "-p", folder.root]
        subprocess.run(command, check=True, cwd=tmp_path / "release", env=os.environ)

    return run


def night(folder, name, split, seed, models):
    chance = random.Random(seed)
    truth = {f"{name}-{i}": chance.random() < 0.5 for i in range(40)}
    rows = [(item, "bad" if is_bad else "ok", split) for item, is_bad in truth.items()]
    folder.write(f"references/v1/{name}.csv", table("item_id,label,split", rows))
    for number in models:
        scores = [(i, round(chance.gauss(bad, 0.5 + number / 9), 2)) for i, bad in truth.items()]
        folder.write(f"predictions/m{number}/{name}.csv", table("item_id,score", scores))


def test_figures_history_looks_and_scale_stay(folder, released):
    folder.write("rubric.yaml", RUBRIC)
    night(folder, "1", "validation", 1, range(12))
    night(folder, "2", "test", 2, range(12))
    for command in ("freeze", "run", "irt"):
        released(command)
    released("promote", "m0+tuned")
    night(folder, "3", "test", 3, range(13))
    (folder.root / "predictions/m12/3.csv").unlink()
    (folder.root / "predictions/m1/2.csv").unlink()
    released("run")
    before = {name: folder.query(f"FROM {name}") for name in KEPT}
    assert all(before.values())
    with view_of(folder) as view:
        runs = view.runs()

    assert "not up to date" in folder.cli("show").stderr
    folder.cli("run", dagster=True)
    for name, rows in before.items():
        columns = ", ".join(f'"{column}"' for column in rows[0])
        found = folder.query(f"SELECT {columns} FROM {name}")
        if name == "metrics":  # a later release may add some
            found = [row for row in found if row["metric"] in {old["metric"] for old in rows}]
        assert alike(found, ["note"]) == alike(rows, ["note"]), name
    with view_of(folder) as view:
        assert view.runs() == [*runs, ("eval_refresh", "SUCCESS")]
        assert set(view.partitions("scores").values()) == {"green"}

    pinned = "SELECT threshold FROM thresholds WHERE model_version = 'm0+tuned'"
    threshold = folder.query(pinned)
    rows = [(f"4-{i}", "ok", "validation") for i in range(200)]
    folder.write("references/v1/4.csv", table("item_id,label,split", rows))
    folder.write("predictions/m0/4.csv", table("item_id,score", [(i, 0.9) for i, *_ in rows]))
    folder.cli("run")
    assert folder.query(pinned) == threshold
