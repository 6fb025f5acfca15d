"""Chooses a few items that stand for all, and estimates a full score from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.special import stdtrit

from fourcounts.irt.estimation import estimate
from fourcounts.irt.scale import Array, Indices, Scale

METHODS = ("anchor", "p_irt", "gp_irt")
FEWEST_FOR_2PL = 30
FEWEST_MODELS = 8

_FOLDS, _MOST_FAMILY_FOLDS, _RANDOM_SETS = 5, 10, 200


@dataclass(frozen=True)
class CompactSet:
    items: Indices
    weights: Array
    shares: Array  # of every item in the full score
    scale: Scale
    blend: float  # the anchor estimate's part in gp-IRT

    def estimates(self, answers: Array) -> dict[str, Array]:
        """`answers` has a column for each chosen item."""
        anchor = score(answers, self.weights)
        ability = np.nan_to_num(self.scale.only(self.items).place(answers).ability)
        chances = self.scale.chances(ability)
        chances[:, self.items] = np.where(np.isnan(answers), chances[:, self.items], answers)
        p_irt = chances @ self.shares
        gp_irt = self.blend * anchor + (1 - self.blend) * p_irt
        return dict(zip(METHODS, (anchor, p_irt, gp_irt), strict=True))


@dataclass(frozen=True)
class Trial:
    """One method's errors on models that took no part in choosing the items."""

    method: str
    n_models: int
    mean_error: float
    worst_error: float
    random_error: float
    margin: float  # half the width of a 95% interval for another such model


def score(responses: Array, weights: Array) -> Array:
    """The weighted mean of what each model answered."""
    total = ~np.isnan(responses) @ weights
    return np.asarray(np.nan_to_num(responses) @ weights / np.where(total > 0, total, np.nan))


def scale_of(responses: Array) -> Scale:
    return estimate(responses, "2pl" if len(responses) >= FEWEST_FOR_2PL else "1pl", True)[0]


def choose(responses: Array, shares: Array, size: int) -> CompactSet:
    """`shares` are positive and sum to 1."""
    scale = scale_of(responses)
    expected = scale.chances(np.nan_to_num(scale.place(responses).ability))
    # An item is a point with a coordinate for each model. Squared distances are means over models.
    points = np.where(np.isnan(responses), expected, responses).T / np.sqrt(len(responses))
    clusters = _clusters(points, shares, size)
    sizes = np.array([shares[members].sum() for members in clusters])
    strays = [((points[c] - shares[c] @ points[c] / shares[c].sum()) ** 2).sum(1) for c in clusters]
    spreads = np.array([shares[c] @ s for c, s in zip(clusters, strays, strict=True)]) / sizes
    items = _representatives(points, shares @ points, clusters, sizes, strays)
    weights = _calibrated(points[items], shares @ points, sizes, max(sizes @ spreads, 1e-3))
    order = np.argsort(items)
    items, weights = items[order], weights[order]
    p_irt = CompactSet(items, weights, shares, scale, 0).estimates(responses[:, items])["p_irt"]
    bias, variance = np.mean((p_irt - score(responses, shares)) ** 2), sizes**2 @ spreads
    return CompactSet(items, weights, shares, scale, float(bias / max(bias + variance, 1e-12)))


def _clusters(points: Array, shares: Array, size: int) -> list[Indices]:
    """Weighted k-means from k-means++ seeds. No cluster is empty, even among equal points."""
    random, lengths = np.random.default_rng(0), (points**2).sum(axis=1)
    seeds: list[int] = []
    nearest = np.ones(len(points))
    for _ in range(size):
        odds = shares * np.maximum(nearest, 1e-9)
        odds[seeds] = 0
        seeds.append(seed := int(random.choice(len(points), p=odds / odds.sum())))
        nearest = np.minimum(nearest, lengths - 2 * points @ points[seed] + lengths[seed])
    centres, labels = points[seeds], np.full(len(points), -1)
    for _ in range(20):
        # Rounded, so that equal distances tie in the same way on every machine.
        distances = ((centres**2).sum(axis=1) - 2 * points @ centres.T).round(9)
        before, labels = labels, distances.argmin(axis=1)
        for empty in np.setdiff1d(np.arange(size), labels):
            labels[np.argmax(labels == np.bincount(labels).argmax())] = empty
        clusters = [np.flatnonzero(labels == k) for k in range(size)]
        if (labels == before).all():
            break
        centres = np.array([shares[c] @ points[c] / shares[c].sum() for c in clusters])
    return clusters


def _representatives(
    points: Array, target: Array, clusters: list[Indices], sizes: Array, strays: list[Array]
) -> Indices:
    """An item from each cluster: near its centre, and cancelling the errors of the others."""
    items = np.array([c[s.round(9).argmin()] for c, s in zip(clusters, strays, strict=True)])
    error = sizes @ points[items] - target
    for _ in range(5):
        for k, members in enumerate(clusters):
            errors = error + sizes[k] * (points[members] - points[items[k]])
            best = ((errors**2).sum(axis=1) + sizes[k] ** 2 * strays[k]).round(14).argmin()
            items[k], error = members[best], errors[best]
    return items


def _calibrated(points: Array, target: Array, sizes: Array, noise: float) -> Array:
    """Weights near the clusters' sizes, at least a quarter of them, that give the known scores."""
    ridge, floor, insistence = np.sqrt(noise), sizes / 4, 100.0
    design = np.vstack([points.T, ridge * np.eye(len(sizes)), np.full(len(sizes), insistence)])
    wanted = np.concatenate([target, ridge * sizes, [insistence]])
    weights = floor + nnls(design, wanted - design @ floor)[0]
    return np.asarray(weights / weights.sum())


def model_folds(n_models: int) -> Indices:
    return np.random.default_rng(0).permutation(n_models) % _FOLDS


def family_folds(names: Sequence[str], separator: str) -> Indices:
    """A family is the part of a name before the separator."""
    families = [name.partition(separator)[0] for name in names]
    return np.unique(families, return_inverse=True)[1] % _MOST_FAMILY_FOLDS


def validate(responses: Array, shares: Array, size: int, folds: Indices) -> list[Trial]:
    """Chooses anew without each fold, and estimates that fold's scores."""
    truth = score(responses, shares)
    errors = {method: np.full(len(truth), np.nan) for method in METHODS}
    for fold in np.unique(folds):
        held = folds == fold
        chosen = choose(responses[~held], shares, size)
        for method, found in chosen.estimates(responses[held][:, chosen.items]).items():
            errors[method][held] = np.abs(found - truth[held])
    random = np.random.default_rng(0)
    draws = (random.choice(len(shares), size, replace=False) for _ in range(_RANDOM_SETS))
    by_chance = np.nanmean([np.abs(score(responses[:, d], shares[d]) - truth) for d in draws])
    return [
        Trial(
            method=method,
            n_models=len(truth),
            mean_error=float(np.nanmean(found)),
            worst_error=float(np.nanmax(found)),
            random_error=float(by_chance),
            margin=float(stdtrit(len(truth) - 1, 0.975) * np.sqrt(np.nanmean(found**2))),
        )
        for method, found in errors.items()
    ]
