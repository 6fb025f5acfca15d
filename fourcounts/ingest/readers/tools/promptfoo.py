"""promptfoo's results, as JSON or JSON Lines. Each provider and prompt is a model."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import Field

from fourcounts.ingest.readers import cells
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools import promptfoo_replies, promptfoo_tests, replies
from fourcounts.ingest.readers.tools.promptfoo_replies import Response
from fourcounts.ingest.readers.tools.promptfoo_tests import Named
from fourcounts.ingest.readers.tools.records import (
    CamelCase,
    Fields,
    Record,
    Row,
    has,
    id_field,
    id_in,
    with_metadata,
)

NAME = "promptfoo"
ROLES: tuple[str, ...] = ("predictions", "references")

_ERROR = 2  # failureReason. 1 is a failed assertion, which is a reply like any other.
_LONGEST_PROMPT_NAME = 60


class _Result(CamelCase):
    test_idx: int
    prompt_idx: int
    prompt_id: str = ""
    provider: Named
    prompt: Named = Named()
    vars: Fields = Field(default={})
    response: Response | None = None
    error: Any = None
    failure_reason: int = 0


def recognises(head: Sequence[Any], hints: Hints) -> bool:
    return has(head[0], "testIdx", "promptIdx", "provider") or _summary(head[0]) is not None


def rows(records: Iterable[Record], hints: Hints) -> Iterator[Row]:
    records = list(records)
    found = [(record, record.shaped(_Result, hints)) for record in _unpacked(records, hints)]
    found.sort(key=lambda pair: pair[1].test_idx)
    results = [result for _, result in found]
    field = id_field([result.vars for result in results], "testIdx", hints)
    numbers = {result.test_idx: result.test_idx for result in results}
    if not (field or hints.options.id_field):
        run = {result.test_idx: result.vars for result in results}
        numbers = promptfoo_tests.positions(run, records[0].value.get("config"), hints)
    ids = [
        id_in(result.vars, field, record.where, hints) if field else str(numbers[result.test_idx])
        for record, result in found
    ]
    _check_repeats(results, ids, field, hints)
    if hints.role == "references":
        # Which variable holds the right answer is for `columns` to say.
        for item_id, (record, result) in dict(zip(ids, found, strict=True)).items():
            others = {name: value for name, value in result.vars.items() if name != field}
            yield record.place, with_metadata({"item_id": item_id}, others, "vars")
        return
    models = _models(results, hints)
    keys = [(result.prompt_idx, item_id) for result, item_id in zip(results, ids, strict=True)]
    has_trials = len(set(keys)) < len(keys)
    trials: Counter[tuple[int, str]] = Counter()
    for (record, result), key in zip(found, keys, strict=True):
        trials[key] += 1
        fields = replies.prediction(key[1], *_reply(result, record, hints), hints)
        fields |= {"model": models[result.prompt_idx]} if len(models) > 1 else {}
        yield record.place, fields | ({"trial": trials[key]} if has_trials else {})


def _summary(value: Any) -> Fields | None:
    summary = value["results"] if has(value, "results", "config") else value
    is_summary = has(summary, "version", "stats", "results")
    return summary if is_summary and isinstance(summary["results"], list) else None


def _unpacked(records: Iterable[Record], hints: Hints) -> Iterator[Record]:
    for record in records:
        if (summary := _summary(record.value)) is None:
            yield record
            continue
        results = [Record(n, f"row {n}", value) for n, value in enumerate(summary["results"], 1)]
        if "table" in summary and not any(has(result.value, "testIdx") for result in results):
            results = promptfoo_tests.numbered(record._replace(value=summary), results, hints)
        yield from results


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
        index: (result.provider.name or "provider")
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
    label = result.prompt.label or result.prompt.display or ""
    is_name = 0 < len(label) <= _LONGEST_PROMPT_NAME and label.isprintable() and "{{" not in label
    digest = result.prompt_id or hashlib.sha256(label.encode(errors="replace")).hexdigest()
    return label if is_name else f"prompt {digest[:8]}"


def _reply(result: _Result, record: Record, hints: Hints) -> replies.Reply:
    text, failure = promptfoo_replies.reply(result.response or Response(), record, hints)
    # `error` also holds a failed assertion's reason, but then there is a response.
    is_error = result.failure_reason == _ERROR or (result.error and not result.response)
    return text, replies.error() if is_error else failure
