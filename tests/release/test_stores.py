"""What each released format stored still opens, whole. The folders here are never rewritten.

To add one for a new format, run `python -m tests.release.stores`.
"""

import json
import shutil

import pytest

from harness.folders import Folder
from tests.release.stores import folders


@pytest.fixture(params=folders(), ids=lambda path: path.name)
def released(request, tmp_path):
    return Folder(shutil.copytree(request.param, tmp_path / "pets"))


def assert_holds_all_it_held(folder):
    saved = json.loads((folder.root / "expected.json").read_text("utf-8"))
    for query, rows in saved.items():
        assert rows
        assert folder.json("query", query) == [pytest.approx(row) for row in rows], query


def test_it_opens_and_goes_on(released):
    lock = (released.root / "rubric.lock").read_bytes()
    assert_holds_all_it_held(released)
    released.cli("run")
    assert_holds_all_it_held(released)
    assert released.query("SELECT DISTINCT status FROM scorecard") == [{"status": "current"}]
    assert "was already frozen" in released.cli("freeze").stderr
    assert (released.root / "rubric.lock").read_bytes() == lock

    earlier = released.json("compare", "prompt@1", "prompt@2")["differences"]
    (strict,) = (row for row in earlier if row["metric"] == "strict_accuracy")
    assert (strict["baseline"], strict["candidate"]) == pytest.approx((3 / 8, 7 / 8))

    released.edit("references/v1.csv", "t0,cat", "t0,dog")
    assert "sealed" in released.cli("run", status=2).stderr
