"""The synthetic examples tell the stories that they are there to tell."""

from math import sqrt

import numpy as np
import polars as pl
import pytest
import yaml

from fourcounts.actions import examples
from tests.scoring import results, textbook_intervals
from tests.scoring.generate import Evaluation
from tests.scoring.textbook import ALL


@pytest.fixture(params=["textbook", "package"])
def compute(request):
    return getattr(results, f"{request.param}_metrics")


def load(name, folder, version="v1"):
    """The example's test split, without slices."""
    examples.write(name, folder)
    references = pl.read_csv(folder / f"references/{version}.csv").filter(split="test")
    predictions = {path.stem: pl.read_csv(path) for path in folder.glob("predictions/*.csv")}
    rubric = yaml.safe_load((folder / "rubric.yaml").read_text(encoding="utf-8"))
    return Evaluation(references, predictions, rubric | {"slices": []})


@pytest.mark.parametrize("name", examples.NAMES)
def test_an_example_is_the_same_every_time_and_says_it_is_synthetic(name, tmp_path):
    written = []
    for folder in (tmp_path / "first", tmp_path / "second"):
        assert "synthetic" in load(name, folder).rubric["description"]
        written.append({path.name: path.read_bytes() for path in folder.rglob("*.*")})
    assert written[0] == written[1]


def test_defects(tmp_path):
    figures = results.package_metrics(load("defects", tmp_path))
    expected = {
        ("detector", "recall", "defect"): 80 / 100,
        ("detector", "precision", "defect"): 80 / 278,
        ("detector", "false_positive_rate", "defect"): 198 / 9900,
        ("detector", "strict_accuracy", ALL): 9782 / 10_000,
        ("detector", "expected_cost", ALL): (198 + 20 * 10) / 10_000,
        ("always-healthy", "recall", "defect"): 0,
        ("always-healthy", "precision", "defect"): None,
        ("always-healthy", "strict_accuracy", ALL): 9900 / 10_000,
        ("always-healthy", "expected_cost", ALL): 100 * 10 / 10_000,
    }
    for (model, *name), value in expected.items():
        assert figures[model, "test", "traffic", ALL, ALL, *name]["value"] == pytest.approx(value)


def test_support(compute, tmp_path):
    figures = compute(load("support", tmp_path))
    expected = {
        ("A", "none"): 102 / 120,
        ("B", "none"): 100 / 120,
        ("A", "challenge_x5"): 118 / 200,
        ("B", "challenge_x5"): 148 / 200,
    }
    for (model, weighting), value in expected.items():
        figure = figures[model, "test", weighting, ALL, ALL, "strict_accuracy", ALL]
        assert figure["value"] == pytest.approx(value)


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.slow
def test_housing_gains_accuracy_and_costs_more(compute, version, tmp_path):
    evaluation = load("housing", tmp_path, version)
    figures = compute(evaluation)
    for weighting in ("none", "traffic", "balanced"):
        old, new = ((model, "test", weighting, ALL, ALL) for model in ("prompt-1", "prompt-2"))
        for metric in ("strict_accuracy", "cross_bucket_rate", "expected_cost"):
            assert figures[*new, metric, ALL]["value"] > figures[*old, metric, ALL]["value"] + 0.02
        for gate in evaluation.rubric["gates"]:
            figure = figures[*old, gate["metric"], gate.get("class", ALL)]
            assert gate.get("min", 0) <= figure["ci_low"] < figure["ci_high"] <= gate.get("max", 1)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_textbook_finds_the_rise_in_housing_crossings_beyond_its_gate(version, tmp_path):
    evaluation = load("housing", tmp_path, version)
    cells = results.cells(evaluation)
    for weighting in ("none", "traffic", "balanced"):
        old, new = (cells[model, "test", weighting, ALL, ALL] for model in ("prompt-1", "prompt-2"))
        change = 1 * new.has("outcome", ["cross_bucket"]) - old.has("outcome", ["cross_bucket"])
        w, units = np.array(old.weights), old.column("unit")
        rise = textbook_intervals.core(change, w, units, [change != 0])
        # The lower limit of Bonett and Price, on the effective sample size.
        n = rise.effective_n
        centre = n * rise.value / (n + 2)
        spread = (n * (rise.variance + rise.value**2) + 2) / (n + 2) - centre**2
        low = centre - textbook_intervals.Z * sqrt(spread / (n + 2))
        assert low > 2 * evaluation.rubric["gates"][-1]["worse_by_at_most"]
