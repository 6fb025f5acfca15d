"""Maximises the marginal likelihood, and measures its curvature."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from fourcounts.base.errors import InputError
from fourcounts.irt.scale import Array, Likelihood, Scale

FEWEST_ITEMS = 3
SHORT_TEST = 60  # up to this many items, exact methods are affordable and approximate ones poor

_SLOPE_SD, _LEAST_INTERCEPT_SD = 0.75, 1.0
_STEEPEST = 10  # a slope beyond this is on its way to infinity


@dataclass(frozen=True)
class Objective:
    """Minus the log posterior. Parameters are the slopes (the 1PL has one), then the intercepts."""

    likelihood: Likelihood
    n_slopes: int
    centre: Array
    precision: Array

    def curves(self, parameters: Array) -> tuple[Array, Array]:
        intercept = parameters[self.n_slopes :]
        return np.resize(parameters[: self.n_slopes], len(intercept)), intercept

    def __call__(self, parameters: Array) -> tuple[float, Array]:
        value, by_slope, by_intercept = self.likelihood.gradient(*self.curves(parameters))
        pull = self.precision * (parameters - self.centre)
        penalty = float(pull @ (parameters - self.centre)) / 2
        return penalty - value, pull - self._joined(by_slope, by_intercept)

    def minimum(self, start: Array, tolerance: float) -> tuple[Array, bool]:
        """L-BFGS, in units of about one standard error."""
        by_slope, _, by_intercept = self.likelihood.information(*self.curves(start))
        unit = np.maximum(self._joined(by_slope, by_intercept) + self.precision, 0.1) ** -0.5

        def scaled(step: Array) -> tuple[float, Array]:
            value, gradient = self(start + unit * step)
            return value, unit * gradient

        options = {"maxiter": 1000, "ftol": 0, "gtol": tolerance, "maxcor": 20}
        found = minimize(scaled, np.zeros_like(start), jac=True, method="L-BFGS-B", options=options)
        return start + unit * found.x, bool(np.abs(found.jac).max() < 10 * tolerance)

    def covariances(self, slope: Array, intercept: Array) -> tuple[Array, Array, Array]:
        """For each item: of its slope, of its slope with its intercept, and of its intercept."""
        n_slopes, n_items = self.n_slopes, len(slope)
        if n_items <= SHORT_TEST:
            at = np.concatenate([slope[:n_slopes], intercept])
            steps = 1e-4 * np.eye(len(at))
            hessian = np.array([self(at + h)[1] - self(at - h)[1] for h in steps]) / 2e-4
            if np.linalg.eigvalsh(hessian).min() <= 0:
                return (np.full(n_items, np.nan),) * 3
            inverse = np.linalg.inv(hessian)
            a, d = np.arange(n_items) % n_slopes, n_slopes + np.arange(n_items)
            return inverse[a, a], inverse[a, d], inverse[d, d]
        aa, ad, dd = self.likelihood.information(slope, intercept)
        dd = dd + self.precision[n_slopes:]
        aa = aa + self.precision[:n_slopes] if n_slopes > 1 else np.full(n_items, aa.sum())
        determinant = aa * dd - ad**2
        # The respondents are a sample, so the scale's origin and unit are uncertain too.
        shared = slope**2 / len(self.likelihood.right)
        return dd / determinant + shared / 2, -ad / determinant, aa / determinant + shared

    def _joined(self, by_slope: Array, by_intercept: Array) -> Array:
        return np.concatenate([by_slope if self.n_slopes > 1 else [by_slope.sum()], by_intercept])


def varies(responses: Array) -> np.ndarray:
    """Whether each item was got both right and wrong."""
    return np.asarray((responses > 0).any(axis=0) & (responses < 1).any(axis=0))


def estimate(responses: Array, kind: str, priors: bool) -> tuple[Scale, Objective, bool]:
    """The scale, the objective over the items that vary, and whether it converged."""
    varying = varies(responses)
    answered = ~np.isnan(responses[:, varying]).all(axis=1)
    if (n_items := int(varying.sum())) < FEWEST_ITEMS or answered.sum() < 2:
        raise InputError(
            f"A scale needs 2 respondents, and {FEWEST_ITEMS} items that some got right and some "
            f"got wrong. There are {answered.sum():,} and {n_items:,}."
        )
    every = logit((np.nansum(responses, axis=0) + 0.5) / ((~np.isnan(responses)).sum(axis=0) + 1))
    odds = every[varying]
    likelihood, typical = Likelihood(responses[np.ix_(answered, varying)]), odds.mean()
    intercept_sd = max(odds.std(), _LEAST_INTERCEPT_SD)

    def objective_of(n_slopes: int, slope: float) -> Objective:
        sizes = [n_slopes, n_items]
        precision = np.repeat([_SLOPE_SD**-2, intercept_sd**-2], sizes) * priors
        return Objective(likelihood, n_slopes, np.repeat([slope, typical], sizes), precision)

    def solve(objective: Objective, start: Array, tolerance: float) -> tuple[Array, Array, bool]:
        parameters, converged = objective.minimum(start, tolerance)
        slope, intercept = objective.curves(parameters)
        if priors:
            # Many items' priors outweigh the abilities' own, and would shift and stretch the scale.
            mean, error = likelihood.abilities(slope, intercept)
            intercept = intercept + slope * mean.mean()
            slope = slope * np.sqrt(mean.var() + np.mean(error**2))
        return slope * (1 if slope.sum() >= 0 else -1), intercept, converged

    objective = objective_of(1, 1.0)
    start = np.append(1.0, odds)
    slope, intercept, converged = solve(objective, start, 1e-3 if kind == "1pl" else 0.1)
    if kind == "2pl":
        objective = objective_of(n_items, slope[0])
        start = np.append(np.maximum(slope, 0.2), intercept)  # slopes of 0 are a saddle point
        slope, intercept, converged = solve(objective, start, 1e-3)
    scale = Scale(np.full(len(every), np.nan), every)
    scale.slope[varying], scale.intercept[varying] = slope, intercept
    return scale, objective, converged and bool(np.abs(slope).max() < _STEEPEST)
