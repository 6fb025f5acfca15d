"""Settles what a pair is scored on: the batches that the model has rows in, and its thresholds."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fourcounts.base.errors import InputError
from fourcounts.base.text import natural_key
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import MAX_EXAMPLES, Finding, Summary, run_checks
from fourcounts.scoring import compact_runs, engine, plan, tuning
from fourcounts.scoring.plan import Job, Pair
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store

# Models are scored together up to this many items, and committed together.
ITEMS_IN_A_CHUNK = 1_250_000


def match(store: Store, pairs: Sequence[Pair]) -> tuple[list[Job], dict[str, Summary]]:
    """The pairs share a reference version. Their thresholds are not yet tuned."""
    batches = sorted(store.manifest.references[pairs[0].reference].batches, key=natural_key)
    covered, unmatched = defaultdict(set, _still_covered(store, pairs)), defaultdict(Finding)
    for model, batch, n_rows, ids in _coverage(store, [p for p in pairs if p.model not in covered]):
        if batch is None:
            unmatched[model] = Finding(n_rows, ids)
        else:
            covered[model].add(batch)
    found, summaries = [], {}
    for pair in pairs:
        summary = summaries[pair.model] = Summary(f"{pair.model} on {pair.reference}")
        summary.skipped = () if pair.is_tuned else tuning.CHECKS
        summary.findings["predictions_match_items"] = unmatched[pair.model]
        summary.note("batches_are_covered", [b for b in batches if b not in covered[pair.model]])
        is_as_given = not pair.is_tuned and plan.has_own_labels(store.rubric, pair.revision)
        job = Job(
            pair=pair,
            batches=[batch for batch in batches if batch in covered[pair.model]],
            threshold=None if is_as_given else pair.revision.threshold,
            abstain_below=store.rubric.fixed_abstain_below,
            n_unmatched=unmatched[pair.model].n_failing,
        )
        found.append(job)
    if any(finding.n_failing for finding in unmatched.values()):
        collect(store, summaries, "near_ids", is_checking=False)
    return compact_runs.set_aside(store, found), summaries


def _still_covered(store: Store, pairs: Sequence[Pair]) -> dict[str, set[str]]:
    """While its result holds, a model whose every row had its item has none in a new batch."""
    manifest = store.manifest
    batches = manifest.references[pairs[0].reference].batches.values()
    if manifest.compact_sets or any(part.has_float_ids for part in batches):
        return {}
    stored = (plan.stored_job(manifest, pair) for pair in pairs)
    return {job.pair.model: set(job.batches) for job in stored if job and not job.n_unmatched}


def _coverage(store: Store, pairs: Sequence[Pair]) -> list[tuple[Any, ...]]:
    if not pairs:
        return []
    batches = store.manifest.references[pairs[0].reference].batches
    engine.load_inputs(store, {pair.model: pair for pair in pairs}, list(batches))
    files = (batches, *(pair.revision.shards for pair in pairs))
    if len({sum(part.n_rows for part in parts.values()) for parts in files}) == 1:
        found = store.run("scoring/outcomes/full_coverage").fetchall()
        if len({model for model, *_ in found}) == len(pairs):
            return found
    return store.run("scoring/outcomes/batch_coverage", most=MAX_EXAMPLES).fetchall()


def settle(store: Store, pair: Pair) -> Job:
    """The job of any revision, taken from its stored result where that is current."""
    manifest = store.manifest
    job = plan.stored_job(manifest, pair)
    if job and plan.inputs_of(manifest, pair) in {r.verdict.fingerprint for r in manifest.results}:
        return job
    (job,), summaries = match(store, [pair])
    if not job.batches:
        return job
    (job,) = tuning.tune(store, [job], summaries)
    if not job.batches:
        checks = run_checks("scores", summaries)[pair.model]
        raise InputError("\n".join(c.message for c in checks if c.message and c.blocking))
    if job.threshold is None and not plan.has_own_labels(store.rubric, pair.revision):
        raise InputError(
            f"`{pair.model}@{pair.revision.number}` has only scores, and no threshold."
        )
    return job


def within(job: Job, since: str | None, until: str | None) -> Job:
    """The job on the batches between two names, inclusive, in natural order."""
    kept = [
        name
        for name in job.batches
        if (since is None or natural_key(name) >= natural_key(since))
        and (until is None or natural_key(name) <= natural_key(until))
    ]
    return replace(job, batches=kept)


def chunks(manifest: Manifest, jobs: Sequence[Job], at_least: int = 1) -> Iterator[list[Job]]:
    most_jobs = math.ceil(len(jobs) / at_least)
    chunk: list[Job] = []
    total = 0
    for job in jobs:
        batches = manifest.references[job.pair.reference].batches
        size = sum(batches[name].n_rows for name in job.batches)
        if chunk and (total + size > ITEMS_IN_A_CHUNK or len(chunk) >= most_jobs):
            yield chunk
            chunk, total = [], 0
        chunk.append(job)
        total += size
    if chunk:
        yield chunk
