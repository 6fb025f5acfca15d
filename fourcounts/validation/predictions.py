"""Checks each model's shards, and accepts them as its newest revision if they pass."""

from collections.abc import Sequence

from fourcounts.base.text import count, natural_key
from fourcounts.expectations.runner import run_checks
from fourcounts.store import retention
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Model, Verdict, now
from fourcounts.store.store import Store
from fourcounts.validation import parts, revisions
from fourcounts.validation.prediction_checks import reference_objects, summarise


def names(manifest: Manifest) -> list[str]:
    """Every model that is stored or has a file."""
    stored = {name for name, model in manifest.models.items() if model.revisions}
    return sorted(stored | manifest.names_in_files("predictions"), key=natural_key)


def inputs_of(manifest: Manifest, name: str) -> str | None:
    """Changes with anything that the model's checks depend on. None while they cannot be run."""
    if manifest.rubric_verdict.refused or parts.is_unreadable(manifest, "predictions", name):
        return None
    awaits_references = name in manifest.models and manifest.models[name].awaits_references
    return fingerprint(
        retention.present(manifest, "predictions", name),
        retention.retained(manifest, "predictions", name),
        manifest.in_force.sha256,
        reference_objects(manifest) if awaits_references else None,
        code(),
    )


def is_usable(manifest: Manifest, name: str) -> bool:
    """Whether the newest revision is what the files hold, and passed under this rubric."""
    return name in manifest.models and manifest.models[name].verdict.accepts(
        inputs_of(manifest, name)
    )


def check(store: Store, models: Sequence[str]) -> None:
    manifest = store.manifest
    store.progress(f"Checking the predictions of {count(len(models), 'model')}")
    kept = {name: revisions.kept_shards(store, name) for name in models}
    candidates = {n: kept[n] | retention.present(manifest, "predictions", n) for n in models}
    summaries = summarise(store, candidates)
    for name, checks in run_checks("predictions", summaries).items():
        model = manifest.models.setdefault(name, Model(first_seen_at=now()))
        model.verdict = Verdict(input=summaries[name].input, checks=checks)
        model.awaits_references = summaries[name].awaits_references
        parts.advise_on_deleted(model.verdict, "predictions", name, kept[name])
        if not model.verdict.refused:
            revisions.accept(store, name, candidates[name])
        model.verdict.fingerprint = inputs_of(manifest, name) or ""
    store.commit()
