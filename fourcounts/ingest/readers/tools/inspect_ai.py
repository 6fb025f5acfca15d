"""Inspect AI's logs: the answers as predictions, or the targets as references."""

import math
import string
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools import replies
from fourcounts.ingest.readers.tools.records import (
    Fields,
    Record,
    Row,
    choose,
    has,
    id_in,
    with_metadata,
)

NAME = "Inspect AI"
ROLES: tuple[str, ...] = ("predictions", "references")

_NO_SCORER = "(none)"


class _Dataset(BaseModel):
    sample_ids: list[str] | None = None


class _Config(BaseModel):
    epochs: int | None = None


class _Eval(BaseModel):
    dataset: _Dataset = _Dataset()
    config: _Config = _Config()


class _Log(BaseModel):
    status: str
    eval: _Eval
    samples: list[Any] | None = None


class _Part(BaseModel):
    type: str
    text: str | None = None
    refusal: bool | None = None


class _ToolCall(BaseModel):
    arguments: Any


class _Message(BaseModel):
    content: str | list[_Part]
    tool_calls: list[_ToolCall] | None = None


class _Choice(BaseModel):
    message: _Message
    stop_reason: str | None = None


class _Output(BaseModel):
    choices: list[_Choice] = []
    completion: str | None = None
    error: str | None = None


class _Score(BaseModel):
    value: Any
    answer: str | None = None


class _Limit(BaseModel):
    type: str


class _Sample(BaseModel):
    id: str
    epoch: int
    target: str | list[str] = ""
    choices: list[str] | None = None
    output: _Output = _Output()
    scores: dict[str, _Score] | None = None
    metadata: Fields | None = None
    limit: _Limit | None = None
    error: Any = None
    invalidation: Any = None

    def option(self, text: str) -> str:
        """A letter stands for one of the sample's choices, whose order may be shuffled."""
        return dict(zip(string.ascii_uppercase, self.choices or [], strict=False)).get(text, text)


def recognises(head: Sequence[Any], hints: Hints) -> bool:
    return has(head[0], "status", "eval") and has(head[0]["eval"], "task", "model")


def rows(records: Iterable[Record], hints: Hints) -> Iterator[Row]:
    samples = _samples(iter(records), hints)
    field = hints.options.id_field
    ids = [
        id_in({"id": s.id} | (s.metadata or {}), field, f"sample {s.id}", hints) if field else s.id
        for s in samples
    ]
    if hints.role == "references":
        yield from _references(samples, ids, hints)
        return
    scorers = list(dict.fromkeys(name for sample in samples for name in sample.scores or {}))
    scorer = None
    if hints.options.scorer != _NO_SCORER and (scorers or hints.options.scorer):
        scorer = choose("scorer", hints.options.scorer, scorers, hints)
    has_trials = len({sample.epoch for sample in samples}) > 1
    for place, (sample, item_id) in enumerate(zip(samples, ids, strict=True), 1):
        fields = replies.prediction(item_id, *_answer(sample, scorer, hints), hints)
        yield place, fields | ({"trial": sample.epoch} if has_trials else {})


def _samples(records: Iterator[Record], hints: Hints) -> list[_Sample]:
    """In a .json log they are inside the first record, and in a .eval log they follow it."""
    log = next(records).shaped(_Log, hints)
    if log.status != "success":
        raise hints.refusal(
            f"this Inspect run did not finish: its status is `{log.status}`. "
            "Finish it with `inspect eval-retry`, and use the new log."
        )
    inside = [Record(n, f"row {n}", value) for n, value in enumerate(log.samples or [], 1)]
    samples = [record.shaped(_Sample, hints) for part in (inside, records) for record in part]
    planned = len(log.eval.dataset.sample_ids or []) * (log.eval.config.epochs or 1)
    if len(samples) < planned:
        raise hints.refusal(
            f"this Inspect log holds {len(samples):,} of its {planned:,} samples and epochs. "
            "Run it again with samples logged and without early stopping."
        )
    return samples


def _references(samples: list[_Sample], ids: list[str], hints: Hints) -> Iterator[Row]:
    seen = set()
    for place, (sample, item_id) in enumerate(zip(samples, ids, strict=True), 1):
        if sample.id in seen:
            continue
        seen.add(sample.id)
        targets = [sample.target] if isinstance(sample.target, str) else sample.target
        if len(targets) > 1:
            raise hints.refusal(
                f"sample {sample.id} has {len(targets)} targets, and multi-label references "
                "cannot be scored. Give each sample one target."
            )
        columns = {"item_id": item_id, "label": sample.option("".join(targets))}
        yield place, with_metadata(columns, sample.metadata or {}, "metadata")


def _answer(sample: _Sample, scorer: str | None, hints: Hints) -> tuple[str | None, str | None]:
    score = (sample.scores or {}).get(scorer) if scorer else None
    answer = score.answer if score else None
    choices = sample.output.choices
    if answer and hints.options.choice is None:
        choices = choices[:1]  # the one that scorers read
    choice = replies.one_of(choices, f"sample {sample.id}", hints)
    text, failure = _reply(choice) if choice else (None, None)
    if not hints.options.choice:
        # A solver may set the completion, as agents do on submitting.
        has_calls = choice and choice.message.tool_calls and not sample.output.completion
        text = text if has_calls else sample.output.completion or text
        text = sample.option(answer) if answer else text

    if sample.error or sample.output.error:
        return text, replies.error()
    if sample.invalidation:
        return text, "invalidated"
    if sample.limit:
        return text, f"stopped: {sample.limit.type} limit"
    is_unscored = scorer and (not score or (type(score.value) is float and math.isnan(score.value)))
    return text, "unscored" if is_unscored else failure


def _reply(choice: _Choice) -> tuple[str | None, str | None]:
    content = choice.message.content
    parts = [_Part(type="text", text=content)] if isinstance(content, str) else content
    text = replies.text_of(
        [part.text for part in parts if part.type == "text"],
        [call.arguments for call in choice.message.tool_calls or []],
    )
    is_refusal = any(part.refusal for part in parts)
    return text, replies.REFUSED if is_refusal else replies.stop_failure(choice.stop_reason)
