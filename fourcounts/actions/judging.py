"""`compare` and `gate`, from the names that a user gives."""

from fourcounts.actions import release
from fourcounts.actions.rescoring import scratch
from fourcounts.base.asking import ModelRef
from fourcounts.base.project import Project
from fourcounts.build.opening import open_warehouse
from fourcounts.deciding import comparison
from fourcounts.rubric.model import Rubric
from fourcounts.store.manifest import GateRun
from fourcounts.warehouse import selection
from fourcounts.warehouse.selection import Choice


def compare(
    project: Project,
    names: tuple[str, str],
    choice: Choice,
    group: tuple[str, str | None] | None,
    *,
    list_items: bool,
) -> tuple[comparison.Comparison, Rubric, ModelRef, ModelRef]:
    """The comparison, the rubric in force, the baseline and the candidate."""
    with open_warehouse(project) as con:
        baseline, candidate = (selection.find_model(con, name) for name in names)
        question = selection.question_of(con, choice)
    with scratch(project) as store:
        found = comparison.compare(
            store, baseline, candidate, question, group, list_items=list_items
        )
    return found, store.rubric, baseline, candidate


def gate(project: Project, candidate: str, baseline: str | None, choice: Choice) -> GateRun:
    with open_warehouse(project) as con:
        model = selection.find_model(con, candidate)
        rival = None if baseline is None else selection.find_model(con, baseline)
        question = selection.question_of(con, choice)
    return release.gate(project, model, rival, question, wants_latest=choice.reference is None)
