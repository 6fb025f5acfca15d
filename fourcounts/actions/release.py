"""Gates and promotes models in an evaluation folder, and publishes the outcome."""

from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.project import Project
from fourcounts.deciding import gates, standings
from fourcounts.store.manifest import GateRun, Promotion, now
from fourcounts.store.store import writing
from fourcounts.warehouse.freshness import gates_and_doubts
from fourcounts.warehouse.publish import publish
from fourcounts.warehouse.rescoring import scratch


def gate(
    project: Project,
    candidate: ModelRef,
    baseline: ModelRef | None,
    question: Question,
    *,
    wants_latest: bool,
) -> GateRun:
    """With `wants_latest`, a newer reference version that is not scored puts the gate in doubt."""
    with scratch(project) as store:
        baseline = baseline or gates.promoted(store.manifest)
        models = [model.name for model in (candidate, baseline) if model and model.is_newest]
        rules, doubts = gates_and_doubts(
            project, store.manifest, models, question.reference, wants_latest=wants_latest
        )
        run = gates.judge(store, candidate, baseline, question, rules, doubts)
        gates.record(store.manifest, run)
    return run


def promote(project: Project, model: ModelRef) -> list[GateRun]:
    """Returns the gates that this revision has been through."""
    with writing(project) as store:
        manifest = store.manifest
        manifest.promoted = Promotion(model=model.name, revision=model.revision, promoted_at=now())
        standings.update(store, standings.pending(manifest))
        publish(store, project)
    return [
        run for run in manifest.gates if (run.model, run.revision) == (model.name, model.revision)
    ]
