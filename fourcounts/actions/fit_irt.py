"""Fits a scale or chooses a compact set in an evaluation folder, and publishes it."""

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.base.text import suggestion
from fourcounts.deciding import standings
from fourcounts.deciding.question import can_score
from fourcounts.scoring import jobs, plan, results
from fourcounts.store.manifest import ChosenSet, Manifest, now
from fourcounts.store.store import Progress, Store, read_manifest, writing
from fourcounts.studies import compact_set, registry
from fourcounts.validation import references
from fourcounts.warehouse.publish import publish


def version(project: Project, name: str | None) -> str:
    """The named reference version, or the latest."""
    if not (known := references.names(read_manifest(project))):
        raise InputError(f"Nothing has been run in {project.root} yet. Run `fourcounts run`.")
    if name is not None and name not in known:
        raise InputError(f"There is no reference version `{name}`. {suggestion(name, known)}")
    return name or known[-1]


def fit_scale(project: Project, reference: str, kind: str | None, progress: Progress) -> None:
    with writing(project, progress) as store:
        manifest = store.manifest
        _require_usable(manifest, reference)
        batches = list(manifest.references[reference].batches)
        request = {"kind": kind, "batches": batches, "asked_at": now()}
        manifest.study_requests.setdefault("irt", {})[reference] = request
        _publish(store, project)


def choose_compact(
    project: Project,
    reference: str,
    size: int,
    split: str | None,
    separator: str | None,
    progress: Progress,
) -> None:
    with writing(project, progress) as store:
        manifest = store.manifest
        _require_usable(manifest, reference)
        progress(f"Choosing {size:,} items of {reference}, and trying them on held-out models")
        request = compact_set.request(store, reference, size, split, separator)
        manifest.study_requests.setdefault("compact", {})[reference] = request
        chosen = ChosenSet(reference=reference, items=request["items"])
        if chosen not in manifest.compact_sets:
            manifest.compact_sets.append(chosen)
            _withdraw_scorecards(store)
        _publish(store, project)


def _withdraw_scorecards(store: Store) -> None:
    """Of models that were run on the set before this store knew of it, as in a new clone."""
    manifest = store.manifest
    scored = {(result.model, result.reference) for result in manifest.results if result.object}
    pairs = [pair for pair in plan.usable_pairs(manifest) if pair.key in scored]
    for reference in dict.fromkeys(pair.reference for pair in pairs):
        matched, _ = jobs.match(store, [pair for pair in pairs if pair.reference == reference])
        results.score(store, [job.pair for job in matched if job.compact_batches])
    standings.update(store, standings.pending(manifest))


def _require_usable(manifest: Manifest, reference: str) -> None:
    if not can_score(manifest, reference):
        raise InputError(
            f"The rubric or the references {reference} are refused or unchecked. "
            "Run `fourcounts run`, and put right what it reports."
        )


def _publish(store: Store, project: Project) -> None:
    for study in registry.pending(store.manifest):
        registry.update(store, study)
    publish(store, project)
