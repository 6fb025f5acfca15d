"""A model's reply as a prediction, and why a call counts as failed, in the same words for all."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

from fourcounts.ingest.readers import cells, raw
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools.records import Fields

CUT_OFF = "cut off"
FILTERED = "filtered"
REFUSED = "refused"

_STOPS: dict[str, str | None] = {
    **dict.fromkeys(("", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete")),
    **dict.fromkeys(("completed", "tool_calls", "tool_use", "function_call", "unknown")),
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "model_length"), CUT_OFF),
    "model_context_window_exceeded": CUT_OFF,
    "content_filter": FILTERED,
    "refusal": REFUSED,
}
# Anthropic's and Inspect's kinds of block, and then those of OpenAI's Responses.
_TOOL_BLOCK = re.compile(r"(\w+_)?tool_(use|result)|\w+_call")

Reply = tuple[str | None, str | None]  # the text, and why the call failed
T = TypeVar("T")


def stop_failure(reason: str | None) -> str | None:
    """A reason for stopping that is not known to be a normal end is a failure."""
    return _STOPS.get((reason or "").lower(), f"stopped: {reason}")


def error(kind: object = None) -> str:
    """Providers' messages can quote keys and prompts, so only the kind of error is kept."""
    return f"error: {kind}" if kind else "error"


def text_of(texts: Sequence[str | None], arguments: Sequence[Any] = ()) -> str | None:
    """The arguments of the tool calls, one a line, or else the text."""
    if arguments:
        return "\n".join(cells.as_text(each) or "" for each in arguments)
    present = [text for text in texts if text is not None]
    return "".join(present) if present else None


def after_last_tool(kinds: Sequence[str]) -> int:
    """Where the reply starts among a message's blocks: text before a tool ran only announces it."""
    ran = (n for n, kind in enumerate(kinds, 1) if _TOOL_BLOCK.fullmatch(kind))
    return max(ran, default=0)


def one_of(choices: Sequence[T], where: str, hints: Hints) -> T | None:
    wanted = hints.options.choice
    if wanted is None and len(choices) > 1:
        raise hints.refusal(
            f"at {where}, one call gave {len(choices)} replies. "
            "Set `choice` for this file in sources.yaml: 0 is the first."
        )
    if choices and (wanted or 0) >= len(choices):
        raise hints.refusal(
            f"at {where}, there is no reply {wanted}. `choice` in sources.yaml counts from 0."
        )
    return choices[wanted or 0] if choices else None


def prediction(item_id: str, text: str | None, failure: str | None, hints: Hints) -> Fields:
    if failure == CUT_OFF and hints.options.keep_cut_off and (text or "").strip(raw.SPACES):
        failure = None
    if text is None:
        failure = failure or "no reply"
    return {"item_id": item_id, "label": text, "call_failed": failure}
