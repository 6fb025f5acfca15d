"""A synthetic pool, and the stratified estimator written out for a mean over items."""

import numpy as np
import polars as pl

RUBRIC = {"version": "1", "labels": ["safe", "unsafe"], "positive": "unsafe"}
Z = 1.959963984540054


def pool(n=600, seed=0):
    """`label` is the truth. `a` has a score, and `b` errs on other items."""
    rng = np.random.default_rng(seed)
    score = rng.beta(0.5, 1.2, n).round(3)
    truth = rng.random(n) < score

    def words(flags):
        return np.where(flags, "unsafe", "safe")

    return pl.DataFrame(
        {
            "item_id": [f"i{i:04}" for i in range(n)],
            "label": words(truth),
            "a": words(score > 0.6),
            "score": score,
            "b": words(truth ^ (rng.random(n) < 0.1)),
            "topic": rng.choice(["x", "y"], n),
            "author": [f"u{i}" for i in np.sort(rng.integers(n // 4, size=n))],
        }
    )


def models(items):
    return {
        "a": items.select("item_id", "score", label="a"),
        "b": items.select("item_id", label="b"),
    }


def labelled(items, ids):
    """The references, with only some of their labels."""
    label = pl.when(pl.col("item_id").is_in(list(ids))).then("label")
    return items.select("item_id", label.alias("label"), "topic", "author")


def limit(variance, cumulant, reach):
    spread = np.sqrt(variance + reach**2 / 2)
    skew = np.clip((cumulant + reach**3) / spread**3, -2, 3)
    step = Z / 6 - skew / 36
    return reach / 2 + 2 * spread * step * (3 + 3 * skew * step + (skew * step) ** 2)


def stratified(values, strata, is_drawn, *, is_general=False):
    """The estimate of a mean of 0 and 1, its standard error, and its two ends."""
    value = variance = cumulant = up = down = 0.0
    means = {}
    for h in np.unique(strata):
        own, weight = values[(strata == h) & is_drawn], np.mean(strata == h)
        n, left = len(own), 1 if is_general else 1 - len(own) / np.sum(strata == h)
        means[h] = own.mean()
        value += weight * own.mean()
        variance += weight**2 * left * own.var(ddof=1) / n
        cumulant += 2 * left**2 * np.sum((weight * (own - own.mean()) / n) ** 3)
        up = max(up, weight * (1 - own.mean()) * left / n)
        down = max(down, weight * own.mean() * left / n)
    if is_general:
        variance += np.mean([(means[h] - value) ** 2 for h in strata]) / len(strata)
    ends = value - limit(variance, -cumulant, down), value + limit(variance, cumulant, up)
    return value, np.sqrt(variance), *ends
