"""Says how many more labels would decide a model's gates, and records no verdict."""

from fourcounts.actions.rescoring import scratch
from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.deciding import gates, verdict_log
from fourcounts.rubric.keys import Gate
from fourcounts.store.manifest import GateRun
from fourcounts.validation import terms


def plan(
    project: Project,
    model: ModelRef,
    baseline: ModelRef | None,
    question: Question,
    gap: float | None,
) -> GateRun:
    """With a baseline and no rule on one, the rule is that the model is no worse by `rank_by`."""
    with scratch(project) as store:
        manifest = store.manifest
        terms.take_up_gates(project, manifest)
        rubric = manifest.in_force.rubric
        if baseline and all(rule.worse_by_at_most is None for rule in rubric.gates):
            rule = Gate(metric=rubric.ranking_metric, worse_by_at_most=0)
            manifest.in_force.rubric = rubric.model_copy(update={"gates": [*rubric.gates, rule]})
        elif not rubric.gates:
            raise InputError(
                "The rubric has no `gates`, so there is nothing to decide. Add a rule, such as "
                "{metric: strict_accuracy, min: 0.9}, or name a second model with --against."
            )
        return gates.judge(
            store, model, baseline or verdict_log.promoted(manifest), question, gap=gap
        )
