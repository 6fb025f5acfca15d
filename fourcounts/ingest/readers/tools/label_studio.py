"""Label Studio's JSON export: each annotation, one reference for each task, or predictions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from fourcounts.base.text import count
from fourcounts.ingest.readers import cells
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools import replies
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
ROLES: tuple[str, ...] = ("references", "annotations", "predictions")

# The count of annotations that were left out, which a check reports.
N_REJECTED = "n_rejected_annotations"

_ANSWER_KEYS = {"textarea": "text", "pairwise": "selected"}
# What can have been done to an annotation since it was rejected, and makes that review void.
_SINCE_REJECTION = ("accepted", "fixed_and_accepted", "updated", "deleted_review")


class _Result(BaseModel):
    type: str
    from_name: str | None = None  # a relation has none
    value: Fields = {}

    def answers(self) -> list[Any]:
        given = self.value.get(_ANSWER_KEYS.get(self.type, self.type))
        if self.type == "pairwise" and given == "none":
            return []
        listed = given if isinstance(given, list) else [] if given is None else [given]
        # A taxonomy's answer is a path, whose leaf may have namesakes under other parents.
        return [" > ".join(map(str, a)) if isinstance(a, list) else a for a in listed]


class _User(BaseModel):
    id: str | None = None
    email: str | None = None


class _Review(BaseModel):
    id: int = 0
    accepted: bool | None = None


class _Answers(BaseModel):
    result: list[_Result] | None = None

    def answers(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for result in self.result or []:
            if result.from_name:
                found.setdefault(result.from_name, []).extend(result.answers())
        return found


class _Prediction(_Answers):
    model_version: str | None = None


class _Predictions(BaseModel):
    predictions: list[_Prediction | str] = []  # an export may give only their ids


class _Annotation(_Answers):
    completed_by: str | _User | None = None
    was_cancelled: bool = False
    ground_truth: bool = False
    last_action: str | None = None
    reviews: list[_Review | str] | None = None

    @property
    def annotator(self) -> str | None:
        user = self.completed_by
        return user.email or user.id if isinstance(user, _User) else user

    @property
    def is_rejected(self) -> bool:
        if self.last_action in ("rejected", *_SINCE_REJECTION):
            return self.last_action == "rejected"
        reviews = [review for review in self.reviews or [] if isinstance(review, _Review)]
        return bool(reviews) and sorted(reviews, key=lambda review: review.id)[-1].accepted is False


class _Task(BaseModel):
    id: str | None = None
    data: Fields
    annotations: list[_Annotation] = []

    def submitted(self) -> list[_Annotation]:
        return [annotation for annotation in self.annotations if not annotation.was_cancelled]

    def standing(self) -> list[_Annotation]:
        return [annotation for annotation in self.submitted() if not annotation.is_rejected]

    def rejected(self) -> list[_Annotation]:
        return [annotation for annotation in self.submitted() if annotation.is_rejected]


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
    tasks = [
        (
            r.place,
            id_in(task.data if field else {"id": task.id}, field or "id", r.where, hints),
            task,
        )
        for r, task in found
    ]
    if hints.role == "predictions":
        return _predictions([record for record, _ in found], [i for _, i, _ in tasks], hints)
    control = _control([each for _, task in found for each in task.submitted()], hints)
    read = _references if hints.role == "references" else _annotations
    return read(tasks, control, hints)


def _control(given: Sequence[_Answers], hints: Hints) -> str:
    kinds = {r.from_name: r.type for each in given for r in each.result or [] if r.from_name}
    if not kinds:
        done = "has a predicted answer" if hints.role == "predictions" else "is annotated"
        raise hints.refusal(f"no task in this Label Studio export {done}. Export it again.")
    wanted = hints.options.from_name
    choices = [name for name, kind in kinds.items() if kind in ("choices", "taxonomy")]
    choices = choices or [name for name, kind in kinds.items() if kind == "pairwise"]
    return choose("from_name", wanted, kinds if wanted else choices or kinds, hints)


def _predictions(records: list[Record], ids: list[str], hints: Hints) -> Iterator[Row]:
    listed = [record.shaped(_Predictions, hints).predictions for record in records]
    given = [
        (record.place, item_id, prediction)
        for record, item_id, predictions in zip(records, ids, listed, strict=True)
        for prediction in predictions
        if isinstance(prediction, _Prediction)
    ]
    if n_ids := sum(map(len, listed)) - len(given):
        raise hints.refusal(
            f"this Label Studio export holds the ids of {count(n_ids, 'prediction')}, not their "
            "answers. Export a snapshot that includes the predictions in full, or give the "
            "model's answers in a file of their own."
        )
    if not given:
        raise hints.refusal(
            "this Label Studio export holds no predictions. Use it as references or annotations, "
            "and give the model's answers in a file of their own."
        )
    control = _control([prediction for *_, prediction in given], hints)
    has_models = len({prediction.model_version or "" for *_, prediction in given}) > 1
    for place, item_id, prediction in given:
        label = _label(prediction, control, item_id, hints)
        model = {"model": prediction.model_version or "unnamed"} if has_models else {}
        yield place, replies.prediction(item_id, label, None, hints) | model


def _label(annotation: _Answers, control: str, item_id: str, hints: Hints) -> str | None:
    answers = annotation.answers().get(control, [])
    if len(answers) > 1 and hints.answers.are_sets:
        return cells.as_text(sorted(answers, key=str))
    if len(answers) > 1:
        raise hints.refusal(
            f"a result for item {item_id} has {len(answers)} answers for `{control}`, and "
            "that is a multi-label item. Set `multi_label` in rubric.yaml (or give --multi-label), "
            "or set another `from_name`."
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
        rejected = Counter(annotation.annotator for annotation in task.rejected())
        for annotation in task.standing():
            columns: Fields = {
                "item_id": item_id,
                "annotator": annotation.annotator,
                "label": _label(annotation, control, item_id, hints),
            }
            columns |= _noted(rejected[annotation.annotator])
            yield place, with_metadata(columns, _others(annotation, control), "control")
        # An empty label is no judgment, so such a row only carries the count.
        others = {annotation.annotator for annotation in task.standing()}
        for annotator, n in rejected.items():
            if annotator not in others:
                yield place, {"item_id": item_id, "annotator": annotator, "label": None} | _noted(n)


def _noted(n_rejected: int) -> Fields:
    return {N_REJECTED: n_rejected} if n_rejected else {}


def _references(tasks: list[tuple[int, str, _Task]], control: str, hints: Hints) -> Iterator[Row]:
    unlabelled, disputed = [], []
    for place, item_id, task in tasks:
        given = [
            (a, label) for a in task.standing() if (label := _label(a, control, item_id, hints))
        ]
        deciding = [pair for pair in given if pair[0].ground_truth] or given
        rejected = _noted(len(task.rejected()))
        if rejected and not deciding:
            columns: Fields = {"item_id": item_id, "label": None}
            yield place, with_metadata(columns | rejected, task.data, "data")
            continue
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
        yield place, with_metadata(columns | rejected, task.data, "data")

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
