"""Fits a scale to responses."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fourcounts.base.errors import InputError
from fourcounts.irt import diagnostics
from fourcounts.irt.estimation import estimate
from fourcounts.irt.scale import Array, Placement, as_responses


def fit(responses: ArrayLike, kind: str = "2pl", priors: bool = True) -> "Fit":
    """Fits a logistic model by marginal maximum likelihood, with a standard normal ability.

    `responses` is respondents by items: 1 for right, 0 for wrong, NaN for missing, or the share
    of several tries that were right. `kind` is "2pl", or "1pl" for one discrimination shared by
    all items. `priors` puts normal priors on the items, which keeps thin data finite.
    """
    if kind not in ("1pl", "2pl"):
        raise InputError(f'`kind` is "1pl" or "2pl", not {kind!r}.')
    return Fit(as_responses(responses).copy(), kind, bool(priors))


class Fit:
    """P(right) = logistic(discrimination * (ability - difficulty)).

    An item that nobody got right, or nobody got wrong, has no curve and its figures are NaN.
    The items' standard errors and the checks are computed when first read.
    """

    def __init__(self, responses: Array, kind: str, priors: bool) -> None:
        self.kind, self.priors, self._responses = kind, priors, responses
        self._scale, self._objective, self.converged = estimate(responses, kind, priors)
        slope, intercept = self._scale.slope, self._scale.intercept
        self._varying = ~np.isnan(slope)
        self._curves = slope[self._varying], intercept[self._varying]
        self.discrimination: Array = slope
        self.difficulty: Array = -intercept / np.where(slope == 0, np.nan, slope)
        self.n_constant = int((~self._varying & ~np.isnan(responses).all(axis=0)).sum())
        likelihood = self._objective.likelihood
        self.log_likelihood = likelihood.posterior(*self._curves)[0]
        answered = ~np.isnan(responses[:, self._varying]).all(axis=1)
        abilities = np.full((2, len(responses)), np.nan)
        abilities[:, answered] = likelihood.abilities(*self._curves)
        self.ability: Array = abilities[0]
        self.ability_se: Array = abilities[1]

    def __repr__(self) -> str:
        shape = "{:,} respondents × {:,} items".format(*self._responses.shape)
        return f"<Fit {self.kind}, {shape}, log-likelihood {self.log_likelihood:.3f}>"

    @property
    def discrimination_se(self) -> Array:
        return np.asarray(np.sqrt(self._covariances[0]))

    @property
    def difficulty_se(self) -> Array:
        aa, ad, dd = self._covariances
        variance = self.difficulty**2 * aa + 2 * self.difficulty * ad + dd
        return np.asarray(np.sqrt(variance) / np.abs(self.discrimination))

    @cached_property
    def item_fit(self) -> Array:
        """A p-value for each item; a small one means that its curve misdescribes it."""
        n_parameters = 2 if self.kind == "2pl" else 1
        return diagnostics.item_fit(self._responses, self._scale, self.ability, n_parameters)

    @cached_property
    def dimensions(self) -> diagnostics.Dimensions:
        """Whether one ability accounts for the responses."""
        return diagnostics.dimensions(self._responses, self._scale)

    @cached_property
    def held_out(self) -> diagnostics.HeldOut:
        """Whether a fit to four fifths of the responses predicts the rest better than a rate."""
        return diagnostics.held_out(self._responses, self.kind, self.priors)

    def place(self, responses: ArrayLike) -> Placement:
        """Scores other respondents on this scale, which stays as it is."""
        others = as_responses(responses)
        if others.shape[1] != len(self.difficulty):
            raise InputError(
                f"The scale has {len(self.difficulty):,} items, and the responses have "
                f"{others.shape[1]:,}. Give NaN for the items that were not answered."
            )
        return self._scale.place(others)

    @cached_property
    def _covariances(self) -> Array:
        found = np.full((3, len(self.difficulty)), np.nan)
        found[:, self._varying] = self._objective.covariances(*self._curves)
        return found
