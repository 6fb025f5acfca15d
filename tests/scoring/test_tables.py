"""Every row of the result tables is the textbook's, with none missing and none extra."""

from collections import Counter, defaultdict

import pytest

from tests.scoring import results, textbook
from tests.scoring.results import CELL, assert_rows, keyed
from tests.scoring.textbook import ALL, RIGHT

pytestmark = pytest.mark.parametrize(("kind", "seed"), results.CASES)

AVERAGES = ("macro_f1", "weighted_f1", "balanced_accuracy")
BY_SEVERITY = (
    "cross_bucket",
    "confident_guess",
    "invalid",
    "missing",
    "abstained",
    "within_bucket",
)
ITEM = ("model_version", "split", "item_id")


def metric_rows(kind, seed):
    return results.actual_metrics(kind, seed), results.expected_metrics(kind, seed)


def outcome_counts(items):
    counts = Counter(item.outcome for item in items)
    return {f"n_{name}": counts[name] for name in (*RIGHT, *BY_SEVERITY)} | {"n_items": len(items)}


def test_values(kind, seed):
    assert_rows(*metric_rows(kind, seed), ["value"])


def test_denominators(kind, seed):
    actual, expected = metric_rows(kind, seed)
    defined = {key: row for key, row in expected.items() if row["value"] is not None}
    assert_rows({key: actual[key] for key in defined}, defined, ["n_items", "n_units"])


def test_standard_errors(kind, seed):
    assert_rows(*metric_rows(kind, seed), ["std_error"], tolerance=1e-7)


def test_effective_sample_sizes(kind, seed):
    actual, expected = (
        {key: row for key, row in rows.items() if key[-2] not in AVERAGES}
        for rows in metric_rows(kind, seed)
    )
    assert_rows(actual, expected, ["effective_n"], tolerance=1e-6)


def test_intervals(kind, seed):
    assert_rows(*metric_rows(kind, seed), ["ci_low", "ci_high"], tolerance=1e-6)


def test_flags(kind, seed):
    actual, expected = metric_rows(kind, seed)
    flags = {key: row["flags"] for key, row in expected.items()}
    noted = {key: {f: f in (actual[key]["note"] or "") for f in row} for key, row in flags.items()}
    assert_rows(noted, flags)


def test_confusion(kind, seed):
    evaluation, result = results.scored(kind, seed)
    expected = {
        (*key, *pair): row
        for key, cell in results.cells(evaluation).items()
        for pair, row in textbook.confusion(cell).items()
    }
    assert_rows(keyed(result.confusion, (*CELL, "reference", "predicted")), expected)


def test_class_counts(kind, seed):
    evaluation, result = results.scored(kind, seed)
    expected = {
        (*key, level, name): textbook.four_counts(cell, textbook.members(evaluation.rubric, name))
        for key, cell in results.cells(evaluation).items()
        for level, name in textbook.classes(evaluation.rubric)
    }
    assert_rows(keyed(result.class_counts, (*CELL, "level", "class")), expected)


def test_outcomes(kind, seed):
    evaluation, result = results.scored(kind, seed)
    columns = ("reference", "predicted", "outcome", "cost", "unit")
    expected = {
        (model, item.split, item.item_id): {column: getattr(item, column) for column in columns}
        | {"weight": item.row["sampling_weight"], "ref_difficulty": item.row["difficulty"]}
        for model, items in results.judged(evaluation).items()
        for item in items
    }
    assert_rows(keyed(result.outcomes, ITEM), expected)


def test_failures_are_the_wrong_items_costliest_first(kind, seed):
    evaluation, result = results.scored(kind, seed)
    expected = {
        (model, item.split, item.item_id): {"outcome": item.outcome, "cost": item.cost}
        for model, items in results.judged(evaluation).items()
        for item in items
        if item.outcome not in RIGHT and not item.excluded
    }
    assert_rows(keyed(result.failures, ITEM), expected)
    for rows in result.failures.sort("rank").partition_by("model_version", "split"):
        assert rows["rank"][0] == 1
        if "costs" in evaluation.rubric:
            rows = rows.drop_nulls("cost")
        order = [(-(r["cost"] or 0), BY_SEVERITY.index(r["outcome"])) for r in rows.to_dicts()]
        assert order == sorted(order)


def test_unit_scores_count_each_outcome(kind, seed):
    evaluation, result = results.scored(kind, seed)
    units = defaultdict(list)
    for model, items in results.judged(evaluation).items():
        for item in items:
            units[model, item.split, item.unit].append(item)
    expected = {key: outcome_counts(items) for key, items in units.items()}
    assert_rows(keyed(result.unit_scores, ("model_version", "split", "unit")), expected)


def test_scorecard(kind, seed):
    evaluation, result = results.scored(kind, seed)
    rubric, cells = evaluation.rubric, results.cells(evaluation)
    figures = results.expected_metrics(kind, seed)
    names = ["strict_accuracy", "bucketed_accuracy", "cross_bucket_rate", "confident_guess_rate"]
    names += ["macro_f1", "expected_cost"] if "costs" in rubric else ["macro_f1"]
    headline = {name: (name, ALL) for name in names}
    if positive := rubric.get("positive"):
        prefix = "" if positive in rubric["labels"] else "bucket_"
        for name in ("precision", "recall", "false_positive_rate"):
            headline[name] = (prefix + name, positive)

    expected = {}
    for model, split in {key[:2] for key in cells}:
        key = (model, split, "traffic", ALL, ALL)
        row = expected[model, split] = outcome_counts(cells[key].items) | {"weighting": "traffic"}
        row["baseline_accuracy"] = figures[*key, "baseline_accuracy", ALL]["value"]
        for column, name in headline.items():
            for suffix, field in {"": "value", "_low": "ci_low", "_high": "ci_high"}.items():
                row[column + suffix] = figures[*key, *name][field]
        if positive:
            for prefix, weighting in {"": "none", "weighted_": "traffic"}.items():
                cell = cells[model, split, weighting, ALL, ALL]
                counts = textbook.four_counts(cell, textbook.members(rubric, positive))
                row |= {prefix + name: counts[name] for name in ("tp", "fp", "fn", "tn")}
    assert_rows(keyed(result.scorecard, ("model_version", "split")), expected, tolerance=1e-6)
