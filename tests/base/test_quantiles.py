"""Student's critical values, against SciPy's."""

import pytest
from scipy import stats

from fourcounts.base.quantiles import critical_t


@pytest.mark.parametrize("n_comparisons", [1, 3, 45, 4950])
def test_critical_values_are_those_of_scipy(n_comparisons):
    alpha = 0.05 / n_comparisons
    for degrees in (*range(1, 12), 30, 149, 500, 998, 999, 1000, 1001, 10**4, 10**7):
        expected = stats.t.isf(alpha / 2, degrees)
        assert critical_t(degrees, alpha) == pytest.approx(expected, rel=1e-9), degrees
