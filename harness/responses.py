"""Matrices of models by items: synthetic ones, and those of an evaluation."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit, log_expit, logsumexp


def simulate(n_models: int, n_items: int, seed: int = 0) -> tuple[np.ndarray, ...]:
    """Responses, and the discriminations, difficulties and abilities behind them."""
    random = np.random.default_rng(seed)
    slope, difficulty = random.lognormal(0, 0.3, n_items), random.normal(size=n_items)
    ability = random.normal(size=n_models)
    chances = expit(slope * (ability[:, None] - difficulty))
    return (random.random(chances.shape) < chances).astype(float), slope, difficulty, ability


def log_likelihood(responses: np.ndarray, slope: np.ndarray, difficulty: np.ndarray) -> float:
    """By plain quadrature, so that both fits are held to one measure."""
    grid = np.linspace(-8, 8, 1601)
    logits = slope[:, None] * (grid - difficulty[:, None])
    right, wrong = np.nan_to_num(responses), np.nan_to_num(1 - responses)
    joint = right @ log_expit(logits) + wrong @ log_expit(-logits) - grid**2 / 2
    return float((logsumexp(joint, axis=1) - logsumexp(-(grid**2) / 2)).sum())


def responses_of(folder: Path) -> tuple[list[str], np.ndarray]:
    def labels(path: Path) -> dict[str, str]:
        return dict(pl.read_csv(path, infer_schema=False).select("item_id", "label").iter_rows())

    truth = sorted(labels(max(folder.glob("references/*.csv"))).items())
    models = {path.stem: labels(path) for path in sorted(folder.glob("predictions/*.csv"))}
    rows = [
        [given[item] == label if item in given else np.nan for item, label in truth]
        for given in models.values()
    ]
    return list(models), np.array(rows, dtype=float)
