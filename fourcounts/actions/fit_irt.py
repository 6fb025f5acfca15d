"""Fits a scale or chooses a compact set in an evaluation folder, and publishes it."""

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.build.changing import changing
from fourcounts.store.manifest import ChosenSet, Manifest, now
from fourcounts.store.store import Progress, read_manifest
from fourcounts.studies import compact_set
from fourcounts.validation import references


def version(project: Project, name: str | None) -> str:
    """The named reference version, or the latest."""
    manifest = read_manifest(project)
    if not references.names(manifest):
        raise InputError(f"Nothing has been run in {project.root} yet. Run `fourcounts run`.")
    if name is not None:
        references.require(manifest, name)
    return name or str(references.default(manifest))


def fit_scale(project: Project, reference: str, kind: str | None, progress: Progress) -> None:
    with changing(project, progress) as store:
        manifest = store.manifest
        _require_usable(manifest, reference)
        batches = list(manifest.references[reference].batches)
        request = {"kind": kind, "batches": batches, "asked_at": now()}
        manifest.study_requests.setdefault("irt", {})[reference] = request


def choose_compact(
    project: Project,
    reference: str,
    size: int,
    split: str | None,
    separator: str | None,
    progress: Progress,
) -> None:
    with changing(project, progress) as store:
        manifest = store.manifest
        _require_usable(manifest, reference)
        progress(f"Choosing {size:,} items of {reference}, and trying them on held-out models")
        request = compact_set.request(store, reference, size, split, separator)
        manifest.study_requests.setdefault("compact", {})[reference] = request
        chosen = ChosenSet(reference=reference, items=request["items"])
        if chosen not in manifest.compact_sets:
            manifest.compact_sets.append(chosen)


def _require_usable(manifest: Manifest, reference: str) -> None:
    if not references.is_usable(manifest, reference):
        raise InputError(
            f"The rubric or the references {reference} are refused or unchecked. "
            "Run `fourcounts run`, and put right what it reports."
        )
