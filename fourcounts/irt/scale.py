"""Item curves, and what they say of a respondent."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import make_interp_spline
from scipy.special import expit, xlogy

from fourcounts.base.errors import InputError

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

NODES = np.linspace(-6, 6, 61)

# Noise in the fitted curves makes any newcomer a little surprising, which a long test can detect.
# So a misfit must be both beyond chance and large.
_MISFIT_Z, _MISFIT_RATIO = 3, 1.15


def as_responses(values: ArrayLike) -> Array:
    try:
        responses = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError("Responses must be rows of numbers, all of one length.") from None
    if responses.ndim != 2:
        raise InputError(
            f"Responses must be a respondents × items array, and have the shape {responses.shape}."
        )
    if len(wrong := np.argwhere((responses < 0) | (responses > 1))):
        row, column = wrong[0]
        raise InputError(
            f"Responses outside 0 to 1: {len(wrong):,} (first: {responses[row, column]:g}, at row "
            f"{row}, column {column}). Give 1 for right, 0 for wrong and NaN for missing."
        )
    return responses


class Likelihood:
    """The marginal likelihood of some responses, under a standard normal ability.

    A long test pins an ability down far more finely than `NODES` are spaced. The log-likelihood
    is smooth all the same, so it is computed at the nodes and interpolated to a finer grid.
    """

    def __init__(self, responses: Array) -> None:
        missing = np.isnan(responses)
        self.right = np.where(missing, 0.0, responses)
        # With nothing missing, one row stands for all.
        self.seen = 1.0 - missing if missing.any() else np.ones((1, responses.shape[1]))
        self.grid, self._to_grid = _grid(max(1, math.ceil(math.sqrt(responses.shape[1]) / 5)))
        self._log_prior = -(self.grid**2) / 2 - np.log(np.exp(-(self.grid**2) / 2).sum())

    def posterior(self, slope: Array, intercept: Array) -> tuple[float, Array]:
        """The log-likelihood, and each respondent's weights on the grid."""
        logits = np.outer(slope, NODES) + intercept[:, None]
        softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        joint = np.outer(self.right @ slope, self.grid) + self._log_prior
        joint -= self.seen @ softplus @ self._to_grid
        peak = joint.max(axis=1)
        weights = np.exp(np.maximum(joint - peak[:, None], -100))
        total = weights.sum(axis=1)
        value = (peak + np.log(total) + self.right @ intercept).sum()
        return float(value), weights / total[:, None]

    def abilities(self, slope: Array, intercept: Array) -> tuple[Array, Array]:
        """Posterior means and standard deviations."""
        _, weights = self.posterior(slope, intercept)
        mean = weights @ self.grid
        return mean, np.sqrt(np.maximum(weights @ self.grid**2 - mean**2, 0))

    def gradient(self, slope: Array, intercept: Array) -> tuple[float, Array, Array]:
        """The log-likelihood, and its derivatives by slope and by intercept."""
        value, weights = self.posterior(slope, intercept)
        expected = self._counts(weights) * expit(np.outer(slope, NODES) + intercept[:, None])
        by_slope = (weights @ self.grid) @ self.right - expected @ NODES
        return value, by_slope, self.right.sum(axis=0) - expected.sum(axis=1)

    def information(self, slope: Array, intercept: Array) -> tuple[Array, Array, Array]:
        """Each item's, were abilities known: for slope, slope by intercept, and intercept."""
        chance = expit(np.outer(slope, NODES) + intercept[:, None])
        spread = self._counts(self.posterior(slope, intercept)[1]) * chance * (1 - chance)
        return spread @ NODES**2, spread @ NODES, spread.sum(axis=1)

    def _counts(self, weights: Array) -> Array:
        """The respondents expected at each node, for each item."""
        if len(self.seen) == 1:
            weights = weights.sum(axis=0, keepdims=True)
            return np.asarray(self.seen.T * (weights @ self._to_grid.T))
        return np.asarray(self.seen.T @ (weights @ self._to_grid.T))


@functools.cache
def _grid(steps: int) -> tuple[Array, Array]:
    grid = np.linspace(NODES[0], NODES[-1], (len(NODES) - 1) * steps + 1)
    return grid, make_interp_spline(NODES, np.eye(len(NODES)), k=5)(grid).T


@dataclass(frozen=True)
class Placement:
    """Respondents on a scale. Each figure is NaN for one who answered none of its items."""

    ability: Array
    ability_se: Array
    surprise: Array  # the log loss of the answers, over what the scale expects at that ability
    misfits: NDArray[np.bool_]


@dataclass(frozen=True)
class Scale:
    """P(right) = logistic(slope * ability + intercept). A constant item has a slope of NaN."""

    slope: Array
    intercept: Array

    def chances(self, ability: Array) -> Array:
        chances: Array = expit(np.outer(ability, np.nan_to_num(self.slope)) + self.intercept)
        return chances

    def only(self, items: Indices) -> "Scale":
        return Scale(self.slope[items], self.intercept[items])

    def place(self, responses: Array) -> Placement:
        items = np.flatnonzero(~np.isnan(self.slope))
        scale, responses = self.only(items), responses[:, items]
        ability, error = Likelihood(responses).abilities(scale.slope, scale.intercept)
        observed, expected, variance = np.full((3, len(responses)), np.nan)
        for i, row in enumerate(responses):
            if not (seen := ~np.isnan(row)).any():
                ability[i] = error[i] = np.nan
                continue
            chance = scale.chances(ability[i : i + 1])[0, seen].clip(1e-9, 1 - 1e-9)
            observed[i] = log_loss(row[seen], chance).sum()
            expected[i] = log_loss(chance, chance).sum()
            variance[i] = chance * (1 - chance) @ np.log(chance / (1 - chance)) ** 2
        is_beyond_chance = observed - expected > _MISFIT_Z * np.sqrt(variance)
        surprise = observed / expected
        return Placement(ability, error, surprise, is_beyond_chance & (surprise > _MISFIT_RATIO))


def log_loss(responses: Array, chances: Array) -> Array:
    losses: Array = -xlogy(responses, chances) - xlogy(1 - responses, 1 - chances)
    return losses
