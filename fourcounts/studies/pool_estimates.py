"""Each model's estimates for the pools that are not fully labelled."""

from fourcounts.pool import drawing, estimating, randomness
from fourcounts.scoring import jobs, plan
from fourcounts.scoring.plan import Job
from fourcounts.scoring.pools import Subject
from fourcounts.store.manifest import Manifest, Pool
from fourcounts.store.store import Store
from fourcounts.studies.study import Study

_LEAST_UNLABELLED = 0.05  # of a pool with more labels than a draw may have

_TOO_MANY = f"a run estimates from up to {drawing.MOST_ITEMS:,} labels: use `fourcounts estimate`"


def _pools(manifest: Manifest, reference: str) -> dict[str, Pool]:
    return {
        split: pool
        for split, pool in manifest.references[reference].pools.items()
        if (split != "test" or manifest.in_force.scores_test)
        and (pool.design or pool.n_unlabelled)
        and (
            pool.n_used <= drawing.MOST_ITEMS
            or pool.n_unlabelled >= _LEAST_UNLABELLED * pool.n_rows
        )
    }


def _jobs(manifest: Manifest, reference: str) -> list[Job]:
    return [
        job
        for job in plan.current_jobs(manifest, reference, all_of_them=True).values()
        if job.batches
    ]


def _inputs(manifest: Manifest, reference: str) -> list[str] | None:
    if manifest.in_force.rubric.multi_label or not _pools(manifest, reference):
        return None
    return sorted(plan.inputs_of(manifest, job.pair) for job in _jobs(manifest, reference)) or None


def _compute(store: Store, reference: str) -> dict[str, str]:
    pools, every = _pools(store.manifest, reference), _jobs(store.manifest, reference)
    randomness.check(store, reference, every, list(pools))
    unused = {split: _TOO_MANY for split, p in pools.items() if p.n_used > drawing.MOST_ITEMS}
    rubric, graph = store.rubric, store.graph
    for number, chunk in enumerate(jobs.chunks(store.manifest, every)):
        subjects = [Subject(i, None, i, split) for i in range(len(chunk)) for split in pools]
        estimating.estimate(store, chunk, subjects, rubric.all_slices, unused=unused)
        names = enumerate(job.pair.model for job in chunk)
        graph.load("model_names", {"pair": "INTEGER", "name": "VARCHAR"}, names)
        query = "SELECT name AS model_version, * FROM estimated JOIN model_names USING (pair)"
        graph.gather("every_estimate", query, is_first=not number)
    return {"pool_estimates": "FROM every_estimate"}


STUDY = Study(
    name="pool_estimates",
    about="What is true of a whole pool, by each model, by the few labels, and by both.",
    tables=("pool_estimates",),
    inputs=_inputs,
    compute=_compute,
    checks="labels",
)
