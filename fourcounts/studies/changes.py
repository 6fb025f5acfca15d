"""Compares each reference version with the one before: its items, and the scores that they give."""

import functools
import itertools
from collections.abc import Iterable
from dataclasses import replace

from fourcounts.scoring import engine, jobs, plan
from fourcounts.scoring.plan import Job
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.staging.views import load_references
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, VersionStep
from fourcounts.store.store import Store
from fourcounts.validation import references


def neighbours(manifest: Manifest) -> dict[str, str]:
    """The version before each one."""
    return {newer: older for older, newer in itertools.pairwise(references.accepted(manifest))}


def inputs_of(manifest: Manifest, older: str, newer: str) -> str | None:
    """None while either version is refused. The step then keeps its last figures."""
    if not all(references.is_usable(manifest, name) for name in (older, newer)):
        return None
    step = manifest.steps.get(newer)
    impacts = sorted(_impacts(manifest, step, newer)) if step else []
    return fingerprint(_changes_name(manifest, older, newer), impacts)


def recorded(step: VersionStep) -> str:
    return fingerprint(step.changes, sorted(step.impacts.values()))


def update(store: Store, versions: Iterable[str]) -> None:
    manifest = store.manifest
    for newer in versions:
        older = neighbours(manifest)[newer]
        store.progress(f"Comparing references {newer} with {older}")
        step = manifest.steps.get(newer)
        stored = set(step.impacts.values()) if step else set()
        if not step or step.changes != _changes_name(manifest, older, newer):
            step = _compare_items(store, older, newer)
        due = _impacts(manifest, step, newer)
        fresh = [job for name, job in due.items() if name not in stored]
        for chunk in jobs.chunks(manifest, fresh):
            _relabel(store, older, chunk, {id(job): name for name, job in due.items()})
        step.impacts = {job.pair.model: name for name, job in due.items()}
        manifest.steps[newer] = step
        store.commit()


def _rows_of(manifest: Manifest, version: str) -> dict[str, str]:
    return {name: part.object for name, part in manifest.references[version].batches.items()}


def _changes_name(manifest: Manifest, older: str, newer: str) -> str:
    terms = manifest.in_force
    rows = [(name, _rows_of(manifest, name)) for name in (older, newer)]
    rubric = (terms.sha256, terms.scores_test, terms.rubric.labels, terms.rubric.version)
    return fingerprint(rows, rubric, code())


def _impacts(manifest: Manifest, step: VersionStep, newer: str) -> dict[str, Job]:
    """The job of each model that has items in both versions, by the name of its object."""
    found = {}
    shared = (step.older, _rows_of(manifest, step.older), code())
    for model, whole in plan.current_jobs(manifest, newer).items():
        if batches := [b for b in whole.batches if b in step.shared_batches]:
            scores = plan.object_of(manifest, whole.pair, batches)
            name = fingerprint(model, scores, whole.threshold, whole.abstain_below, shared)
            found[name] = replace(whole, batches=batches)
    return found


def _load(store: Store, version: str, view: str) -> None:
    record = store.manifest.references[version]
    load_references(store, record.batches, view=view, dedupe=record.has_duplicates)


def _compare_items(store: Store, older: str, newer: str) -> VersionStep:
    load_rubric(store.graph, store.rubric)
    _load(store, older, "earlier_rows")
    _load(store, newer, "later_rows")
    name = _changes_name(store.manifest, older, newer)
    store.objects.write(
        name,
        "reference_changes",
        store.graph.select("changes/changed_references", older=older, newer=newer),
    )
    shared = [batch for (batch,) in store.run("changes/shared_batches").fetchall()]
    return VersionStep(
        older=older, rubric_version=store.rubric.version, changes=name, shared_batches=shared
    )


def _relabel(store: Store, older: str, chunk: list[Job], names: dict[int, str]) -> None:
    """Scores the shared items twice. All but their labels is the newer version's both times."""

    def use_labels(view: str) -> None:
        _load(store, older, "earlier_rows")
        _load(store, chunk[0].pair.reference, "later_rows")
        store.graph.define("changes/relabelled_rows", alias="reference_rows", view=view)
        store.graph.relation("reference_rows")
        store.graph.relation("prediction_rows")

    for view in ("earlier_rows", "later_rows"):
        engine.judge_items(store, chunk, functools.partial(use_labels, view))
        for each in engine.passes(store):
            query = store.graph.select("scoring/marts/label_metrics")
            store.graph.gather(f"{view}_metrics", query, is_first=each.is_first)
    figures = store.rubric.ranked_figures
    for i, job in enumerate(chunk):
        query = store.graph.select(
            "changes/relabelling_impact", pair=i, figures=figures, batches=job.batches
        )
        store.objects.write(names[id(job)], "reference_impact", query)
