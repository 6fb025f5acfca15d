"""Puts a rubric in force, once it is checked against the lock."""

from fourcounts import settings_file
from fourcounts.expectations.runner import Summary, judge
from fourcounts.project import Project
from fourcounts.rubric.lock import Lock, read_lock
from fourcounts.rubric.meaning import differences, meaning_of, sha256_of
from fourcounts.rubric.model import Rubric
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import Manifest, Terms, Verdict
from fourcounts.store.store import Store


def read_terms(project: Project) -> tuple[Rubric, Lock]:
    return settings_file.load(Rubric, project.rubric), read_lock(project.lock)


def is_pending(manifest: Manifest, rubric: Rubric, lock: Lock) -> bool:
    return manifest.rubric_verdict.fingerprint != _fingerprint(rubric, lock)


def adopt(store: Store, rubric: Rubric, lock: Lock, *, hold_back: bool = True) -> Verdict:
    """A refused rubric leaves the one before in force, and blocks all scoring."""
    manifest = store.manifest
    # The store remembers the lock, so that deleting the file erases no look at the test split.
    manifest.freezes += [freeze for freeze in lock.freezes if freeze not in manifest.freezes]
    manifest.seals += [seal for seal in lock.seals if seal not in manifest.seals]
    first_freezes = {freeze.version: freeze for freeze in reversed(manifest.freezes)}
    versions = list(dict.fromkeys(freeze.version for freeze in manifest.freezes))

    meaning = meaning_of(rubric)
    summary = Summary("rubric.yaml")
    if freeze := first_freezes.get(rubric.version):
        summary.note("rubric_matches_lock", list(differences(freeze.meaning, meaning)))
    manifest.rubric_verdict = Verdict(
        input=summary.input,
        fingerprint=_fingerprint(rubric, lock),
        checks=judge("rubric", {"rubric": summary})["rubric"],
    )
    if not manifest.rubric_verdict.refused or manifest.terms is None:
        frozen = any(entry.version == rubric.version for entry in lock.freezes)
        manifest.terms = Terms(
            rubric=rubric,
            sha256=sha256_of(meaning),
            frozen=frozen and not manifest.rubric_verdict.refused,
            scores_test=not manifest.rubric_verdict.refused and (frozen or not hold_back),
            earlier_freezes=versions.index(rubric.version) if freeze else len(versions),
            seals=lock.seals,
        )
    store.commit()
    return manifest.rubric_verdict


def _fingerprint(rubric: Rubric, lock: Lock) -> str:
    return fingerprint(rubric.model_dump_json(), lock)
