"""Finds the jobs that answer a question about some models."""

from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.scoring import jobs, plan
from fourcounts.scoring.plan import Job
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.validation import predictions, references


def job_of(store: Store, model: ModelRef, question: Question) -> Job:
    manifest, reference = store.manifest, question.reference
    if not references.is_usable(manifest, reference):
        raise InputError(
            f"`{model}` cannot be scored on {reference} while the rubric or those references are "
            "refused or unchecked. Run `fourcounts run`, and put right what it reports."
        )
    source = plan.entrants(manifest).get(model.name)
    if source is None:
        raise InputError(f"`{model}` is not scored under this rubric. Run `fourcounts run`.")
    pair = plan.pair_of(manifest, model.name, source, model.revision, reference)
    return jobs.within(jobs.settle(store, pair), question.since, question.until)


def required_job(store: Store, model: ModelRef, question: Question) -> Job:
    job = job_of(store, model, question)
    if job.compact_batches:
        raise InputError(
            f"`{model}` was run on a compact set alone, which gives an estimate and no score. "
            "See `fourcounts compact --estimates`, or run it on every item."
        )
    if not job.batches:
        window = " in those batches" if question.since or question.until else ""
        raise InputError(
            f"`{model}` has no prediction for an item of {question.reference}{window}."
        )
    return job


def is_stale(manifest: Manifest, model: ModelRef) -> bool:
    """Whether newer predictions under the model's name are refused, unchecked or unpublished."""
    source = plan.entrants(manifest).get(model.name, model.name)
    return model.is_newest and (
        not predictions.is_usable(manifest, source)
        or manifest.models[source].revisions[-1].number != model.revision
    )


def misalignment(manifest: Manifest, model: ModelRef, reference: str) -> str | None:
    """Why an earlier revision's answers no longer belong to their items, if they do not."""
    source = manifest.models.get(plan.entrants(manifest).get(model.name, ""))
    earlier = [r for r in source.revisions[:-1] if r.number == model.revision] if source else []
    if any(map(manifest.references[reference].has_moved_since, earlier)):
        return f"rows have moved under their ids since `{model}`, so its answers are to other rows"
    return None


def splits_of(store: Store, reference: str, batches: list[str]) -> list[str]:
    """The splits of some batches that have items to score, the most held-out last."""
    manifest = store.manifest
    parts = [manifest.references[reference].batches[name].object for name in batches]
    if not parts:
        return []
    load_rubric(store.graph, store.rubric)
    store.graph.provide("asked_references", store.objects.scan(parts, "references"))
    found = store.run("deciding/comparing/labelled_splits").fetchall()
    allowed = SPLITS if manifest.in_force.scores_test else SPLITS[:-1]
    return [split for split in allowed if (split,) in found]
