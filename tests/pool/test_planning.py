import numpy as np
import pytest
from statsmodels.stats.power import NormalIndPower

from fourcounts.deciding import planning
from fourcounts.deciding.planning import Sample, Z

FIGURE = {"metric": "recall", "value": 0.8, "std_error": 0.04}
FIGURE |= {"ci_low": 0.8 - Z * 0.04, "ci_high": 0.8 + Z * 0.04}


@pytest.mark.parametrize("looks", [1, 2, 5, 20, 40])
def test_a_widened_interval_holds_at_every_look(looks):
    steps = np.random.default_rng(0).normal(size=(100_000, looks))
    z = np.abs(steps.cumsum(axis=1)) / np.sqrt(np.arange(1, looks + 1))
    missed = (z.max(axis=1) > Z * planning.widening(looks)).mean()
    assert missed == pytest.approx(0.05, abs=0.002) if looks <= 20 else missed < 0.05


def test_the_plan_is_the_textbook_sample_size_and_a_tenth():
    half_width = planning.half_width_of(FIGURE, "ci_low")
    found = planning.plan(half_width, Sample(100, 100), 0.05, is_given=True)
    for name, power in zip(planning.COLUMNS, (0.8, 0.5, 0.95), strict=True):
        n = NormalIndPower().solve_power(0.05 / 0.4, power=power, alpha=0.05, ratio=0)
        assert 100 + found[name] == pytest.approx(1.1 * n, rel=0.005)


@pytest.mark.parametrize(
    ("sample", "margin", "gap", "words"),
    [
        (Sample(100, 100), 0, 0.05, "about 460 more labels would decide (180 to 820)"),
        (
            Sample(100, 100, n_left=100),
            0,
            0.05,
            "only more units will help, as the pool has just 100",
        ),
        (Sample(100, 10, 15), 0, 0.05, "only more units will help: about 46 more units"),
        (Sample(100, 50, 100), 0, 0.05, "(180 to 820), in new units"),
        (Sample(100, 100, n_skipped=9), 0.06, 0.05, "label the 9 skipped first"),
        (Sample(100, 100), 0, 0.001, "too near the limit"),
    ],
)
def test_the_advice_names_what_would_help(sample, margin, gap, words):
    figure = FIGURE | {"skip_margin": margin, "ci_low": FIGURE["ci_low"] - margin}
    half_width = planning.half_width_of(figure, "ci_low")
    planned = planning.plan(half_width, sample, gap, is_given=True)
    assert words in planning.advice(planned, half_width, sample, gap)
