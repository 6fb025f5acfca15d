"""The figure that strata are chosen for, and what the predictions lead one to expect of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourcounts.base.errors import InputError
from fourcounts.base.metrics import METRICS, SHARE
from fourcounts.base.text import suggestion
from fourcounts.pool import strata
from fourcounts.pool.strata import Integers, Units
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import pools
from fourcounts.scoring.plan import Job
from fourcounts.staging.views import has_scores
from fourcounts.store.store import Store

_STAND_IN = "strict_accuracy"  # for a figure that is no ratio of two totals


@dataclass(frozen=True)
class Target:
    metric: str
    class_: str | None = None

    @property
    def is_every_share(self) -> bool:
        return self.metric == SHARE and self.class_ is None

    @property
    def formula(self) -> str:
        plain = self.metric.removeprefix("bucket_") if self.class_ else self.metric
        return _STAND_IN if self.is_every_share else plain

    def __str__(self) -> str:
        if self.is_every_share:
            return "the share of each label"
        return f"the {self.metric} of `{self.class_}`" if self.class_ else self.metric


def of(rubric: Rubric, metric: str | None, class_: str | None, *, is_paired: bool) -> Target:
    name = metric or (rubric.ranking_metric if is_paired else SHARE)
    offered = [m.name for m in METRICS.values() if m.level != "case" and rubric.offers(m.name)]
    if name not in offered:
        raise InputError(f"The rubric has no metric `{name}`. {suggestion(name, offered)}")
    if class_ and not rubric.expand(class_):
        known = [*rubric.labels, *rubric.buckets]
        raise InputError(f"`{class_}` is no label or bucket. {suggestion(class_, known)}")
    if name == SHARE and is_paired:
        raise InputError("The true `share` is the same for both models. Choose another metric.")
    if class_ and METRICS[name].level == "all":
        raise InputError(f"`{name}` is of all classes at once. Name a metric such as `recall`.")
    if name != SHARE and not pools.is_ratio(METRICS[name]):
        return Target(_STAND_IN)
    name, class_ = rubric.figure(name, class_)
    if class_ is None and METRICS[name].level in ("label", "bucket"):
        raise InputError(f"`{name}` needs a class, and the rubric has no `positive`. Name one.")
    return Target(name, class_)


@dataclass(frozen=True)
class Priors:
    """The rows of `unit_priors`."""

    columns: dict[str, NDArray[Any]]

    @property
    def units(self) -> Units:
        return Units(*(self.columns[name] for name in ("size", "mean", "spread", "answer")))

    def __getitem__(self, which: NDArray[Any]) -> "Priors":
        return Priors({name: values[which] for name, values in self.columns.items()})


def expect(
    store: Store,
    target: Target,
    jobs: Sequence[Job],
    voters: dict[int, Sequence[int]],
    own: Sequence[int] = (),
    seed: int | None = None,
) -> Priors:
    """Within `pools.pointed_at`. `voters` has the jobs that each pair's beliefs come from.

    One of the `own` jobs that gives probabilities counts as much as all the voters together. With a
    `seed`, the units come in the order of that draw.
    """
    rubric, graph = store.rubric, store.graph
    level = "bucket" if target.metric.startswith("bucket_") else "label"
    query = "SELECT coalesce(arg_max(class, level = $2), -1) FROM classes WHERE name = $1"
    ((number,),) = store.con.execute(query, [target.class_, level]).fetchall()
    pools.aim_at(store, (target.formula, number))
    parts = [list(job.pair.revision.shards.values()) for job in jobs]
    stated = [any(c.startswith("p_") for part in own for c in part.columns) for own in parts]
    scored = [any(has_scores(part, rubric) for part in own) for own in parts]
    weights = []
    for pair, places in voters.items():
        votes = [len(places) if i in own and (stated[i] or scored[i]) else 1 for i in places]
        weights += [(pair, i, n / sum(votes)) for i, n in zip(places, votes, strict=True)]
    graph.load("voters", {"pair": "INTEGER", "voter": "INTEGER", "weight": "DOUBLE"}, weights)
    graph.share(is_binary=rubric.is_binary, has_probabilities=any(stated))
    found = store.run("pool/drawing/unit_priors", seed=seed, is_drawing=seed is not None)
    priors = Priors(found.fetchnumpy())
    return priors[np.argsort(priors.columns["unit_code" if seed is None else "place"], stable=True)]


def stratify(
    target: Target, units: Units, n_items: float, least_units: float, *, power: int = 1
) -> Integers:
    """Each unit's stratum from 0, for a sample of about so many items."""
    n_units = n_items / units.size.mean()
    if target.is_every_share:
        return strata.by_answer(units, strata.most_strata(n_items, n_units, math.inf), least_units)
    return strata.by_target(units, strata.most_strata(n_items, n_units), least_units, power)
