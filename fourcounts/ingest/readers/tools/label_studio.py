"""Label Studio's JSON export: each annotation, or one reference for each task."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from fourcounts.base.text import count
from fourcounts.ingest.readers import cells
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools.records import (
    Fields,
    Record,
    Row,
    choose,
    has,
    id_field,
    id_in,
    with_metadata,
)

NAME = "Label Studio"
ROLES: tuple[str, ...] = ("references", "annotations")


class _Result(BaseModel):
    type: str
    from_name: str | None = None  # a relation has none
    value: Fields = {}

    def answers(self) -> list[Any]:
        given = self.value.get("text" if self.type == "textarea" else self.type)
        listed = given if isinstance(given, list) else [] if given is None else [given]
        # A taxonomy's answer is a path, whose leaf may have namesakes under other parents.
        return [" > ".join(map(str, a)) if isinstance(a, list) else a for a in listed]


class _User(BaseModel):
    id: str | None = None
    email: str | None = None


class _Annotation(BaseModel):
    completed_by: str | _User | None = None
    result: list[_Result] | None = None
    was_cancelled: bool = False
    ground_truth: bool = False

    def answers(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for result in self.result or []:
            if result.from_name:
                found.setdefault(result.from_name, []).extend(result.answers())
        return found


class _Task(BaseModel):
    id: str | None = None
    data: Fields
    annotations: list[_Annotation] = []

    def submitted(self) -> list[_Annotation]:
        return [annotation for annotation in self.annotations if not annotation.was_cancelled]


def recognises(head: Sequence[Any], hints: Hints) -> bool:
    return any(
        has(task, "data", "annotations")
        and isinstance(task["data"], dict)
        and isinstance(task["annotations"], list)
        for task in head
    )


def rows(records: Iterable[Record], hints: Hints) -> Iterator[Row]:
    found = [(record, record.shaped(_Task, hints)) for record in records]
    field = id_field([task.data for _, task in found], "task_id", hints)
    control = _control([task for _, task in found], hints)
    tasks = [
        (
            r.place,
            id_in(task.data if field else {"id": task.id}, field or "id", r.where, hints),
            task,
        )
        for r, task in found
    ]
    read = _references if hints.role == "references" else _annotations
    return read(tasks, control, hints)


def _control(tasks: list[_Task], hints: Hints) -> str:
    results = [r for task in tasks for each in task.submitted() for r in each.result or []]
    kinds = {result.from_name: result.type for result in results if result.from_name}
    if not kinds:
        raise hints.refusal("no task in this Label Studio export is annotated. Export it again.")
    wanted = hints.options.from_name
    choices = [name for name, kind in kinds.items() if kind in ("choices", "taxonomy")]
    return choose("from_name", wanted, kinds if wanted else choices or kinds, hints)


def _label(annotation: _Annotation, control: str, item_id: str, hints: Hints) -> str | None:
    answers = annotation.answers().get(control, [])
    if len(answers) > 1:
        raise hints.refusal(
            f"an annotation of item {item_id} has {len(answers)} answers for `{control}`, and "
            "multi-label items cannot be scored. Keep one, or set another `from_name`."
        )
    return cells.as_text(answers[0]) if answers else None


def _others(annotation: _Annotation, control: str) -> dict[str, str | None]:
    return {
        name: cells.as_text(answers[0] if len(answers) == 1 else answers or None)
        for name, answers in annotation.answers().items()
        if name != control
    }


def _annotations(tasks: list[tuple[int, str, _Task]], control: str, hints: Hints) -> Iterator[Row]:
    for place, item_id, task in tasks:
        for annotation in task.submitted():
            user = annotation.completed_by
            columns = {
                "item_id": item_id,
                "annotator": user.email or user.id if isinstance(user, _User) else user,
                "label": _label(annotation, control, item_id, hints),
            }
            yield place, with_metadata(columns, _others(annotation, control), "control")


def _references(tasks: list[tuple[int, str, _Task]], control: str, hints: Hints) -> Iterator[Row]:
    unlabelled, disputed = [], []
    for place, item_id, task in tasks:
        given = [
            (a, label) for a in task.submitted() if (label := _label(a, control, item_id, hints))
        ]
        deciding = [pair for pair in given if pair[0].ground_truth] or given
        if not deciding:
            unlabelled.append(item_id)
            continue
        label, votes = Counter(label for _, label in deciding).most_common(1)[0]
        is_majority = hints.options.disagreements == "majority" and 2 * votes > len(deciding)
        if votes < len(deciding) and not is_majority:
            disputed.append(item_id)
            continue
        columns = {
            "item_id": item_id,
            "label": label,
            "n_annotations": len(given),
            "n_agreeing": sum(other == label for _, other in given),
        }
        yield place, with_metadata(columns, task.data, "data")

    if disputed and hints.options.disagreements != "skip":
        is_tied = hints.options.disagreements == "majority"
        raise hints.refusal(
            f"annotators disagree{', with no majority,' if is_tied else ''} on "
            f"{count(len(disputed), 'task')} (first: item {disputed[0]}). Mark one annotation of "
            "each as the ground truth, or set `disagreements` in sources.yaml to "
            f"{'' if is_tied else '`majority` or '}`skip`."
        )
    if unlabelled and hints.options.unlabelled != "skip":
        raise hints.refusal(
            f"there is no answer for `{control}` on {count(len(unlabelled), 'task')} (first: item "
            f"{unlabelled[0]}). Label them, or set `unlabelled: skip` in sources.yaml."
        )
