"""Keeps every revision of a model scored on today's labels, and compared with the one before."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from fourcounts.base.database import rows
from fourcounts.base.metrics import ALL, SPLITS
from fourcounts.base.text import count
from fourcounts.deciding import matchups
from fourcounts.deciding.matchups import Matchup
from fourcounts.scoring import earlier_revisions, plan
from fourcounts.scoring.plan import Job
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import Manifest, Move, Rescored, Series
from fourcounts.store.store import Store
from fourcounts.validation import references

Subject = tuple[str, str]  # a model or its tuned form, and a reference version


def inputs(manifest: Manifest) -> dict[Subject, str | None]:
    """For each model with several revisions. None while its newest has no current result."""
    if not manifest.terms:
        return {}
    sources = {
        model: source
        for model, source in plan.entrants(manifest).items()
        if len(manifest.models[source].revisions) > 1
    }
    found: dict[Subject, str | None] = {}
    for version in references.names(manifest) if sources else ():
        current = {r.model: r for r in plan.current_results(manifest, version)}
        for model, source in sources.items():
            found[model, version] = None
            if model in current:
                earlier = manifest.models[source].revisions[:-1]
                pairs = (plan.pair_of(manifest, model, source, r.number, version) for r in earlier)
                found[model, version] = fingerprint(
                    current[model].verdict.fingerprint,
                    [plan.inputs_of(manifest, pair) for pair in pairs],
                    [look for look in manifest.looks if look.model == model],
                )
    return found


def update(store: Store, subjects: Iterable[Subject]) -> None:
    models = defaultdict(list)
    for model, version in subjects:
        models[version].append(model)
    for version, own in models.items():
        store.progress(f"Rescoring the revisions of {count(len(own), 'model')} on {version}")
        _update(store, version, own)
        store.commit()


def current_jobs(manifest: Manifest, model: str, version: str) -> list[Job]:
    """The job behind each revision's figures, if those are current."""
    wanted = inputs(manifest).get((model, version))
    for series in manifest.series:
        if (series.model, series.reference, series.fingerprint) == (model, version, wanted):
            source = plan.entrants(manifest)[model]
            return [
                Job(
                    plan.pair_of(manifest, model, source, each.revision, version),
                    each.batches,
                    each.threshold,
                    each.abstain_below,
                )
                for each in series.revisions
            ]
    return [job for name, job in plan.current_jobs(manifest, version).items() if name == model]


def _update(store: Store, version: str, models: list[str]) -> None:
    manifest = store.manifest
    before = [s for s in manifest.series if s.reference == version and s.model in models]
    known = [scored for series in before for scored in series.revisions]
    sources, newest = plan.entrants(manifest), plan.current_jobs(manifest, version)
    pairs = [
        plan.pair_of(manifest, model, sources[model], revision.number, version)
        for model in models
        for revision in manifest.models[sources[model]].revisions[:-1]
    ]
    scored = earlier_revisions.score(store, pairs, known)
    results = plan.current_results(manifest, version)
    scored += [(newest[r.model], r.splits) for r in results if r.object and r.model in models]
    found: dict[str, list[tuple[Job, Rescored]]] = {model: [] for model in models}
    for job, splits in sorted(scored, key=lambda each: each[0].pair.revision.number):
        found[job.pair.model].append((job, _rescored(manifest, job, splits)))
    _compare(store, found.values(), known)
    wanted = inputs(manifest)
    manifest.series = [series for series in manifest.series if series not in before] + [
        Series(
            model=model,
            reference=version,
            rubric_version=store.rubric.version,
            fingerprint=str(wanted[model, version]),
            revisions=[rescored for _, rescored in own],
        )
        for model, own in found.items()
    ]


def _rescored(manifest: Manifest, job: Job, splits: list[str]) -> Rescored:
    batches = manifest.references[job.pair.reference].batches
    return Rescored(
        revision=job.pair.revision.number,
        object=plan.object_of(manifest, job.pair, job.batches),
        splits=splits,
        batches=job.batches,
        reference_objects=[batches[name].object for name in job.batches],
        threshold=job.threshold,
        abstain_below=job.abstain_below,
    )


def _compare(
    store: Store, series: Iterable[list[tuple[Job, Rescored]]], known: list[Rescored]
) -> None:
    """Fills in each revision's `moves`. Answering an item for the first time fixes nothing."""
    made = {move.inputs: move for scored in known for move in scored.moves.values()}
    due: list[tuple[Matchup, Rescored, str]] = []
    for own, split in itertools.product(series, SPLITS):
        in_split = [(job, scored) for job, scored in own if split in scored.splits]
        for (old_job, old), (job, new) in itertools.pairwise(in_split):
            name = fingerprint(old.revision, old.object, new.object, split)
            if name in made:
                new.moves[split] = made[name]
            else:
                due.append(
                    (Matchup(replace(old_job, leaves_out=("missing",)), job, split), new, name)
                )
    if not due:
        return

    def count_moves(first: int) -> None:
        query = store.graph.select("revisions/revision_moves", first=first)
        store.graph.gather("counted_moves", query, is_first=not first)

    matchups.judge(store, [matchup for matchup, *_ in due], on_paired=count_moves)
    rubric = store.rubric
    metric, class_ = rubric.figure(rubric.ranking_metric)
    query = "FROM verdicts WHERE (metric, class, weighting, slice) = ($1, $2, $3, $4)"
    judged = rows(store.con, query, metric, class_ or ALL, rubric.headline_weighting, ALL)
    verdicts = {row["pair"]: row for row in judged}
    counts = {row.pop("pair"): row for row in rows(store.con, "FROM counted_moves")}
    for i, (matchup, scored, name) in enumerate(due):
        previous = matchup.baseline.pair.revision.number
        move = Move(inputs=name, previous_revision=previous, **counts.get(i, {}))
        if move.n_compared:
            row = verdicts.get(i, {})
            move.verdict, move.difference = row.get("verdict", "unclear"), row.get("difference")
            move.difference_low, move.difference_high = row.get("ci_low"), row.get("ci_high")
            move.is_costly_trade = row.get("trade_severity") == "high"
        scored.moves[matchup.split] = move
