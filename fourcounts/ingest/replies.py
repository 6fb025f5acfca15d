"""Takes the answer out of a language model's reply."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from fourcounts.base.text import fold, path_steps
from fourcounts.ingest.settings import Extraction

_REASONING = re.compile(
    r"(?:\s*<(think|thinking|reasoning)>.*?</\1>)+\s*", re.DOTALL | re.IGNORECASE
)
_MOST_OBJECTS_TRIED = 200
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)


def without_reasoning(reply: str) -> str:
    """What follows an opening `<think>…</think>`. Reasoning with nothing after it stays whole."""
    reasoning = _REASONING.match(reply)
    return (reasoning and reply[reasoning.end() :]) or reply


def answer_taker(extraction: Extraction | None) -> Callable[[str], str]:
    """A reply in which no one answer is found stays whole: a bare label, or else invalid."""
    if extraction is None:
        return without_reasoning
    pattern = re.compile(extraction.pattern or "", re.IGNORECASE | re.MULTILINE)

    def take(whole: str) -> str:
        reply = without_reasoning(whole)
        found = list(_fields(reply, extraction.json_field)) if extraction.json_field else [whole]
        if extraction.pattern:
            # A pattern may start at the closing tag, so only its answer must lie after that.
            start = 0 if extraction.json_field else len(whole) - len(reply)
            group = min(1, pattern.groups)
            matches = (match for text in found for match in pattern.finditer(text))
            found = [m[group] for m in matches if m[group] and m.start(group) >= start]
        if not found or (extraction.match == "only" and len(set(map(fold, found))) > 1):
            return reply
        return found[0 if extraction.match == "first" else -1]

    return take


def _fields(reply: str, path: str) -> Iterator[str]:
    """The field of each JSON value in the reply, whatever fence or prose lies around it."""
    steps, end = path_steps(path), 0
    for tries, opening in enumerate(re.finditer(r"[{\[]", reply)):
        if tries >= _MOST_OBJECTS_TRIED:
            return
        if opening.start() < end:
            continue
        try:
            value, stop = _DECODER.raw_decode(reply, opening.start())
            end = stop if isinstance(value, dict) else end
            for step in steps:
                value = _step(value, step)
        except (ValueError, LookupError, RecursionError):
            continue
        yield "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _step(value: Any, step: str) -> Any:
    if isinstance(value, list):
        return value[int(step)]
    if isinstance(value, dict):
        return value[step] if step in value else {fold(k): v for k, v in value.items()}[fold(step)]
    raise LookupError(step)
