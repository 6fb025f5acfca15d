"""Gates and promotes models in an evaluation folder, and publishes the outcome."""

from collections.abc import Iterator, Sequence

from fourcounts.actions.rescoring import copy_of, keep_looks
from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.project import Project
from fourcounts.base.text import listing, natural_key
from fourcounts.build import gating
from fourcounts.build.changing import changing
from fourcounts.deciding import gates, verdict_log
from fourcounts.deciding.question import is_stale
from fourcounts.ingest import fetching, files
from fourcounts.ingest.discovery import Source, discover
from fourcounts.scoring import plan
from fourcounts.store import retention
from fourcounts.store.manifest import GateRun, Manifest, Promotion, now
from fourcounts.validation import features, references, revisions, terms


def gate(
    project: Project,
    candidate: ModelRef,
    baseline: ModelRef | None,
    question: Question,
    *,
    wants_latest: bool,
) -> GateRun:
    """With `wants_latest`, a gate is in doubt unless its references are the default ones."""
    with changing(project) as store:
        fetching.fetch(project)
        manifest, sources = store.manifest, discover(project)
        baseline = baseline or verdict_log.promoted(manifest)
        models = [model.name for model in (candidate, baseline) if model and model.is_newest]
        changed = (
            [] if terms.take_up_gates(project, manifest) else ["the rubric, its lock or a draw"]
        )
        unseen, faults = _changed_files(manifest, sources, models, question.reference, wants_latest)
        changed += unseen
        gone = set(files.deleted(manifest, sources))
        left = {key: file for key, file in manifest.files.items() if key not in gone}
        copy, after = copy_of(project, manifest), manifest.model_copy(update={"files": left})
        changed += _dropped_shards(project, after, models) if gone else []
        doubts = [f"stale: {listing(changed, 3)} changed since the last `fourcounts run`"]
        doubts = [*faults, *(doubts if changed else [])]
        if wants_latest and (default := references.default(manifest)) != question.reference:
            doubts.append(f"stale: the newer references {default} are refused or unchecked")
        run = gates.judge(copy, candidate, baseline, question, doubts, after)
        keep_looks(copy, store)
        verdict_log.record(manifest, run)
    return run


def promote(project: Project, model: ModelRef) -> str | None:
    """Returns a warning, unless the revision's gates passed and still hold, or it had none."""
    with changing(project) as store:
        manifest = store.manifest
        if project.rubric.exists():
            terms.take_up_gates(project, manifest)
        runs = [r for r in manifest.gates if (r.model, r.revision) == (model.name, model.revision)]
        outdated = _outdated(manifest, runs)
        warning = outdated or _unmet([r for r in runs if verdict_log.is_current(manifest, r)])
        if not warning and is_stale(manifest, model):
            warning = "Its scorecard is stale: its newest predictions are refused or out of reach."
        rules = manifest.rules_of(model.name, model.revision, references.latest(manifest))
        manifest.promoted = Promotion(
            model=model.name, revision=model.revision, promoted_at=now(), rules=rules
        )
        if not outdated:  # or else the next run gates it
            manifest.promoted.judged = gating.promoted_inputs(manifest) or ""
    return warning


def _outdated(manifest: Manifest, runs: Sequence[GateRun]) -> str | None:
    if not runs:
        return None
    default = references.default(manifest)
    if not verdict_log.is_current(manifest, runs[-1]):
        why = "is stale: the data or the rules have changed since"
    elif not any(r.reference == default and verdict_log.is_current(manifest, r) for r in runs):
        why = f"was on {runs[-1].reference}, and the references are now {default}"
    else:
        return None
    return f"Its last gate's verdict ({runs[-1].verdict}) {why}. Run `fourcounts gate` again."


def _unmet(runs: Sequence[GateRun]) -> str | None:
    if runs and runs[-1].verdict != "pass":
        return f"Its last gate's verdict was: {runs[-1].verdict}."
    failed = (run for run in runs if run.verdict == "fail" and run.reference == runs[-1].reference)
    return next((f"It passed its last gate, but failed another: {r.scope}." for r in failed), None)


def _dropped_shards(project: Project, after: Manifest, models: Sequence[str]) -> Iterator[str]:
    """The deleted files whose rows the next run will not keep. `after` no longer lists them."""
    sources = plan.entrants(after)
    for name in sorted({sources[model] for model in models if model in sources}):
        if retained := retention.retained(after, "predictions", name):
            kept = revisions.kept_shards(copy_of(project, after), name)
            yield from (f"{p.path} (deleted)" for key, p in retained.items() if key not in kept)


def _changed_files(
    manifest: Manifest,
    sources: Sequence[Source],
    models: Sequence[str],
    reference: str,
    wants_latest: bool,
) -> tuple[list[str], list[str]]:
    """Those that bear on the gate and that no run saw as they are; and why any cannot be read."""
    owners, changed = {plan.entrants(manifest).get(name) for name in models}, []
    versions = {source.name for source in sources if source.kind == "references"}
    default = max(versions, key=natural_key, default=reference) if wants_latest else reference
    for source in files.changed(manifest, sources):
        known = manifest.files.get(source.key)
        if source.kind == "annotations":
            matters = features.needs_annotations(manifest)
        elif source.kind == "references":
            matters = source.name in (reference, default)
        elif source.is_unreachable:
            matters = bool(owners & {*files.names_read_from(manifest, source)})
        else:  # a new file, or one with a `model` column, may now hold any model
            matters = known is None or list(known.parts) != [source.name] or source.name in owners
        if matters:
            changed.append(source)
    faults = [f"stale: {s.problem}".rstrip(".") for s in changed if s.is_unreachable]
    names = [source.shown for source in changed if not source.is_unreachable]
    # A deleted file's rows stay, but it may have had its say in which rows count.
    for file in map(manifest.files.__getitem__, files.deleted(manifest, sources)):
        was_default = (file.kind, file.name) == ("references", reference) and default != reference
        if was_default or (file.kind == "annotations" and features.needs_annotations(manifest)):
            names.append(f"{file.verdict.input} (deleted)")
    return names, faults
