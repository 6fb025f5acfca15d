"""What is true of a whole pool: by the model alone, by the labels alone, and by both together."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from fourcounts.base.metrics import SHARE
from fourcounts.pool import drawing, target
from fourcounts.pool.strata import LEAST_DRAWN, Integers
from fourcounts.pool.target import Priors, Target
from fourcounts.scoring import engine, pools
from fourcounts.scoring.plan import Job
from fourcounts.scoring.pools import Subject
from fourcounts.store.manifest import Manifest, Pool
from fourcounts.store.store import Store

METRICS = (
    SHARE,
    "strict_accuracy",
    "bucketed_accuracy",
    "precision",
    "recall",
    "f1",
    "expected_cost",
)
FEW_LABELS = 20  # in a group

_EXPECTED_LABELS = 5  # units of a random sample, in each stratum that is chosen after it

_NOT_RANDOM = (
    "nothing says that the labelled rows stand for the rest: let `fourcounts sample` choose "
    "them, or declare a random sample as `traffic`"
)
UNLIKE = "the labelled rows are unlike a random sample of the pool: see `fourcounts status`"


def no_labels(pool: Pool) -> str:
    if pool.n_waiting:
        return "no item is labelled yet: fill in the sheet of those that were drawn, and run again"
    return "no item is labelled yet: `fourcounts sample` draws some"


def without_their_draw(pool: Pool) -> str:
    return (
        f"the draw of {pool.chosen_by} chose these labels, and they lack its weights here: see "
        "`fourcounts status`"
    )


def doubt(manifest: Manifest, reference: str, split: str) -> str | None:
    """Why the split's labels say nothing of its unlabelled rows, if they do not."""
    pool = manifest.references[reference].pools.get(split)
    if pool and pool.chosen_by:
        return without_their_draw(pool)
    if pool is None or pool.design or not pool.n_unlabelled:
        return None
    if not pool.n_labelled:
        return no_labels(pool)
    if manifest.in_force.rubric.headline_weighting != "traffic":
        return _NOT_RANDOM
    return UNLIKE if split in manifest.references[reference].unlike else None


def estimate(
    store: Store,
    jobs: Sequence[Job],
    subjects: Sequence[Subject],
    slices: Sequence[str],
    *,
    is_general: bool = False,
    names: Sequence[str] = METRICS,
    unused: dict[str, str] | None = None,
) -> None:
    """Makes the table `estimated`. `unused` has the splits whose labels to pass over, and why."""
    rubric, graph, reference = store.rubric, store.graph, jobs[0].pair.reference
    engine.judge_items(store, jobs)
    is_paired = subjects[0].baseline is not None
    splits = sorted({subject.split for subject in subjects})
    doubts = {split: doubt(store.manifest, reference, split) for split in splits} | (unused or {})
    graph.load("doubts", {"split": "VARCHAR", "doubt": "VARCHAR"}, doubts.items())
    metrics = [
        n for n in names if rubric.offers(n) and (rubric.buckets or n != "bucketed_accuracy")
    ]
    pool_of = store.manifest.references[reference].pools
    declared = [
        split
        for split in splits
        if split in pool_of and not (doubts[split] or pool_of[split].design)
        if pool_of[split].n_unlabelled
    ]
    post_strata = _post_strata(store, jobs, [s for s in subjects if s.split in declared])
    with pools.pointed_at(store, subjects, metrics):
        if post_strata:
            store.con.register("chosen_strata", post_strata)
            graph.provide("post_strata", "FROM chosen_strata")
        pools.ask(
            store, slices, [rubric.headline_weighting], is_general=is_general, has_labels_only=True
        )
        graph.share(unused_splits=sorted(unused or ()))
        query = graph.select(
            "pool/estimating/side_by_side",
            names=[name for name in metrics if name != SHARE or not is_paired],
            few_labels=FEW_LABELS,
        )
        graph.gather("estimated", query, is_first=True)


def post_stratify(aim: Target, priors: Priors) -> Integers:
    """Strata for a random sample that was drawn elsewhere. Only its size has a say in them."""
    units, is_labelled = priors.units, priors.columns["is_labelled"]
    n_labelled = int(is_labelled.sum())
    least = _EXPECTED_LABELS * len(units) / max(1, n_labelled)
    stratum = target.stratify(aim, units, n_labelled * units.size.mean(), least, power=2)
    is_thin = np.bincount(stratum, is_labelled).min() < LEAST_DRAWN
    return np.zeros_like(stratum) if is_thin else stratum


def _post_strata(store: Store, jobs: Sequence[Job], subjects: list[Subject]) -> pa.Table | None:
    """Each model's own predictions choose them, so that no other model moves its figures."""
    if not subjects:
        return None
    aim = target.of(store.rubric, None, None, is_paired=subjects[0].baseline is not None)
    voters = {s.pair: [i for i in (s.baseline, s.candidate) if i is not None] for s in subjects}
    drawing.no_strata(store)
    with pools.pointed_at(store, subjects, [aim.formula]):
        priors = target.expect(store, aim, jobs, dict(voters))
    columns = priors.columns
    stratum = np.zeros(len(columns["pair"]), np.int64)
    for subject in subjects:
        own = (columns["pair"] == subject.pair) & (columns["split"] == subject.split)
        if own.any():
            stratum[own] = post_stratify(aim, priors[own])
    keys = {name: columns[name] for name in ("pair", "split", "unit_code")}
    return pa.table(keys | {"stratum": stratum})
