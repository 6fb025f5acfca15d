"""Tells the models that were run on a compact set alone, which get no scorecard."""

from collections.abc import Sequence
from dataclasses import replace

from fourcounts.scoring.plan import Job
from fourcounts.store.store import Store


def set_aside(store: Store, jobs: Sequence[Job]) -> list[Job]:
    """Leaves such a model's job nothing to score. The views of the jobs' rows are loaded.

    Every set ever chosen counts, on any reference version: the run stays as partial as it was.
    """
    manifest = store.manifest
    if not manifest.compact_sets:
        return list(jobs)
    columns = {"compact_set": "INTEGER", "n_items": "BIGINT", "item_id": "VARCHAR"}
    sets = [chosen.items for chosen in manifest.compact_sets]
    members = [(i, len(ids), item) for i, ids in enumerate(sets) for item in ids]
    store.graph.load("compact_sets", columns, members)
    n_answered = dict(store.run("scoring/outcomes/compact_only").fetchall())

    def is_compact_only(job: Job) -> bool:
        batches = manifest.references[job.pair.reference].batches
        n_items = sum(batches[name].n_rows for name in job.batches)
        return bool(n_answered.get(job.pair.model, n_items) < n_items)

    return [
        replace(j, batches=[], compact_batches=j.batches) if is_compact_only(j) else j for j in jobs
    ]
