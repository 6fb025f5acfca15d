"""What is done only for many rows finds what is found in a few."""

import polars as pl
import pytest

import fourcounts
from fourcounts.expectations import findings
from fourcounts.ingest.readers import blocks, spool
from fourcounts.staging import views

RUBRIC = {
    "version": 1,
    "labels": ["a", "b"],
    "unit": "unit",
    "slices": ["team"],
    "weightings": {"traffic": {"column": "weight"}},
}
REFERENCES = """\
item_id,label,unit,team,weight
1,a,u1,North,1
2,B,u1,north,3
2,B,u1,north,3
3,,u2,South,
4,b,u2,South,4
Total,,,,11
"""


@pytest.fixture(autouse=True)
def _as_if_large(monkeypatch):
    monkeypatch.setenv("FOURCOUNTS_MEMORY_LIMIT", "1GB")
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 16)
    monkeypatch.setattr(spool, "MOST_BYTES_IN_MEMORY", 0)
    monkeypatch.setattr(views, "FEW_ROWS", 0)
    monkeypatch.setattr(findings, "MOST_IDS_SORTED", 0)


def score(tmp_path, references):
    (tmp_path / "v1.csv").write_text(references)
    answers = pl.DataFrame({"item_id": [1, 2, 4], "label": ["a", "b", "a"]})
    return fourcounts.score(tmp_path / "v1.csv", answers, RUBRIC)


def test_the_figure_and_the_warnings(tmp_path):
    scores = score(tmp_path, REFERENCES)
    assert scores.scorecard["strict_accuracy"].to_list() == [(1 + 3) / 8]
    failed = dict(scores.checks.filter(passed=False).select("check_name", "n_failing").rows())
    once = ("no_closing_totals", "no_duplicate_rows", "items_are_labelled")
    assert failed.items() >= dict.fromkeys((*once, "slices_are_spelled_alike"), 1).items()


def test_a_refusal_names_the_row(tmp_path):
    with pytest.raises(fourcounts.InputError, match=r"4 \(line 6: weight `-4`\)"):
        score(tmp_path, REFERENCES.replace("South,4", "South,-4"))
