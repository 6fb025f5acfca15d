"""Gates each newly scored model against the promoted one."""

from fourcounts.asking import ModelRef, Question
from fourcounts.deciding import gates
from fourcounts.errors import InputError
from fourcounts.ingest import references
from fourcounts.scoring import plan
from fourcounts.store.manifest import GateRun
from fourcounts.store.store import Store


def gate_new_results(store: Store) -> list[GateRun]:
    """New means not yet published, so a run that is interrupted here gates them next time."""
    manifest, rubric = store.manifest, store.rubric
    baseline, versions = gates.promoted(manifest), references.names(manifest)
    if not baseline or not rubric.gates or not versions:
        return []
    question, current = (
        Question(versions[-1], rubric.headline_weighting),
        plan.current_inputs(manifest),
    )
    runs = []
    for result in manifest.unpublished():
        candidate = ModelRef(result.model, result.revision, is_newest=True)
        if (
            result.reference == question.reference
            and result.verdict.fingerprint in current
            and candidate != baseline
        ):
            store.progress(f"Gating {candidate} against {baseline}")
            try:
                run = gates.judge(store, candidate, baseline, question, rubric.gates)
            except InputError as error:  # the baseline cannot be scored here
                run = gates.judge(store, candidate, None, question, rubric.gates, [str(error)])
            gates.record(manifest, run)
            runs.append(run)
    store.commit()
    return runs
