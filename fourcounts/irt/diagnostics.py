"""Whether a fitted scale deserves trust."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from fourcounts.irt.estimation import FEWEST_ITEMS, SHORT_TEST, estimate, varies
from fourcounts.irt.scale import NODES, Array, Likelihood, Scale, log_loss

_HIDDEN_SHARE = 0.2
_LEAST_GAIN = 0.005  # of the baseline's loss
_SIMULATIONS, _SAMPLE = 19, 500


@dataclass(frozen=True)
class HeldOut:
    """Mean log losses on hidden responses. NaN where too few responses remain for a fit."""

    log_loss: float
    baseline_log_loss: float
    beats_baseline: bool


@dataclass(frozen=True)
class Dimensions:
    ratio: float  # the residuals' first eigenvalue, over the largest that simulations gave
    is_one: bool


def held_out(responses: Array, kind: str, priors: bool) -> HeldOut:
    """The baseline is the better of each item's own rate and each respondent's own rate."""
    hidden = np.random.default_rng(0).random(responses.shape) < _HIDDEN_SHARE
    hidden &= ~np.isnan(responses)
    shown = np.where(hidden, np.nan, responses)
    n_answering = (~np.isnan(shown[:, varies(shown)])).any(axis=1).sum()
    if varies(shown).sum() < FEWEST_ITEMS or n_answering < 2 or hidden.sum() < 2:
        return HeldOut(np.nan, np.nan, False)
    scale = estimate(shown, kind, priors)[0]
    chances = scale.chances(np.nan_to_num(scale.place(shown).ability))
    (rows, columns), truth = np.nonzero(hidden), responses[hidden]
    own = log_loss(truth, chances[hidden].clip(1e-6, 1 - 1e-6))
    rivals = [log_loss(truth, rate) for rate in (_rates(shown)[columns], _rates(shown.T)[rows])]
    baseline = min(rivals, key=lambda losses: float(losses.mean()))
    gain = baseline - own
    needed = max(2 * gain.std(ddof=1) / np.sqrt(len(gain)), _LEAST_GAIN * baseline.mean())
    return HeldOut(float(own.mean()), float(baseline.mean()), bool(gain.mean() > needed))


def _rates(responses: Array) -> Array:
    """Each column's rate, shrunk to the overall one as far as its spread is due to chance."""
    n, right = (~np.isnan(responses)).sum(axis=0), np.nansum(responses, axis=0)
    overall = right.sum() / n.sum()
    noise = overall * (1 - overall)
    spread = ((right - n * overall) ** 2 - n * noise).sum() / max((n * (n - 1)).sum(), 1)
    strength = max(noise / max(spread, 1e-9) - 1, 0.5)
    return np.asarray((right + strength * overall) / (n + strength))


def dimensions(responses: Array, scale: Scale) -> Dimensions:
    """Parallel analysis: is more pattern left in the residuals than the scale itself produces?"""
    random = np.random.default_rng(0)
    items = random.permutation(np.flatnonzero(~np.isnan(scale.slope)))[:_SAMPLE]
    responses, scale = random.permutation(responses[:, items])[:_SAMPLE], scale.only(items)

    def first_eigenvalue(answers: Array) -> float:
        ability, _ = Likelihood(answers).abilities(scale.slope, scale.intercept)
        left = np.nan_to_num(answers - scale.chances(ability))
        left -= left.mean(axis=0)
        left /= np.maximum(np.linalg.norm(left, axis=0), 1e-9)
        gram = left @ left.T if len(left) < len(items) else left.T @ left
        return float(np.linalg.eigvalsh(gram)[-1])

    def simulated() -> Array:
        chances = scale.chances(random.standard_normal(len(responses)))
        return np.where(np.isnan(responses), np.nan, random.random(chances.shape) < chances)

    by_chance = max(first_eigenvalue(simulated()) for _ in range(_SIMULATIONS))
    ratio = first_eigenvalue(responses) / by_chance
    return Dimensions(ratio, ratio <= 1.1)


def item_fit(responses: Array, scale: Scale, ability: Array, n_parameters: int) -> Array:
    """A p-value for each item, from observed and expected counts in groups of respondents."""
    items = np.flatnonzero(~np.isnan(scale.slope))
    responses, fitted = responses[:, items], scale.only(items)
    if len(items) <= SHORT_TEST:
        n, right, expected = _by_total(responses, fitted)
    else:
        n, right, expected = _by_ability(responses, fitted, ability)
    p_values = np.full(len(scale.slope), np.nan)
    for j, item in enumerate(items):
        cells = _merged(n[:, j].tolist(), right[:, j].tolist(), expected[:, j].tolist())
        if len(cells) > n_parameters:
            statistic = sum((o - e) ** 2 / (e * (1 - e / size)) for size, o, e in cells)
            p_values[item] = chdtrc(len(cells) - n_parameters, statistic)
    return p_values


def _by_total(responses: Array, scale: Scale) -> tuple[Array, Array, Array]:
    """Orlando and Thissen's S-X², over those who have a 0 or a 1 for every item."""
    responses = responses[np.isin(responses, (0, 1)).all(axis=1)]
    chances, prior = scale.chances(NODES), np.exp(-(NODES**2) / 2)
    n_items = chances.shape[1]

    def totals(columns: Array) -> Array:
        """The chance of each total at each node, by Lord and Wingersky's recursion."""
        found = np.zeros((n_items + 1, len(NODES)))
        found[0] = 1
        for chance in columns.T:
            found = found * (1 - chance) + np.roll(found, 1, axis=0) * chance
        return found

    with_item = [
        totals(np.delete(chances, j, axis=1))[:-2] @ (prior * chances[:, j]) for j in range(n_items)
    ]
    share = np.array(with_item).T / (totals(chances)[1:-1] @ prior)[:, None]
    groups = (responses.sum(axis=1) == np.arange(1, n_items)[:, None]).astype(float)
    n = groups @ np.ones_like(responses)
    return n, groups @ responses, n * share


def _by_ability(responses: Array, scale: Scale, ability: Array) -> tuple[Array, Array, Array]:
    """Yen's Q1, by tenths of ability."""
    ability, seen = np.nan_to_num(ability), ~np.isnan(responses)
    tenth = np.argsort(np.argsort(ability, kind="stable")) * 10 // len(ability)
    groups = (tenth == np.arange(10)[:, None]).astype(float)
    return (
        groups @ seen,
        groups @ np.nan_to_num(responses),
        groups @ (scale.chances(ability) * seen),
    )


def _merged(n: list[float], right: list[float], expected: list[float]) -> list[list[float]]:
    """Joins neighbouring groups until each expects a right and a wrong answer."""
    cells: list[list[float]] = []
    rest = [0.0, 0.0, 0.0]
    for group in zip(n, right, expected, strict=True):
        rest = [a + b for a, b in zip(rest, group, strict=True)]
        if min(rest[2], rest[0] - rest[2]) >= 1:
            cells.append(rest)
            rest = [0.0, 0.0, 0.0]
    if cells:
        cells[-1] = [a + b for a, b in zip(cells[-1], rest, strict=True)]
    return cells
