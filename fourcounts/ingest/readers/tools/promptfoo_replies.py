"""The reply inside promptfoo's `response`, which joins it to the model's reasoning and calls."""

import re
from typing import Any

from fourcounts.ingest.readers import cells
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools import openai_batch, replies
from fourcounts.ingest.readers.tools.documents import DECODER
from fourcounts.ingest.readers.tools.records import CamelCase, Record, has

_THINKING = "Thinking: "
# The last line of a block of Anthropic's reasoning.
_END_OF_THINKING = re.compile(r"^(?:Signature|Redacted Thinking): \S*$", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n\s*\n")
_FENCE = re.compile(r"\A```\w*|```\Z")


class _Guardrails(CamelCase):
    flagged: bool | None = None


class Response(CamelCase):
    output: Any = None
    raw: Any = None
    error: Any = None
    finish_reason: str | None = None
    is_refusal: bool | None = None
    guardrails: _Guardrails | None = None


def reply(response: Response, record: Record, hints: Hints) -> replies.Reply:
    output = response.output
    if output == "[output stripped]":
        raise hints.refusal(
            "the replies were stripped. Export it again without PROMPTFOO_STRIP_RESPONSE_OUTPUT."
        )
    failure = _failure(response)
    if has(response.raw, "status", "output") and response.raw.get("object") == "response":
        text, stop = openai_batch.reply_in(record._replace(value=response.raw), hints)
        failure = failure or stop
        if isinstance(output, str) and _is_untransformed(output, text):
            return text, failure
    if not isinstance(output, str):
        return replies.text_of([cells.as_text(output)], _arguments(output)), failure
    if failure and not (failure == replies.CUT_OFF and hints.options.keep_cut_off):
        return output, failure
    return _from_blocks(_without_thinking(output, record.where, hints)), failure


def _failure(response: Response) -> str | None:
    if response.error:
        return replies.error()
    if response.is_refusal:
        return replies.REFUSED
    if response.guardrails and response.guardrails.flagged:
        return replies.FILTERED
    return replies.stop_failure(response.finish_reason)


def _is_untransformed(output: str, text: str | None) -> bool:
    """promptfoo gives each item a line, the reply last. A user's `transform` is left as it is."""
    if text is None:
        return True
    return output.endswith(f"\n{text}") or bool(_arguments(_json(output.rpartition("\n")[2])))


def _without_thinking(output: str, where: str, hints: Hints) -> str:
    if hints.options.reply_is == "whole" or not output.startswith(
        (_THINKING, f"Redacted {_THINKING}")
    ):
        return output
    if len(parts := _END_OF_THINKING.split(output)) > 1:
        return parts[-1].strip()
    # Elsewhere only a blank line ends the reasoning, and either side may have more of them.
    paragraphs = _BLANK_LINE.split(output)
    if len(paragraphs) <= 2:
        return paragraphs[-1]
    last = next(text.strip() for text in reversed(paragraphs) if text.strip())
    is_answer = len(last.split()) == 1 or _json(_FENCE.sub("", last)) is not None
    if not is_answer and hints.options.reply_is is None:
        raise hints.refusal(
            f"at {where}, it is not clear where the reasoning after `Thinking:` ends and the reply "
            "starts. Run promptfoo with `showThinking: false`, or set `reply_is` for this file in "
            "sources.yaml to `last_paragraph` or `whole`."
        )
    return last


def _from_blocks(output: str) -> str | None:
    """Anthropic's blocks other than text are written as JSON, each a paragraph of its own."""
    paragraphs = output.split("\n\n")
    # A reply in JSON may have a `type` too, but it has no id of a tool's use.
    blocks = [
        block if has(block, "type", "tool_use_id") or has(block, "type", "id", "input") else None
        for block in map(_json, paragraphs)
    ]
    start = replies.after_last_tool([str(block["type"]) if block else "text" for block in blocks])
    return replies.text_of(["\n\n".join(paragraphs[start:])], _arguments(blocks))


def _arguments(value: Any) -> list[Any]:
    """Of each tool call in a message, a list of blocks or a block, in any provider's words."""
    match value:
        case list():
            return [arguments for each in value for arguments in _arguments(each)]
        case {"role": "assistant"}:
            return _arguments(value.get("tool_calls") or value.get("function_call"))
        case (
            {"function": {"arguments": arguments}}
            | {"name": str(), "arguments": str() as arguments}
            | {"type": "tool_use", "input": arguments}
            | {"functionCall": {"args": arguments}}
        ):
            return [arguments]
    return []


def _json(text: str) -> Any:
    try:
        return DECODER.decode(text) if text.lstrip().startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None
