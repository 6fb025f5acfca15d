"""Scores pairs, checks the outcome, and records each result in the store."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from fourcounts.base.metrics import OUTCOMES
from fourcounts.base.text import count
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import Finding, Summary, run_checks
from fourcounts.scoring import engine, history, jobs, plan, tuning
from fourcounts.scoring.plan import Job, Pair
from fourcounts.store.manifest import Failure, Look, Part, Result, Verdict
from fourcounts.store.store import Store
from fourcounts.validation import seals

_RESULTS = (*engine.TABLES, "threshold_curve")
TABLES = ("outcomes", *_RESULTS)


@dataclass(frozen=True)
class Task:
    """Jobs on one reference version, and what has been found of each so far."""

    jobs: list[Job]
    summaries: dict[str, Summary]


@dataclass(frozen=True)
class Worked:
    splits: list[tuple[Job, list[str]]]  # each job, now with its thresholds, and what it scored
    summaries: dict[str, Summary]


class Workers(Protocol):
    """Other processes that call `work`."""

    def size(self) -> int: ...

    def work(self, tasks: Sequence[Task]) -> Iterator[Worked]: ...


def score(store: Store, pairs: Sequence[Pair], workers: Workers | None = None) -> None:
    """Commits after each task, so an interrupted backfill goes on from there."""
    for reference in dict.fromkeys(pair.reference for pair in pairs):
        group = [pair for pair in pairs if pair.reference == reference]
        store.progress(f"Scoring {count(len(group), 'model')} on references {reference}")
        matched, summaries = jobs.match(store, group)
        tasks = [
            Task(chunk, {job.pair.model: summaries[job.pair.model] for job in chunk})
            for chunk in jobs.chunks(store.manifest, matched, 2 * workers.size() if workers else 1)
        ]
        done = 0
        for worked in workers.work(tasks) if workers else (work(store, task) for task in tasks):
            _accept(store, worked)
            done += len(worked.splits)
            if done < len(group):
                store.progress(f"Scored {done:,} of {len(group):,} on references {reference}")


def score_unchecked(store: Store, settled: Sequence[Job]) -> None:
    """For a store that keeps nothing: other revisions, or fewer batches, of checked inputs."""
    for chunk in jobs.chunks(store.manifest, settled):
        tuning.no_curves(store)
        splits = _compute(store, chunk)
        for job, scored in zip(chunk, splits, strict=True):
            _record(store, job, Verdict(), scored)


def work(store: Store, task: Task) -> Worked:
    """Writes the task's objects, and leaves the manifest alone."""
    manifest, summaries = store.manifest, task.summaries
    earlier = {result.object: result for result in manifest.results if result.object}
    done: list[tuple[Job, list[str]]] = []
    fresh = []
    for job in task.jobs:
        if same := earlier.get(plan.object_of(manifest, job.pair, job.batches)):
            found = {c.name: Finding(c.n_failing, c.examples) for c in same.verdict.checks}
            summaries[job.pair.model].findings = found | summaries[job.pair.model].findings
            rule = replace(job, threshold=same.threshold, abstain_below=same.abstain_below)
            done.append((rule, same.splits))
        elif job.batches:
            fresh.append(job)
        else:
            done.append((job, []))
    fresh = tuning.tune(store, fresh, summaries)
    if any(job.batches for job in fresh):
        done += zip(fresh, _compute(store, fresh), strict=True)
        own = {str(i): summaries[job.pair.model] for i, job in enumerate(fresh)}
        abstains_below = store.rubric.abstain_below is not None
        collect(store, own, "scores", outcomes=OUTCOMES, abstains_below=abstains_below)
        if store.graph.shared["drawn_splits"]:
            collect(store, own, "hidden_non_answers")
    else:
        done += [(job, []) for job in fresh]
    return Worked(done, summaries)


def _accept(store: Store, worked: Worked) -> None:
    manifest, summaries = store.manifest, worked.summaries
    verdicts = run_checks("scores", summaries)
    for job, splits in worked.splits:
        model, inputs = job.pair.model, plan.inputs_of(manifest, job.pair)
        verdict = Verdict(input=summaries[model].input, fingerprint=inputs, checks=verdicts[model])
        _record(store, job, verdict, splits)
    store.commit()


def _compute(store: Store, fresh: Sequence[Job]) -> list[list[str]]:
    """Stores each job's tables. Returns the splits that were scored for each."""
    engine.compute(store, fresh)
    query = "SELECT pair, list(split ORDER BY split) FROM pair_scorecard GROUP BY pair"
    splits = dict(store.con.execute(query).fetchall())
    names = {i: plan.object_of(store.manifest, fresh[i].pair, fresh[i].batches) for i in splits}
    for table in _RESULTS:
        rows_of = f"SELECT * EXCLUDE (pair) FROM pair_{table}"
        if not store.con.execute(f"{rows_of} LIMIT 1").fetchall():
            store.objects.write_empty(names.values(), table, rows_of)
        else:
            for i, name in names.items():
                store.objects.write(name, table, f"{rows_of} WHERE pair = {i}")
    if store.objects.has_folder:
        _write_outcomes(store, names)
    else:

        def write() -> None:
            engine.judge_items(store, fresh)
            _write_outcomes(store, names)

        store.objects.write_when_read(names.values(), "outcomes", write)
    return [splits.get(i, []) for i in range(len(fresh))]


def _write_outcomes(store: Store, names: Mapping[int, str]) -> None:
    outcomes = store.graph.relation("pair_outcomes")
    for i, name in names.items():
        query = f"SELECT * EXCLUDE (pair) FROM {outcomes} WHERE pair = {i}"
        store.objects.write(name, "outcomes", query)


def look_of(job: Job) -> Look:
    look = Look(model=job.pair.model, revision=job.pair.revision.number)
    if job.pair.is_tuned:
        look.rule, look.reference = f"{job.threshold} {job.abstain_below}", job.pair.reference
    return look


def note_look(store: Store, job: Job) -> None:
    """Counts a look at the test split, and seals the rows that were looked at."""
    manifest, pair = store.manifest, job.pair
    if (look := look_of(job)) not in manifest.looks:
        manifest.looks.append(look)
    if manifest.in_force.frozen:
        manifest.seals += seals.new_seals(
            store, pair.reference, _batches(store, job), manifest.seals
        )


def _record(store: Store, job: Job, verdict: Verdict, splits: list[str]) -> None:
    manifest, terms, pair = store.manifest, store.manifest.in_force, job.pair
    manifest.failures = [f for f in manifest.failures if (f.model, f.reference) != pair.key]
    if verdict.refused:
        failure = Failure(model=pair.model, reference=pair.reference, verdict=verdict)
        manifest.failures.append(failure)
        return
    if "test" in splits:
        note_look(store, job)
    batches = _batches(store, job)
    result = Result(
        model=pair.model,
        revision=pair.revision.number,
        reference=pair.reference,
        object=plan.object_of(manifest, pair, job.batches) if splits else None,
        splits=splits,
        batches=job.batches,
        compact_batches=job.compact_batches,
        n_unmatched=job.n_unmatched,
        threshold=job.threshold,
        abstain_below=job.abstain_below,
        objective=tuning.objective_of(terms.rubric, job),
        rubric_version=terms.rubric.version,
        rubric_sha256=terms.sha256,
        frozen=terms.frozen,
        earlier_freezes=terms.earlier_freezes,
        references_sha256=_sha256(batches),
        predictions_sha256=_sha256(pair.revision.shards),
        reference_objects=[part.object for part in batches.values()],
        verdict=verdict,
    )
    result.repeats = history.repeated(store, result)
    was_waiting = any(r.awaits_gate for r in manifest.results if (r.model, r.reference) == pair.key)
    manifest.results = [r for r in manifest.results if (r.model, r.reference) != pair.key]
    manifest.results.append(result)
    result.awaits_gate = was_waiting or result in manifest.unpublished()


def _batches(store: Store, job: Job) -> dict[str, Part]:
    return {b: store.manifest.references[job.pair.reference].batches[b] for b in job.batches}


def _sha256(parts: Mapping[str, Part]) -> str:
    """A file's own hash. For several files, the hash of their sorted hashes."""
    hashes = sorted(part.sha256 for part in parts.values())
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
