"""The package and the textbook each agree with scikit-learn, statsmodels and known values."""

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from tests.scoring import generate, results, textbook, textbook_intervals
from tests.scoring.generate import BUCKETS, LABELS, Evaluation
from tests.scoring.textbook import ABSTAINED, ALL, UNANSWERABLE

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")

BUCKET_OF = {label: bucket for bucket, labels in BUCKETS.items() for label in labels}


@pytest.fixture(scope="module", params=["textbook", "package"])
def compute(request):
    return getattr(results, f"{request.param}_metrics")


@pytest.fixture(scope="module", params=["full", "item_units"])
def case(request, compute):
    """The rubric, the figures, and some cells, weighted and not."""
    evaluation = generate.evaluation(request.param, seed=3)
    cells = {
        key: cell.counted()
        for key, cell in results.cells(evaluation).items()
        if key[1] == "test" and key[2] in ("none", "traffic") and key[3] in (ALL, "difficulty")
    }
    return evaluation.rubric, compute(evaluation), cells


def per_class(truth, said, w, names, prefix=""):
    precision, recall, f1, _ = sk.precision_recall_fscore_support(
        truth, said, labels=names, sample_weight=w, zero_division=np.nan
    )
    counts = sk.multilabel_confusion_matrix(truth, said, labels=names, sample_weight=w)
    false_alarms = counts[:, 0, 1] / counts[:, 0].sum(axis=1)
    found = {"precision": precision, "recall": recall, "f1": f1}
    return {
        (prefix + metric, name): None if np.isnan(value) else value
        for metric, values in (found | {"false_positive_rate": false_alarms}).items()
        for name, value in zip(names, values, strict=True)
    }


def scikit_learn(cell, rubric):
    truth, said, w = cell.column("reference"), cell.column("predicted"), np.array(cell.weights)
    ideal = np.where(truth == UNANSWERABLE, ABSTAINED, truth)
    answerable, answered = np.isin(truth, LABELS), np.isin(said, LABELS)
    present = [label for label in LABELS if label in truth or label in said]
    values = {
        f"{mean}_f1": sk.f1_score(truth, said, labels=present, average=mean, sample_weight=w)
        for mean in ("macro", "micro", "weighted")
    } | {
        "strict_accuracy": sk.accuracy_score(ideal, said, sample_weight=w),
        "cohen_kappa": sk.cohen_kappa_score(ideal, said, sample_weight=w),
        "mcc": sk.matthews_corrcoef(ideal, said, sample_weight=w) if len(set(said)) > 1 else None,
        "answered_accuracy": sk.accuracy_score(truth, said, sample_weight=w * answered),
        "balanced_accuracy": sk.balanced_accuracy_score(
            truth[answerable], said[answerable], sample_weight=w[answerable]
        ),
        "baseline_accuracy": max(
            sk.accuracy_score(ideal, [answer] * len(w), sample_weight=w) for answer in set(ideal)
        ),
    }
    by_class = per_class(truth, said, w, LABELS)
    if "buckets" in rubric:
        ideal, said = ([BUCKET_OF.get(x, x) for x in column] for column in (ideal, said))
        values["bucketed_accuracy"] = sk.accuracy_score(ideal, said, sample_weight=w)
        by_class |= per_class(ideal, said, w, list(BUCKETS), prefix="bucket_")
    return {(metric, ALL): value for metric, value in values.items()} | by_class


def test_values_are_scikit_learns(case):
    rubric, figures, cells = case
    expected = {
        (*key, *name): {"value": value}
        for key, cell in cells.items()
        for name, value in scikit_learn(cell, rubric).items()
    }
    results.assert_rows({key: figures[key] for key in expected}, expected)


def test_standard_errors_are_statsmodels_cluster_robust_ones(case):
    _, figures, cells = case
    expected = {}
    for key, cell in cells.items():
        w, everything = np.array(cell.weights), np.ones(len(cell.items), dtype=bool)
        truth, said = cell.has("reference", ["ant"]), cell.has("predicted", ["ant"])
        means = {
            ("strict_accuracy", ALL): (cell.has("outcome", textbook.RIGHT), everything),
            ("cross_bucket_rate", ALL): (cell.has("outcome", ["cross_bucket"]), everything),
            ("expected_cost", ALL): (cell.column("cost"), everything),
            ("precision", "ant"): (truth, said),
            ("recall", "ant"): (said, truth),
            ("false_positive_rate", "ant"): (said, ~truth),
        }
        for name, (values, among) in means.items():
            units, groups = np.unique(cell.column("unit")[among], return_inverse=True)
            if len(units) > 1:
                model = sm.WLS(values[among].astype(float), np.ones(among.sum()), w[among])
                fit = model.fit(cov_type="cluster", cov_kwds={"groups": groups})
                expected[*key, *name] = {"value": fit.params[0], "std_error": fit.bse[0]}
    results.assert_rows({key: figures[key] for key in expected}, expected)


def test_errors_of_f1_and_the_averages_follow_from_scikit_learns_slopes(case):
    """A unit's linearised influence is the slope of the figure in that unit's weight."""
    rubric, figures, cells = case
    key, step = ("messy", "test", "traffic", "difficulty", "challenge"), 1e-6
    cell = cells[key]
    base = scikit_learn(cell, rubric)
    nudged = [
        scikit_learn(textbook.Cell(cell.items, cell.weights * (1 + step * inside), None), rubric)
        for inside in textbook_intervals.membership(cell.column("unit"))
    ]
    averages = ("macro_f1", "micro_f1", "weighted_f1", "balanced_accuracy", "mcc", "cohen_kappa")
    for name in [("f1", "ant"), *((metric, ALL) for metric in averages)]:
        slopes = np.array([(values[name] - base[name]) / step for values in nudged])
        figure = figures[*key, *name]
        g = figure["n_units"]
        assert figure["std_error"] == pytest.approx(np.sqrt(g / (g - 1) * slopes @ slopes), 1e-4)


def grouped(groups, **rubric):
    """A slice value for each (units, items a unit, errors). Every reference is `yes`."""
    rows = [
        {
            "item_id": f"{group} {item}",
            "label": "yes",
            "answer": "no" if item < errors else "yes",
            "site": f"{group} {item // size}",
            "design": str(group),
        }
        for group, (units, size, errors) in enumerate(groups)
        for item in range(units * size)
    ]
    frame = pl.DataFrame(rows)
    return Evaluation(
        frame.drop("answer"),
        {"m": frame.select("item_id", label="answer")},
        {"version": 1, "labels": ["yes", "no"], "slices": ["design"]} | rubric,
    )


def test_independent_items_get_wilsons_interval(compute):
    groups = [(8, 1, 4), (20, 1, 4), (20, 1, 16), (120, 1, 18), (278, 1, 198), (600, 1, 5)]
    figures = compute(grouped(groups, costs={"cross_bucket": 1}))
    for group, (n, _, errors) in enumerate(groups):
        for metric, count in {"strict_accuracy": n - errors, "expected_cost": errors}.items():
            figure = figures["m", "dev", "none", "design", str(group), metric, ALL]
            wilson = proportion_confint(count, n, method="wilson")
            assert (figure["ci_low"], figure["ci_high"]) == pytest.approx(wilson, abs=1e-9)
            assert figure["effective_n"] == pytest.approx(n)


def test_zero_errors_leave_room_for_unseen_ones(compute):
    # (units, items a unit): the effective n, and the upper limit on the error rate
    known = {
        (600, 1): (600.00, 0.0064),
        (30, 20): (81.82, 0.0448),
        (10, 20): (27.27, 0.1235),
        (200, 20): (545.45, 0.0070),
        (1, 600): (1.00, 0.9454),
    }
    figures = compute(grouped([(*design, 0) for design in known], unit="site"))
    for group, (n, limit) in enumerate(known.values()):
        figure = figures["m", "dev", "none", "design", str(group), "cross_bucket_rate", ALL]
        assert figure["effective_n"] == pytest.approx(n, abs=0.005)
        assert figure["ci_low"] == pytest.approx(0, abs=1e-12)
        assert figure["ci_high"] == pytest.approx(limit, abs=0.00005)


def test_textbook_t_quantile_is_close_to_scipys():
    for freedom in np.geomspace(1, 10_000, 200):
        assert textbook_intervals.t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), 3e-5)
