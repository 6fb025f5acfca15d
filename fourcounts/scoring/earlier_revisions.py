"""Scores a model's earlier revisions on today's labels and rubric."""

from collections.abc import Sequence
from dataclasses import replace

from fourcounts.scoring import engine, jobs, plan, results, tuning
from fourcounts.scoring.plan import Job, Pair
from fourcounts.store.manifest import Rescored, Result
from fourcounts.store.objects import file_name
from fourcounts.store.store import Store

TABLES = ("outcomes", "scorecard", "metrics")


def score(
    store: Store, pairs: Sequence[Pair], known: Sequence[Rescored | Result]
) -> list[tuple[Job, list[str]]]:
    """The job and the splits of each pair that can be scored. They share a reference version.

    Their objects are named as a result's are, so those of the `known` are used again where they
    hold. No revision gets a look at test that it has not had.
    """
    settled = _settle(store, [pair for pair in pairs if _is_sound(store, pair)], known)
    names = [plan.object_of(store.manifest, job.pair, job.batches) for job in settled]
    due = {
        name: job
        for name, job in zip(names, settled, strict=True)
        if store.objects.damaged(file_name(name, table) for table in TABLES)
    }
    for chunk in jobs.chunks(store.manifest, list(due.values())):
        _write(store, chunk)
    stored = {name for name in names if store.objects.has(name, "scorecard")}
    if not stored:
        return []
    cards = store.objects.scan(stored, "scorecard")
    query = f"SELECT object::VARCHAR, list(split ORDER BY split) FROM {cards} GROUP BY 1"
    splits, found = dict(store.con.execute(query).fetchall()), []
    for name, job in zip(names, settled, strict=True):
        has_looked = results.look_of(job) in store.manifest.looks
        own = [split for split in splits.get(name, ()) if split != "test" or has_looked]
        if "test" in own:
            results.note_look(store, job)  # for the seals of any batch that only it covers
        found += [(job, own)] * bool(own)
    return found


def _is_sound(store: Store, pair: Pair) -> bool:
    shards = pair.revision.shards.values()
    return all(store.objects.has(part.object, "predictions") for part in shards)


def _settle(store: Store, pairs: Sequence[Pair], known: Sequence[Rescored | Result]) -> list[Job]:
    if not pairs:
        return []
    # Matching and tuning tell pairs apart by their model's name.
    named = {f"{pair.model}@{pair.revision.number}": pair for pair in pairs}
    matched, summaries = jobs.match(store, [replace(p, model=name) for name, p in named.items()])
    rules = {each.object: each for each in known}
    settled, untuned = [], []
    for job in (job for job in matched if job.batches):
        if same := rules.get(plan.object_of(store.manifest, job.pair, job.batches)):
            settled.append(replace(job, threshold=same.threshold, abstain_below=same.abstain_below))
        else:
            untuned.append(job)
    for chunk in jobs.chunks(store.manifest, untuned):
        settled += tuning.tune(store, chunk, summaries)
    return [
        replace(job, pair=named[job.pair.model])
        for job in settled
        if job.batches
        and (job.threshold is not None or plan.has_own_labels(store.rubric, job.pair.revision))
    ]


def _write(store: Store, chunk: Sequence[Job]) -> None:
    engine.compute(store, chunk)
    store.graph.relation("pair_outcomes")
    for (i,) in store.con.execute("SELECT DISTINCT pair FROM pair_scorecard").fetchall():
        name = plan.object_of(store.manifest, chunk[i].pair, chunk[i].batches)
        for table in TABLES:
            query = f"SELECT * EXCLUDE (pair) FROM pair_{table} WHERE pair = {i}"
            store.objects.write(name, table, query)
