"""Inspect AI's logs: the answers as predictions, or the targets as references."""

import functools
import math
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from fourcounts.base.text import fold
from fourcounts.ingest.readers.raw import WHOLE_REPLY, Hints
from fourcounts.ingest.readers.tools import inspect_answers, replies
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


class _Scorer(BaseModel):
    scorer: str | None = None
    params: Fields = {}


class _Results(BaseModel):
    scores: list[_Scorer] = []


class _Log(BaseModel):
    status: str
    eval: _Eval
    results: _Results | None = None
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

    @property
    def targets(self) -> list[str]:
        return [self.target] if isinstance(self.target, str) else self.target

    @property
    def options(self) -> dict[str, str]:
        return dict(zip(string.ascii_uppercase, self.choices or [], strict=False))

    def option(self, text: str) -> str:
        """A letter stands for one of the sample's choices, whose order may be shuffled."""
        is_choice = text in (self.choices or []) and text not in self.options
        return text if is_choice else self.options.get(text.strip().upper(), text)


def recognises(head: Sequence[Any], hints: Hints) -> bool:
    return has(head[0], "status", "eval") and has(head[0]["eval"], "task", "model")


def rows(records: Iterable[Record], hints: Hints) -> Iterator[Row]:
    records = iter(records)
    log = next(records).shaped(_Log, hints)
    samples = _samples(log, records, hints)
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
    # A letter must be extracted before it can stand for a choice, and so it is extracted here.
    extracts = hints.answers.has_extract and any(sample.choices for sample in samples)
    take = hints.answers.take
    find = None if hints.answers.has_extract else _finder(log, samples, scorer, hints)
    for place, (sample, item_id) in enumerate(zip(samples, ids, strict=True), 1):
        reply, failure = _answer(sample, scorer, hints)
        text = reply
        if reply and extracts:
            is_letter = reply in sample.options
            text = take(sample.option(reply)) if is_letter else sample.option(take(reply))
        elif reply and find and not failure and not hints.options.choice:
            # `includes` stores the reply in lower case.
            text = sample.option(find(sample)(take(sample.output.completion or reply)))
        elif reply:
            text = sample.option(reply)
        fields = replies.prediction(item_id, text, failure, hints)
        fields |= {WHOLE_REPLY: reply} if extracts else {}
        yield place, fields | ({"trial": sample.epoch} if has_trials else {})


def _finder(
    log: _Log, samples: list[_Sample], scorer: str | None, hints: Hints
) -> Callable[[_Sample], Callable[[str], str]] | None:
    """For a scorer that stores the whole reply, the way to find each sample's answer in it."""
    listed = log.results.scores if log.results else []
    parameters = next((each.params for each in listed if each.scorer == scorer), {})
    place = inspect_answers.place_of(scorer or "", parameters)
    if place is None:
        return None
    targets = {t for sample in samples if not sample.choices for t in sample.targets}
    shared = inspect_answers.finder(place, {*targets, *hints.answers.aliases})
    cached = functools.lru_cache(inspect_answers.finder)

    def of(sample: _Sample) -> Callable[[str], str]:
        if not sample.choices:
            return shared
        has_letters = all(fold(target).upper() in sample.options for target in sample.targets)
        return cached(place, tuple(sample.options if has_letters else sample.choices))

    return of


def _samples(log: _Log, records: Iterator[Record], hints: Hints) -> list[_Sample]:
    """In a .json log they are inside the first record, and in a .eval log they follow it."""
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
        targets = sample.targets
        if len(targets) > 1:
            raise hints.refusal(
                f"sample {sample.id} has {len(targets)} targets, which may mean any of them or "
                "all of them. Give each sample one target, or take the references from a table."
            )
        columns = {"item_id": item_id, "label": sample.option("".join(targets))}
        yield place, with_metadata(columns, sample.metadata or {}, "metadata")


def _answer(sample: _Sample, scorer: str | None, hints: Hints) -> replies.Reply:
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
        text = answer or text

    if sample.error or sample.output.error:
        return text, replies.error()
    if sample.invalidation:
        return text, "invalidated"
    if sample.limit:
        return text, f"stopped: {sample.limit.type} limit"
    is_unscored = scorer and (not score or (type(score.value) is float and math.isnan(score.value)))
    return text, "unscored" if is_unscored else failure


def _reply(choice: _Choice) -> replies.Reply:
    content = choice.message.content
    parts = [_Part(type="text", text=content)] if isinstance(content, str) else content
    start = replies.after_last_tool([part.type for part in parts])
    text = replies.text_of(
        [part.text for part in parts[start:] if part.type == "text"],
        [call.arguments for call in choice.message.tool_calls or []],
    )
    is_refusal = any(part.refusal for part in parts)
    return text, replies.REFUSED if is_refusal else replies.stop_failure(choice.stop_reason)
