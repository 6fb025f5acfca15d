"""What has changed in the folder since the warehouse was published."""

import contextlib

from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.project import Project
from fourcounts.base.text import listing, natural_key
from fourcounts.ingest import files
from fourcounts.ingest.discovery import discover, read_settings
from fourcounts.rubric.keys import Gate
from fourcounts.rubric.meaning import meaning_of, sha256_of
from fourcounts.scoring import plan
from fourcounts.store.checksums import Verifier
from fourcounts.store.manifest import KINDS, Manifest
from fourcounts.store.store import read_manifest
from fourcounts.validation import features, references, terms
from fourcounts.warehouse import stamp
from fourcounts.warehouse.publish import is_behind, is_pending


def changed_files(project: Project) -> list[str]:
    """Nothing where the warehouse was copied without its folder."""
    if not project.rubric.exists():
        return []
    try:
        manifest = read_manifest(project)
        changed = ["the rubric or its lock"] * terms.is_pending(
            manifest, *terms.read_terms(project)
        )
        changed += dict.fromkeys(s.shown for s in files.changed(manifest, discover(project)))
    except StoreError:
        return ["its store, which is now unreadable"]
    except InputError:
        return ["rubric.yaml, rubric.lock, sources.yaml or a suite, which is now unreadable"]
    # `freeze`, an interrupted run and a single asset all change the store without publishing.
    return changed or ["what was last read or scored"] * is_behind(manifest, project)


def certify(project: Project) -> None:
    """Stamps a folder that is up to date and sound. With no stamp, reading is only slower."""

    def named() -> tuple[list[str], list[str]]:
        settings = read_settings(project)
        placed = [e.path for kind in KINDS for e in settings.entries(kind).values() if e.path]
        return placed, read_manifest(project).published.objects

    if stamp.holds(project):
        return
    with contextlib.suppress(InputError, OSError):
        # Taken before the checks, so that it fails for a file that changes during them.
        placed, objects = named()
        taken = stamp.take(project, placed, objects)
        if (
            taken
            and named() == (placed, objects)
            and not is_pending(read_manifest(project), project)
            and all(map(Verifier(project.store / "objects").is_sound, objects))
            and not changed_files(project)
        ):
            stamp.save(project, taken)


def gates_and_doubts(
    project: Project, manifest: Manifest, models: list[str], reference: str, *, wants_latest: bool
) -> tuple[list[Gate], list[str]]:
    """The rules as rubric.yaml has them now, and each change that bears on a gate."""
    rubric, lock = terms.read_terms(project)
    old = manifest.in_force
    is_same = (
        (sha256_of(meaning_of(rubric)), rubric.version) == (old.sha256, old.rubric.version)
        and rubric.slices == old.rubric.slices
        and any(freeze.version == rubric.version for freeze in lock.freezes) == old.frozen
    )
    changed = [] if is_same else ["the rubric or its lock"]
    sources = {plan.entrants(manifest).get(name) for name in models}
    for source in files.changed(manifest, discover(project)):
        known = manifest.files.get(source.key)
        if source.kind == "annotations":
            matters = features.needs_annotations(manifest)
        elif source.kind == "references":
            matters = source.name == reference or (
                wants_latest and _is_after(source.name, reference)
            )
        else:  # a new file, or one with a `model` column, may now hold any model
            matters = known is None or list(known.parts) != [source.name] or source.name in sources
        changed += [source.shown] * matters
    doubts = [f"stale: {listing(changed, 3)} changed since the last `fourcounts run`"] * bool(
        changed
    )
    newer = [name for name in references.names(manifest) if _is_after(name, reference)]
    if wants_latest and newer:
        doubts.append(f"stale: the newer references {newer[-1]} are refused or unchecked")
    return (rubric if is_same else old.rubric).gates, doubts


def _is_after(name: str, other: str) -> bool:
    return natural_key(name) > natural_key(other)
