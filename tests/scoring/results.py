"""The package's tables and the textbook's, keyed alike so that they can be compared."""

from functools import cache
from unittest import mock

import polars as pl
import pytest

import fourcounts
from fourcounts.base.metrics import METRICS
from fourcounts.deciding import standings
from tests.scoring import generate, textbook
from tests.scoring.textbook import ALL

CELL = ("model_version", "split", "weighting", "slice", "slice_value")
METRIC = (*CELL, "metric", "class")
FIGURES = ("value", "std_error", "ci_low", "ci_high", "n_items", "n_units", "effective_n")
# These have a textbook of their own, in shapes.py.
OF_SHAPES = {"answerable_accuracy", "bucket_kappa"}
OF_SHAPES |= {m.name for m in METRICS.values() if m.needs == "buckets"}
CASES = [(kind, seed) for kind in generate.RUBRICS for seed in (1, 2)]


def keyed(frame, columns):
    """Rows by key, which must be unique. The one batch is called `(all)`, whatever its name."""
    rows = {}
    for row in frame.to_dicts():
        if row.get("slice") == "batch":
            row["slice_value"] = ALL
        rows[tuple(row[column] for column in columns)] = row
    assert len(rows) == frame.height, f"{columns} is not the table's grain"
    return rows


def judged(evaluation):
    """The textbook's items, by model."""
    return {
        model: textbook.judge(evaluation.references, predictions, evaluation.rubric)
        for model, predictions in evaluation.predictions.items()
    }


def cells(evaluation):
    """The textbook's cells, by `CELL`."""
    return {
        (model, *key): cell
        for model, items in judged(evaluation).items()
        for key, cell in textbook.cells(items, evaluation.rubric).items()
    }


def textbook_metrics(evaluation):
    """The textbook's figures, by `METRIC`."""
    found = cells(evaluation)
    figures = {cell: textbook.metrics(cell, evaluation.rubric) for cell in set(found.values())}
    return {
        (*key, *name): vars(figure) | {"flags": {} if figure.ci_low is None else figure.flags()}
        for key, cell in found.items()
        for name, figure in figures[cell].items()
    }


def package_metrics(evaluation):
    """The rows of `metrics`, by `METRIC`."""
    return label_metrics(score_unranked(evaluation))


def score_unranked(evaluation):
    """Comparing the models takes as long as scoring them, and test_paired.py covers it."""
    with mock.patch.object(standings, "update"):
        return fourcounts.score(*evaluation)


def label_metrics(scores):
    """The metrics of scores and confidences have a textbook of their own, in test_calibration."""
    of_labels = [metric.name for metric in METRICS.values() if not metric.uses_scores]
    return keyed(scores.metrics.filter(pl.col("metric").is_in(of_labels)), METRIC)


@cache
def scored(kind, seed):
    evaluation = generate.evaluation(kind, seed)
    return evaluation, score_unranked(evaluation)


@cache
def actual_metrics(kind, seed):
    return label_metrics(scored(kind, seed)[1])


@cache
def expected_metrics(kind, seed):
    return textbook_metrics(generate.evaluation(kind, seed))


def _same(actual, expected, tolerance):
    if actual is None or expected is None or isinstance(expected, str):
        return actual == expected
    return abs(actual - expected) <= tolerance * max(1, abs(expected))


def assert_rows(actual, expected, columns=None, tolerance=1e-9):
    """Both have the same keys, and agree on `columns`, or else on all the expected columns."""
    assert expected
    missing, extra = sorted(expected.keys() - actual), sorted(actual.keys() - expected)
    extra = [key for key in extra if OF_SHAPES.isdisjoint(key)]
    if missing or extra:
        pytest.fail(f"{len(missing)} rows missing {missing[:5]}, {len(extra)} extra {extra[:5]}")
    wrong = [
        f"{key} {column}: {actual[key][column]!r}, expected {row[column]}"
        for key, row in expected.items()
        for column in columns or row
        if not _same(actual[key][column], row[column], tolerance)
    ]
    if wrong:
        pytest.fail("\n".join([f"{len(wrong)} values differ:", *wrong[:: len(wrong) // 15 + 1]]))
