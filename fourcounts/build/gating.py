"""Gates each newly scored model against the promoted one."""

from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.errors import InputError
from fourcounts.deciding import gates
from fourcounts.scoring import plan
from fourcounts.store.manifest import GateRun, Result
from fourcounts.store.store import Store
from fourcounts.validation import references


def gate_new_results(store: Store) -> list[GateRun]:
    """A result awaits its gate from when it is scored, so an interrupted run skips none."""
    waiting = [result for result in store.manifest.results if result.awaits_gate]
    runs = _gate(store, waiting)
    for result in waiting:
        result.awaits_gate = False
    store.commit()
    return runs


def _gate(store: Store, results: list[Result]) -> list[GateRun]:
    manifest, rubric = store.manifest, store.rubric
    baseline, versions = gates.promoted(manifest), references.names(manifest)
    if not baseline or not rubric.gates or not versions:
        return []
    question, current = (
        Question(versions[-1], rubric.headline_weighting),
        plan.current_inputs(manifest),
    )
    runs = []
    for result in results:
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
    return runs
