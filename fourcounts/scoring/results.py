"""Scores pairs, checks the outcome, and records each result in the store."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from fourcounts.database import Row, rows
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import MAX_EXAMPLES, Finding, Summary, judge
from fourcounts.ingest import seals
from fourcounts.metrics import HEADLINE, OUTCOMES, SPLITS
from fourcounts.scoring import engine, plan
from fourcounts.scoring.plan import Job, Pair
from fourcounts.store.manifest import Failure, Look, Manifest, Part, Result, Verdict
from fourcounts.store.store import Store
from fourcounts.text import count, natural_key

# Models are scored together up to this many items, and committed together.
ITEMS_IN_A_CHUNK = 2_000_000

_UNMATCHED, _UNCOVERED = "predictions_match_items", "batches_are_covered"


def score(store: Store, pairs: Sequence[Pair]) -> None:
    for reference in dict.fromkeys(pair.reference for pair in pairs):
        group = [pair for pair in pairs if pair.reference == reference]
        store.progress(f"Matching {count(len(group), 'model')} to references {reference}")
        matched = _match(store, group)
        done = 0
        for chunk in _chunks(store.manifest, matched):
            done += len(chunk)
            store.progress(f"Scoring on {reference}: {done:,} of {count(len(group), 'model')}")
            _score_chunk(store, chunk)
            store.commit()


def _match(store: Store, pairs: Sequence[Pair]) -> list[tuple[Job, Summary]]:
    """Finds the batches that each model has rows in."""
    batches = sorted(store.manifest.references[pairs[0].reference].batches, key=natural_key)
    engine.load_inputs(store, {pair.model: pair for pair in pairs}, batches)
    summaries = {pair.model: Summary(f"{pair.model} on {pair.reference}") for pair in pairs}
    covered = defaultdict(set)
    for model, batch, n_rows, ids in store.run("scoring/coverage", most=MAX_EXAMPLES).fetchall():
        if batch is None:
            summaries[model].findings[_UNMATCHED] = Finding(n_rows, ids)
        else:
            covered[model].add(batch)
    for model, summary in summaries.items():
        summary.note(_UNCOVERED, [batch for batch in batches if batch not in covered[model]])
    return [
        (
            Job(
                pair,
                [b for b in batches if b in covered[pair.model]],
                pair.revision.threshold,
                store.rubric.fixed_abstain_below,
            ),
            summaries[pair.model],
        )
        for pair in pairs
    ]


def _chunks(
    manifest: Manifest, matched: list[tuple[Job, Summary]]
) -> Iterator[list[tuple[Job, Summary]]]:
    chunk: list[tuple[Job, Summary]] = []
    total = 0
    for job, summary in matched:
        batches = manifest.references[job.pair.reference].batches
        size = sum(batches[name].n_rows for name in job.batches)
        if chunk and total + size > ITEMS_IN_A_CHUNK:
            yield chunk
            chunk, total = [], 0
        chunk.append((job, summary))
        total += size
    yield chunk


def _score_chunk(store: Store, chunk: list[tuple[Job, Summary]]) -> None:
    manifest = store.manifest
    earlier = {result.object: result for result in manifest.results if result.object}
    fresh = []
    for job, summary in chunk:
        if same := earlier.get(plan.object_of(manifest, job.pair, job.batches)):
            for check in same.verdict.checks:
                if check.name not in (_UNMATCHED, _UNCOVERED):
                    summary.findings[check.name] = Finding(check.n_failing, check.examples)
        elif job.batches:
            fresh.append((job, summary))
    splits = {name: result.splits for name, result in earlier.items()}
    if fresh:
        splits |= _compute(store, fresh)
    verdicts = judge("scores", {job.pair.model: summary for job, summary in chunk})
    for job, summary in chunk:
        inputs = plan.inputs_of(manifest, job.pair)
        verdict = Verdict(input=summary.input, fingerprint=inputs, checks=verdicts[job.pair.model])
        name = plan.object_of(manifest, job.pair, job.batches)
        _record(store, job, verdict, name, splits.get(name, []))


def _compute(store: Store, fresh: list[tuple[Job, Summary]]) -> dict[str, list[str]]:
    """Stores each job's tables. Returns the splits that each new object holds."""
    jobs = [job for job, _ in fresh]
    engine.compute(store, jobs)
    collect(
        store.con,
        {str(i): summary for i, (_, summary) in enumerate(fresh)},
        "scores",
        outcomes=OUTCOMES,
        abstains_below=store.rubric.abstain_below is not None,
    )
    splits = {}
    found = store.con.execute(
        "SELECT pair, list(split ORDER BY split) FROM pair_scorecard GROUP BY 1"
    )
    for i, scored in found.fetchall():
        name = plan.object_of(store.manifest, jobs[i].pair, jobs[i].batches)
        splits[name] = scored
        for table in engine.TABLES:
            store.objects.write(
                name, table, f"SELECT * EXCLUDE (pair) FROM pair_{table} WHERE pair = {i}"
            )
    return splits


def _record(store: Store, job: Job, verdict: Verdict, name: str, splits: list[str]) -> None:
    manifest, terms, pair = store.manifest, store.manifest.in_force, job.pair
    manifest.failures = [f for f in manifest.failures if (f.model, f.reference) != pair.key]
    if verdict.refused:
        manifest.failures.append(
            Failure(model=pair.model, reference=pair.reference, verdict=verdict)
        )
        return
    batches = {b: manifest.references[pair.reference].batches[b] for b in job.batches}
    if "test" in splits:
        if (look := Look(model=pair.model, revision=pair.revision.number)) not in manifest.looks:
            manifest.looks.append(look)
        if terms.frozen:
            manifest.seals += seals.new_seals(store, pair.reference, batches, manifest.seals)
    result = Result(
        model=pair.model,
        revision=pair.revision.number,
        reference=pair.reference,
        object=name if splits else None,
        splits=splits,
        batches=job.batches,
        n_unmatched=next(check.n_failing for check in verdict.checks if check.name == _UNMATCHED),
        rubric_version=terms.rubric.version,
        rubric_sha256=terms.sha256,
        frozen=terms.frozen,
        earlier_freezes=terms.earlier_freezes,
        references_sha256=_sha256(batches),
        predictions_sha256=_sha256(pair.revision.shards),
        reference_objects=[part.object for part in batches.values()],
        verdict=verdict,
    )
    manifest.results = [r for r in manifest.results if (r.model, r.reference) != pair.key]
    manifest.results.append(result)


def _sha256(parts: Mapping[str, Part]) -> str:
    """A file's own hash. For several files, the hash of their sorted hashes."""
    hashes = sorted(part.sha256 for part in parts.values())
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()


def headlines(store: Store, pairs: Collection[tuple[str, str]]) -> dict[tuple[str, str], Row]:
    """The defined headline figures of some pairs, on the most held-out split of each."""
    objects = {
        (result.model, result.reference): result.object
        for result in store.manifest.results
        if result.object and (result.model, result.reference) in pairs
    }
    if not objects:
        return {}
    found = rows(store.con, f"FROM {store.objects.scan(objects.values(), 'scorecard')}")
    cards = {row["object"]: row for row in sorted(found, key=lambda r: SPLITS.index(r["split"]))}
    shown = ("split", "weighting", "n_items", "n_units", *HEADLINE, "tp", "fp", "fn", "tn")
    return {
        pair: {column: cards[name][column] for column in shown if cards[name][column] is not None}
        for pair, name in objects.items()
    }
