"""The gates that a run applies unasked, once a model is promoted."""

from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.errors import InputError
from fourcounts.deciding import gates, verdict_log
from fourcounts.scoring import plan
from fourcounts.store import retention
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.validation import references


def is_due(manifest: Manifest) -> bool:
    """A result awaits its gate from when it is scored, so an interrupted run skips none."""
    return any(result.awaits_gate for result in manifest.results) or _has_moved(manifest)


def gate_news(store: Store) -> None:
    manifest = store.manifest
    baseline, reference = verdict_log.promoted(manifest), references.default(manifest)
    if manifest.promoted and baseline and reference and store.rubric.gates:
        current = plan.current_results(manifest, reference)
        candidates = [
            ModelRef(result.model, result.revision, is_newest=True)
            for result in current
            if result.awaits_gate and _has_files(manifest, result.model)
        ]
        candidates = [model for model in candidates if model != baseline]
        if _has_moved(manifest):
            candidates.insert(0, baseline)
            manifest.promoted.judged = promoted_inputs(manifest) or ""
        for candidate in candidates:
            _gate(store, candidate, baseline, Question(reference, store.rubric.headline_weighting))
    for result in manifest.results:
        result.awaits_gate = False
    store.commit()


def promoted_inputs(manifest: Manifest) -> str | None:
    """The fingerprint of the promoted model's own gate. None where a run would not apply it."""
    model, reference = verdict_log.promoted(manifest), references.default(manifest)
    if not (model and reference):
        return None
    if all(rule.min is None and rule.max is None for rule in manifest.in_force.rubric.gates):
        return None  # it would only be compared with itself
    is_scored = any(r.model == model.name for r in plan.current_results(manifest, reference))
    if not _has_files(manifest, model.name) or (model.is_newest and not is_scored):
        return None
    return verdict_log.inputs_of(manifest, [(model.name, model.revision)] * 2, reference)


def _has_moved(manifest: Manifest) -> bool:
    return bool(
        manifest.promoted and promoted_inputs(manifest) not in (None, manifest.promoted.judged)
    )


def _has_files(manifest: Manifest, model: str) -> bool:
    source = plan.entrants(manifest).get(model, model)
    return not retention.is_deleted(manifest, "predictions", source)


def _gate(store: Store, candidate: ModelRef, baseline: ModelRef, question: Question) -> None:
    is_itself = candidate == baseline
    store.progress(
        f"Gating {candidate}" + (", which is promoted" if is_itself else f" against {baseline}")
    )
    try:
        run = gates.judge(store, candidate, baseline, question)
    except InputError as error:  # the baseline cannot be scored here
        if is_itself:
            return
        run = gates.judge(store, candidate, None, question, [str(error)])
    verdict_log.record(store.manifest, run)
