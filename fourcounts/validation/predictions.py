"""Checks each model's shards, and accepts them as its newest revision if they pass."""

from collections.abc import Iterable, Mapping

from fourcounts.base.text import count, natural_key
from fourcounts.expectations.runner import judge
from fourcounts.rubric.model import Rubric
from fourcounts.staging.views import has_scores, load_predictions
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Model, Part, Revision, Verdict, now
from fourcounts.store.store import Store
from fourcounts.validation import parts
from fourcounts.validation.prediction_checks import MATCHES, reference_objects, summarise


def names(manifest: Manifest) -> list[str]:
    """Every model that is stored or has a file."""
    stored = {name for name, model in manifest.models.items() if model.revisions}
    return sorted(stored | manifest.names_in_files("predictions"), key=natural_key)


def pending(manifest: Manifest) -> list[str]:
    return [
        name
        for name in names(manifest)
        if not manifest.rubric_verdict.refused
        and not parts.is_unreadable(manifest, "predictions", name)
        and _record(manifest, name).verdict.fingerprint != _fingerprint(manifest, name)
    ]


def is_usable(manifest: Manifest, name: str) -> bool:
    """Whether the newest revision is what the files hold, and passed under this rubric."""
    verdict = _record(manifest, name).verdict
    return (
        not verdict.refused
        and not parts.is_unreadable(manifest, "predictions", name)
        and verdict.fingerprint == _fingerprint(manifest, name)
    )


def check(store: Store, models: Iterable[str]) -> None:
    manifest = store.manifest
    candidates = {
        name: parts.candidate(store, "predictions", name, _accepted(manifest, name))
        for name in sorted(set(models) & set(pending(manifest)), key=natural_key)
    }
    if not candidates:
        return
    store.progress(f"Checking the predictions of {count(len(candidates), 'model')}")
    summaries = summarise(store, candidates)
    for name, checks in judge("predictions", summaries).items():
        model = manifest.models.setdefault(name, Model(first_seen_at=now()))
        model.verdict = Verdict(input=summaries[name].input, checks=checks)
        model.awaits_references = (
            model.verdict.failed(MATCHES) or MATCHES in summaries[name].skipped
        )
        if not model.verdict.refused:
            _accept(store, model, candidates[name])
        model.verdict.fingerprint = _fingerprint(manifest, name)
    store.commit()


def _accept(store: Store, model: Model, shards: dict[str, Part]) -> None:
    """A new shard extends the newest revision. A changed answer or threshold starts another."""
    revision = Revision(
        number=model.last_revision + 1,
        created_at=now(),
        shards=shards,
        has_duplicates=model.verdict.failed("no_duplicate_rows"),
        threshold=_fixed_threshold(store.rubric, shards),
    )
    newest = model.revisions[-1] if model.revisions else None
    if newest and newest.threshold == revision.threshold and not _differ(store, newest, shards):
        newest.shards, newest.has_duplicates = shards, revision.has_duplicates
    else:
        model.revisions.append(revision)
        model.last_revision = revision.number


def _differ(store: Store, revision: Revision, shards: Mapping[str, Part]) -> bool:
    old = revision.shards
    left = {key: part for key, part in old.items() if part != shards.get(key)}
    if not left:
        return False
    rewritten = {key: shards[key] for key in left if key in shards}
    added = {key: part for key, part in shards.items() if key not in old}
    groups = {"left": left, "rewritten": rewritten, "added": added}
    load_predictions(store, groups, view="revised_rows")
    return store.run("ingest/answers_differ").fetchall() == [(True,)]


def _fixed_threshold(rubric: Rubric, shards: Mapping[str, Part]) -> float | None:
    if not any(has_scores(part, rubric) for part in shards.values()):
        return None
    own = [part.threshold for part in shards.values() if part.threshold is not None]
    return own[-1] if own else rubric.threshold.fixed if rubric.threshold else None


def _record(manifest: Manifest, name: str) -> Model:
    return manifest.models.get(name) or Model(first_seen_at="")


def _accepted(manifest: Manifest, name: str) -> dict[str, Part]:
    revisions = _record(manifest, name).revisions
    return revisions[-1].shards if revisions else {}


def _fingerprint(manifest: Manifest, name: str) -> str:
    return fingerprint(
        _accepted(manifest, name) | parts.present(manifest, "predictions", name),
        manifest.in_force.sha256,
        reference_objects(manifest) if _record(manifest, name).awaits_references else None,
        code(),
    )
