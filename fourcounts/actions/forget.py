"""Removes a model, a revision or a reference version from the store, for good.

Looks at test, freezes and seals stay, so that forgetting never makes a test set seem fresh.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from fourcounts import publishing
from fourcounts.base.asking import revision_number
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.base.text import count, listing, suggestion
from fourcounts.build.changing import changing
from fourcounts.build.declared.results import SCORES
from fourcounts.build.stage import Build, Use
from fourcounts.build.stages import STAGES
from fourcounts.ingest import copies
from fourcounts.ingest.discovery import discover
from fourcounts.rubric.draws import read_draws
from fourcounts.scoring import plan
from fourcounts.store.manifest import Kind, Manifest, Publication, Verdict
from fourcounts.store.store import Progress, quiet, read_manifest
from fourcounts.validation import features, inherited_splits, predictions, references


@dataclass(frozen=True)
class Target:
    kind: Kind
    text: str  # a version, or a model as in `name`, `name@3` and `name@previous`
    even_promoted: bool = False


@dataclass
class Loss:
    """What goes, in words."""

    subject: str
    items: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def note(self, n: int, noun: str, plural: str | None = None) -> None:
        self.items += [count(n, noun, plural)] * bool(n)


def preview(project: Project, target: Target) -> Loss:
    """Changes nothing and takes no lock, so that an unanswered question blocks no run."""
    return _remove(project, read_manifest(project), target)


def remove(project: Project, target: Target, agreed: Loss, progress: Progress = quiet) -> None:
    with changing(project, progress) as store:
        if _remove(project, store.manifest, target) != agreed:
            raise InputError("The folder changed meanwhile, so nothing was forgotten. Try again.")
        project.report.unlink(missing_ok=True)  # first, so that no crash leaves it behind
        store.manifest.published = Publication()  # no grace for what the old file's views read
        copies.prune(project)


def _remove(project: Project, manifest: Manifest, target: Target) -> Loss:
    if target.kind == "references":
        loss = _remove_version(project, manifest, target.text)
    else:
        loss = _remove_model(project, manifest, target)
    if mirrors := publishing.targets(project).values():
        places = listing(map(publishing.shown, mirrors), 3)
        loss.warnings.append(f"What was published to {places} changes with the next run.")
    return loss


def _remove_version(project: Project, manifest: Manifest, name: str) -> Loss:
    references.require(manifest, name)
    known = references.names(manifest)
    loss = Loss(f"the reference version `{name}`")
    was_default = name == references.default(manifest)
    if version := manifest.references.get(name):
        loss.note(sum(part.n_rows for part in version.batches.values()), "reference row")
        loss.note(sum(each.n_items for each in version.edits), "label edit")
    if heirs := inherited_splits.heirs(manifest, name):
        loss.warnings.append(
            f"With no `split` column, {listing(heirs, 3)} will no longer hold back the items that "
            f"only `{name}` has in test. Add the column first, if they should stay in test."
        )
    partial = sorted({result.model for result in manifest.results if result.compact_batches})
    _drop_derived(manifest, loss, lambda use: use.reference == name)
    manifest.references.pop(name, None)
    recorded = [draw for draw in manifest.draws if draw in read_draws(project.draws)]
    manifest.draws = [d for d in manifest.draws if d.reference != name or d in recorded]
    if users := [v for v in known if v != name and features.annotated_version(manifest, v) == name]:
        loss.warnings.append(f"Its annotations stay, as they serve {listing(users, 3)} too.")
    else:
        loss.note(
            len(manifest.annotations.pop(name, {})), "file of annotations", "files of annotations"
        )
    for requests in manifest.study_requests.values():
        requests.pop(name, None)
    _drop_compact_sets(manifest, loss, name, partial)
    _drop_files(project, manifest, loss, "references", name)
    if any(seal.reference == name for seal in manifest.seals):
        loss.warnings.append(f"Its seals stay: a later `{name}` must have the same test rows.")
    if was_default:
        default = references.default(manifest)
        after = f"`{default}` becomes the latest" if default else "No references remain"
        loss.warnings.append(f"{after}.")
    return loss


def _remove_model(project: Project, manifest: Manifest, target: Target) -> Loss:
    name, number = _find(manifest, target.text)
    model = manifest.models.get(name)
    revisions = model.revisions if model else []
    kept = [revision for revision in revisions if number not in (None, revision.number)]
    gone = [revision for revision in revisions if number in (None, revision.number)]
    is_newest = not kept or kept[-1].number < gone[-1].number
    tuned = name + plan.TUNED
    forms = {name} if tuned in predictions.names(manifest) else {name, tuned}

    def is_gone(form: object, revision: object) -> bool:
        return form in forms and (not kept or revision == number)

    loss = Loss(f"revision {number} of `{name}`" if kept else f"the model `{name}`")
    if (promoted := manifest.promoted) and is_gone(promoted.model, promoted.revision):
        if not target.even_promoted:
            raise InputError(
                f"`{promoted.model}@{promoted.revision}` is promoted, and new models are gated "
                "against it. Promote another first, or add --even-promoted."
            )
        manifest.promoted = None
        loss.warnings.append("No model will be promoted, so runs will gate no new one.")
    loss.note(len(gone), "revision")
    rows = {part.object: part.n_rows for revision in gone for part in revision.shards.values()}
    loss.note(sum(rows.values()), "prediction")
    if any(r.model == tuned and is_gone(r.model, r.revision) for r in manifest.results):
        loss.items.append(f"its tuned form, `{tuned}`")
    _drop_derived(manifest, loss, lambda use: is_gone(use.model, use.revision))
    if model:  # the record stays, so that no revision's number is used twice
        model.revisions = kept
    if is_newest:
        if model:
            model.verdict, model.awaits_references = Verdict(), False
        _drop_files(project, manifest, loss, "predictions", name)
        if kept:
            loss.warnings.append(f"Revision {kept[-1].number} becomes the newest.")
    return loss


def _find(manifest: Manifest, text: str) -> tuple[str, int | None]:
    """A model, and the number of one revision unless all are meant."""
    known = predictions.names(manifest)
    if text in known:
        return text, None
    name, _, which = text.rpartition("@")
    if name not in known:
        for form in (text, name):
            if (source := form.removesuffix(plan.TUNED)) in known:
                raise InputError(
                    f"`{form}` is derived from `{source}`, and goes with it. Forget that, or take "
                    "the tuning out of the rubric."
                )
        raise InputError(f"There is no model `{text}`. {suggestion(name or text, known)}")
    numbers = [r.number for r in manifest.models[name].revisions] if name in manifest.models else []
    return name, revision_number(name, which, numbers)


def _drop_derived(manifest: Manifest, loss: Loss, is_gone: Callable[[Use], bool]) -> None:
    """Every record that was made from what goes, current or stale, and its history.

    A record that pools the models names none of them. Where it can be made again without the ones
    that go, it is left for that, since a study may build on its own earlier tables.
    """
    build = Build(STAGES, manifest)
    history, had_it = [], set()
    for entry in manifest.history:
        if is_gone(Use(entry.result.reference, entry.result.model, entry.result.revision)):
            had_it.add(entry.result.reference)
        else:
            history.append(entry)
    for stage in STAGES:
        if not stage.discard:
            continue
        inputs, pools = stage.inputs(build), SCORES.name in stage.reads
        gone = [
            key
            for key, record in stage.records(build).items()
            if any(map(is_gone, record.uses))
            or (pools and not key.model and key.reference in had_it and inputs.get(key) is None)
        ]
        for key in gone:
            stage.discard(manifest, key)
        if stage.noun:
            loss.note(len(gone), *stage.noun)
    loss.note(len(manifest.history) - len(history), "entry of history", "entries of history")
    manifest.history = history


def _drop_compact_sets(manifest: Manifest, loss: Loss, name: str, partial: list[str]) -> None:
    """Without its set, a model that ran on one alone would be scored as if it had run on all."""
    kept = [chosen for chosen in manifest.compact_sets if chosen.reference != name]
    if partial and len(kept) < len(manifest.compact_sets):
        loss.warnings.append(
            f"The item ids of its compact sets stay, so that {listing(partial, 3)} can still be "
            "told from a full run. To lose those too, forget such models first."
        )
        return
    loss.note(len(manifest.compact_sets) - len(kept), "compact set")
    manifest.compact_sets = kept


def _drop_files(project: Project, manifest: Manifest, loss: Loss, kind: Kind, name: str) -> None:
    """Forgets what was read from the files, and never touches the files themselves."""
    own = manifest.files_of(kind, name)
    holders = {key: file for key, file in manifest.files.items() if file in own}
    alone: list[str] = []
    shared: list[str] = []
    for source in discover(project):
        file = holders.get(source.key)
        is_unread = source.key not in manifest.files and (source.kind, source.name) == (kind, name)
        if (file or is_unread) and (
            source.is_unreachable or (source.path and source.path.exists())
        ):
            (shared if file and len(file.names) > 1 else alone).append(source.shown)
    for key, file in holders.items():
        file.parts.pop(name, None)
        file.stands_for = [other for other in file.stands_for if other != name]
        file.verdict.fingerprint = ""  # so that it is read again
        if not (file.parts or file.stands_for):
            del manifest.files[key]
    for paths, advice in (
        (alone, "Move that out of the folder, or take it out of sources.yaml"),
        (shared, "That holds other models too: take this one's rows out"),
    ):
        if paths:
            loss.warnings.append(
                f"The next run will read `{name}` again, as new, from {listing(paths, 3)}. "
                f"{advice}, if it should stay forgotten."
            )
