"""The results file of Anthropic's Message Batches API."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools import replies
from fourcounts.ingest.readers.tools.records import Record, Row, has

NAME = "Anthropic batch"
ROLES: tuple[str, ...] = ("predictions",)


class _Block(BaseModel):
    type: str
    text: str | None = None
    input: Any = None


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None


class _Error(BaseModel):
    type: str | None = None
    error: "_Error | None" = None


class _Result(BaseModel):
    type: str
    message: _Message | None = None
    error: _Error | None = None


class _Line(BaseModel):
    custom_id: str
    result: _Result


def recognises(head: Sequence[Any], hints: Hints) -> bool:
    return (
        has(head[0], "custom_id", "result")
        and has(head[0]["result"], "type")
        and head[0]["result"]["type"] in ("succeeded", "errored", "canceled", "expired")
    )


def rows(records: Iterable[Record], hints: Hints) -> Iterator[Row]:
    for record in records:
        line = record.shaped(_Line, hints)
        yield record.place, replies.prediction(line.custom_id, *_reply(line.result), hints)


def _reply(result: _Result) -> replies.Reply:
    if result.error:
        return None, replies.error((result.error.error or result.error).type)
    if result.type != "succeeded":
        return None, result.type
    if result.message is None:
        return None, None
    blocks = result.message.content
    start = replies.after_last_tool([block.type for block in blocks])
    text = replies.text_of(
        [block.text for block in blocks[start:] if block.type == "text"],
        [block.input for block in blocks if block.type == "tool_use"],
    )
    return text, replies.stop_failure(result.message.stop_reason)
