"""promptfoo's results, as JSON or JSON Lines. Each provider and prompt is a model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from fourcounts.ingest.readers import cells
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools import replies
from fourcounts.ingest.readers.tools.records import Fields, Record, Row, has, id_field, id_in

NAME = "promptfoo"
ROLES: tuple[str, ...] = ("predictions",)

_ERROR = 2  # failureReason. 1 is a failed assertion, which is a reply like any other.
_LONGEST_PROMPT_NAME = 60


class _CamelCase(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Named(BaseModel):
    id: str | None = None
    label: str | None = None


class _Guardrails(BaseModel):
    flagged: bool | None = None


class _Response(_CamelCase):
    output: Any = None
    error: Any = None
    finish_reason: str | None = None
    is_refusal: bool | None = None
    guardrails: _Guardrails | None = None


class _Result(_CamelCase):
    test_idx: int
    prompt_idx: int
    prompt_id: str = ""
    provider: _Named
    prompt: _Named = _Named()
    vars: Fields = {}
    response: _Response | None = None
    failure_reason: int = 0


def recognises(head: Sequence[Any], hints: Hints) -> bool:
    return has(head[0], "testIdx", "promptIdx", "provider") or _listed(head[0]) is not None


def rows(records: Iterable[Record], hints: Hints) -> Iterator[Row]:
    found = [(record, record.shaped(_Result, hints)) for record in _unpacked(records)]
    found.sort(key=lambda pair: pair[1].test_idx)
    results = [result for _, result in found]
    field = id_field([result.vars for result in results], "testIdx", hints)
    ids = [
        id_in(result.vars, field, record.where, hints) if field else str(result.test_idx)
        for record, result in found
    ]
    _check_repeats(results, ids, field, hints)
    models = _models(results, hints)
    keys = [(result.prompt_idx, item_id) for result, item_id in zip(results, ids, strict=True)]
    has_trials = len(set(keys)) < len(keys)
    trials: Counter[tuple[int, str]] = Counter()
    for (record, result), key in zip(found, keys, strict=True):
        trials[key] += 1
        fields = replies.prediction(key[1], *_reply(result, hints), hints)
        fields |= {"model": models[result.prompt_idx]} if len(models) > 1 else {}
        yield record.place, fields | ({"trial": trials[key]} if has_trials else {})


def _listed(value: Any) -> list[Any] | None:
    summary = value["results"] if has(value, "results", "config") else value
    if has(summary, "version", "stats", "results") and isinstance(summary["results"], list):
        return list(summary["results"])
    return None


def _unpacked(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if (listed := _listed(record.value)) is None:
            yield record
        else:
            yield from (Record(n, f"row {n}", value) for n, value in enumerate(listed, 1))


def _check_repeats(results: list[_Result], ids: list[str], field: str | None, hints: Hints) -> None:
    """Each repeat has a testIdx of its own, so only the variables show that it is one."""
    tests = {(i, cells.as_text(result.vars)) for i, result in zip(ids, results, strict=True)}
    if field and len(tests) > len(set(ids)):
        shared = Counter(item_id for item_id, _ in tests).most_common()
        raise hints.refusal(
            f"tests with different variables share a value of `{field}`, such as "
            f"`{min(item_id for item_id, n in shared if n > 1)}`. Set `id_field` in sources.yaml "
            "to a variable that tells them apart."
        )
    if not (field or hints.options.id_field) and len({text for _, text in tests}) < len(tests):
        raise hints.refusal(
            "some tests have the same variables, and may be repeats. Set `id_field` in "
            "sources.yaml to the variable that identifies an item, or to `testIdx` if each test "
            "is an item of its own."
        )


def _models(results: list[_Result], hints: Hints) -> dict[int, str]:
    """A name for each column of promptfoo's table."""
    columns = {result.prompt_idx: result for result in results}
    prompts = {index: _prompt_name(result) for index, result in columns.items()}
    has_prompts = len(set(prompts.values())) > 1
    names = {
        index: (result.provider.label or result.provider.id or "provider")
        + (f" / {prompts[index]}" if has_prompts else "")
        for index, result in columns.items()
    }
    for name, n in Counter(names.values()).items():
        if n > 1:
            raise hints.refusal(
                f"{n} providers or prompts have the name `{name}`. "
                "Give each a `label` in promptfoo's configuration."
            )
    return names


def _prompt_name(result: _Result) -> str:
    """A prompt with no label of its own is labelled with its whole text."""
    label = result.prompt.label or ""
    is_name = 0 < len(label) <= _LONGEST_PROMPT_NAME and label.isprintable() and "{{" not in label
    return label if is_name else f"prompt {result.prompt_id[:8] or result.prompt_idx}"


def _reply(result: _Result, hints: Hints) -> tuple[str | None, str | None]:
    response = result.response or _Response()
    if response.output == "[output stripped]":
        raise hints.refusal(
            "the replies were stripped. Export it again without PROMPTFOO_STRIP_RESPONSE_OUTPUT."
        )
    calls = response.output if isinstance(response.output, list) else []
    arguments = [
        call["function"]["arguments"]
        for call in calls
        if has(call, "function") and has(call["function"], "arguments")
    ]
    text = replies.text_of([cells.as_text(response.output)], arguments)
    if result.failure_reason == _ERROR or response.error:
        return text, replies.error()
    if response.is_refusal:
        return text, replies.REFUSED
    if response.guardrails and response.guardrails.flagged:
        return text, replies.FILTERED
    return text, replies.stop_failure(response.finish_reason)
