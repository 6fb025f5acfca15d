"""The output of a Hugging Face classification pipeline, saved with an id for each item."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel, Field

from fourcounts.ingest.readers.cells import Number
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools import flat_scores, replies
from fourcounts.ingest.readers.tools.records import Record, Row, has, id_field, id_in

NAME = "Hugging Face pipeline"
ROLES: tuple[str, ...] = ("predictions",)

_ROUNDING = 0.02  # how far from 1 a sum of probabilities in half precision may be


class _Class(BaseModel):
    label: str
    score: float = Field(allow_inf_nan=False)


class _Classes(BaseModel):
    classes: list[_Class]


def recognises(head: Sequence[Any], hints: Hints) -> bool:
    # Whoever names nested fields in sources.yaml has said how to read them.
    if hints.role != "predictions" or any("." in name for name in hints.expected):
        return False
    first = head[0]
    if _is_output(first) or _is_zero_shot(first):
        return True
    if not has(first, "label", "score"):
        return bool(_holders(head))
    is_renamed = "score" in hints.expected and "confidence" not in hints.expected
    if hints.options.other_label:
        return True
    if hints.options.score_is or is_renamed or "confidence" in first:
        return hints.options.score_is == "confidence"
    if _look_like_confidences(head):
        raise flat_scores.which_score(hints)
    return False


def rows(records: Iterable[Record], hints: Hints) -> Iterator[Row]:
    records = list(records)
    values = [record.value if isinstance(record.value, dict) else {} for record in records]
    field = id_field(values, None, hints)
    if field is None:
        raise hints.refusal(
            "this Hugging Face pipeline output has no ids. Save each result with an `id`, as in "
            '{"id": "a1", "output": result}, or name the field with `id_field` in sources.yaml.'
        )
    is_flat = has(values[0], "label", "score") or _is_zero_shot(values[0])
    holder = None if is_flat else _only_holder(values, hints)
    outputs = [
        _scores(record, value.get(holder) if holder else value, hints)
        for record, value in zip(records, values, strict=True)
    ]
    if hints.answers.are_sets:
        _require_every_class(outputs, hints)
    outputs = _with_other_label(outputs, hints)
    given = [scores for scores in outputs if scores]
    has_every_class = len({frozenset(scores) for scores in given}) == 1 and all(
        len(scores) > 1 and sum(scores.values()) > 1 - _ROUNDING for scores in given
    )
    for record, value, scores in zip(records, values, outputs, strict=True):
        label = max(scores, key=scores.__getitem__, default=None)
        fields = replies.prediction(id_in(value, field, record.where, hints), label, None, hints)
        fields["confidence"] = max(scores.values(), default=None)
        fields |= {name: value[name] for name in ("model", "trial") if name in value}
        fields |= {f"p_{name}": score for name, score in scores.items() if has_every_class}
        if hints.answers.are_sets:  # a threshold on each score gives the answer
            del fields["label"], fields["confidence"]
            fields |= {f"p_{name}": score for name, score in scores.items()}
        yield record.place, fields


def _require_every_class(outputs: list[dict[str, float]], hints: Hints) -> None:
    classes = {frozenset(scores) for scores in outputs if scores}
    if len(classes) > 1 or any(len(own) < 2 for own in classes):
        raise hints.refusal(
            "with several labels an item, each label needs its score, and this pipeline kept only "
            "the best. Run it with top_k=None."
        )


def _with_other_label(outputs: list[dict[str, float]], hints: Hints) -> list[dict[str, float]]:
    """A model with one logit always names its one label, and a low score means the other."""
    labels = {label for scores in outputs for label in scores}
    if other := hints.options.other_label:
        flat_scores.check_one_label(labels, hints)
        return [scores and scores | {other: 1 - max(scores.values())} for scores in outputs]
    is_low = any(p < 0.5 for scores in outputs for p in scores.values())
    if len(labels) == 1 and is_low and not hints.options.score_is:
        raise flat_scores.one_logit(labels.pop(), hints)
    return outputs


def _is_output(value: Any) -> bool:
    """A class and its score, or a list of them. One text with `top_k` gives a list in a list."""
    while isinstance(value, list) and value:
        value = value[0]
    return isinstance(value, dict) and value.keys() == {"label", "score"}


def _is_zero_shot(value: Any) -> bool:
    return has(value, "labels", "scores") and all(
        isinstance(value[key], list) for key in ("labels", "scores")
    )


def _holders(values: Sequence[Any]) -> list[str]:
    fields = (field for value in values if isinstance(value, dict) for field in value.items())
    return list(dict.fromkeys(n for n, held in fields if _is_output(held) or _is_zero_shot(held)))


def _only_holder(values: Sequence[Any], hints: Hints) -> str:
    holders = _holders(values)
    if len(holders) != 1:
        raise hints.refusal(
            f"{len(holders)} fields hold a pipeline's output. Save each model in a file of its "
            "own, or name the fields under `columns` in sources.yaml, as in {label: output.label}."
        )
    return holders[0]


def _look_like_confidences(head: Sequence[Any]) -> bool:
    scores: dict[str, list[float]] = {}
    for value in head:
        if has(value, "label", "score") and isinstance(value["score"], Number):
            scores.setdefault(str(value["label"]), []).append(float(value["score"]))
    return flat_scores.are_confidences([(min(each), max(each)) for each in scores.values()])


def _scores(record: Record, output: Any, hints: Hints) -> dict[str, float]:
    if _is_zero_shot(output) and len(output["labels"]) == len(output["scores"]):
        pairs = zip(output["labels"], output["scores"], strict=True)
        output = [{"label": label, "score": score} for label, score in pairs]
    while isinstance(output, list) and len(output) == 1:
        output = output[0]
    if output is None or (has(output, "label") and output["label"] is None):
        return {}
    listed = {"classes": output if isinstance(output, list) else [output]}
    classes = record._replace(value=listed).shaped(_Classes, hints).classes
    scores = [each.score for each in classes]
    is_over = sum(scores) > 1 + _ROUNDING and not hints.answers.are_sets
    if not all(0 <= score <= 1 for score in scores) or is_over:
        raise hints.refusal(
            f"at {record.where}, the scores are not the probabilities of one choice among labels. "
            "Multi-label output needs `multi_label` in rubric.yaml, or --multi-label. For logits, "
            "run the pipeline with softmax."
        )
    return {each.label: each.score for each in classes}
