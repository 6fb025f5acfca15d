"""The output file and the error file of OpenAI's Batch API."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools import replies
from fourcounts.ingest.readers.tools.records import Record, Row, has
from fourcounts.ingest.readers.tools.replies import Reply

NAME = "OpenAI batch"
ROLES: tuple[str, ...] = ("predictions",)


class _Error(BaseModel):
    code: str | None = None


class _Call(BaseModel):
    arguments: Any = None
    input: Any = None


class _ToolCall(BaseModel):
    function: _Call | None = None
    custom: _Call | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_ToolCall] | None = None
    function_call: _Call | None = None


class _Choice(BaseModel):
    finish_reason: str | None = None
    message: _Message = _Message()
    text: str | None = None


class _Part(BaseModel):
    type: str
    text: str | None = None


class _Item(_Call):
    type: str
    phase: str | None = None
    content: list[_Part] | None = None


class _Incomplete(BaseModel):
    reason: str | None = None


class _Body(BaseModel):
    error: _Error | None = None
    choices: list[_Choice] | None = None
    output: list[_Item] | None = None
    status: str | None = None
    incomplete_details: _Incomplete | None = None


class _Response(BaseModel):
    status_code: int
    body: _Body | None = None


class _Line(BaseModel):
    custom_id: str
    response: _Response | None
    error: _Error | None = None


def recognises(head: Sequence[Any], hints: Hints) -> bool:
    first = head[0]
    return has(first, "custom_id", "response") and (
        has(first["response"], "status_code") or isinstance(first.get("error"), dict)
    )


def rows(records: Iterable[Record], hints: Hints) -> Iterator[Row]:
    for record in records:
        line = record.shaped(_Line, hints)
        text, failure = _reply(line, record.where, hints)
        yield record.place, replies.prediction(line.custom_id, text, failure, hints)


def reply_in(body: Record, hints: Hints) -> Reply:
    """From a body of the Responses endpoint that another tool has kept."""
    shaped = body.shaped(_Body, hints)
    return _responses(shaped, shaped.output or [])


def _reply(line: _Line, where: str, hints: Hints) -> Reply:
    if line.error or not line.response:
        code = line.error and line.error.code
        return None, "expired" if code == "batch_expired" else replies.error(code)
    body = line.response.body
    if line.response.status_code != 200:
        return None, replies.error(f"HTTP {line.response.status_code}")
    if body is None or body.error:
        return None, replies.error(body and body.error and body.error.code)
    if body.choices is not None:
        choice = replies.one_of(body.choices, where, hints)
        return _chat(choice) if choice else (None, None)
    if body.output is not None:
        return _responses(body, body.output)
    raise hints.refusal(
        f"at {where}, the response holds no reply. Only batches for the chat completions, "
        "completions and Responses endpoints can be read."
    )


def _chat(choice: _Choice) -> Reply:
    message = choice.message
    calls = [call.function or call.custom for call in message.tool_calls or []]
    arguments = [call.arguments or call.input for call in calls or [message.function_call] if call]
    text = replies.text_of([message.content, choice.text], arguments)
    return text, replies.REFUSED if message.refusal else replies.stop_failure(choice.finish_reason)


def _responses(body: _Body, items: list[_Item]) -> Reply:
    last = items[replies.after_last_tool([item.type for item in items]) :]
    messages = [item for item in last if item.type == "message" and item.phase != "commentary"]
    parts = [part for message in messages for part in message.content or []]
    text = replies.text_of(
        [part.text for part in parts if part.type == "output_text"],
        [i.arguments or i.input for i in items if i.type in ("function_call", "custom_tool_call")],
    )
    if any(part.type == "refusal" for part in parts):
        return text, replies.REFUSED
    reason = body.incomplete_details and body.incomplete_details.reason
    return text, replies.stop_failure(reason or body.status)
