"""The targets of a harness task that generates its answers.

With `doc_to_choice`, the log gives a target's position and leaves out the choices. The harness's
own grades show that this is so, and which text a position stands for.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from fourcounts.base.text import fold, listing
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools.records import Fields

_POSITION = re.compile(r"[0-9]{1,6}")


class Graded(NamedTuple):
    doc: Fields
    target: str
    reply: str
    is_right: bool | None  # by `exact_match`

    def fits(self, label: str) -> bool:
        """`exact_match` may have been told to ignore case and punctuation."""
        if self.is_right:
            return _loose(self.reply) == _loose(label)
        return self.is_right is None or self.reply != label


def labels(samples: Sequence[Graded], hints: Hints) -> list[str]:
    targets = [sample.target for sample in samples]
    if given := hints.options.target_labels:
        known = {str(position): label for position, label in enumerate(given)}
        if beyond := sorted(set(targets) - known.keys()):
            raise hints.refusal(
                f"`target_labels` in sources.yaml has no label for the target {listing(beyond)}. "
                "List the task's `doc_to_choice` in order: the first is 0."
            )
        return [known[target] for target in targets]
    if not _are_positions(samples):
        return targets
    possible = filter(None, (*_from_docs(samples), _from_right_replies(samples)))
    readings = {each for each in possible if all(map(Graded.fits, samples, each))}
    # Any list in `doc` fits where no reply was right.
    if len({tuple(map(_loose, each)) for each in readings}) != 1 or not any(
        sample.is_right for sample in samples
    ):
        raise hints.refusal(
            f"the targets ({listing(sorted(set(targets)), 4)}) look like positions among choices "
            "that the log does not hold. Set `target_labels` for this file in sources.yaml to the "
            "task's `doc_to_choice`, or give the references in a file of their own."
        )
    return list(min(readings, key=lambda each: (sum(map(len, each)), each)))


def _are_positions(samples: Sequence[Graded]) -> bool:
    if not all(_POSITION.fullmatch(sample.target) for sample in samples):
        return False
    if right := [sample for sample in samples if sample.is_right]:
        # A number may have been graded without its unit or its thousands' commas.
        return any(s.target not in re.findall(r"[0-9]+", s.reply.replace(",", "")) for s in right)
    return not any(re.search("[0-9]", sample.reply) for sample in samples)


def _from_docs(samples: Sequence[Graded]) -> Iterator[tuple[str, ...]]:
    """The labels, by each list of texts that every `doc` has."""
    lists = [dict(_lists(sample.doc)) for sample in samples]
    for name in lists[0]:
        pairs = [
            (each.get(name, []), int(s.target)) for each, s in zip(lists, samples, strict=True)
        ]
        if all(position < len(choices) for choices, position in pairs):
            yield tuple(choices[position] for choices, position in pairs)


def _lists(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _lists(inner, (*path, name))
    elif isinstance(value, list) and len(value) > 1 and all(isinstance(v, str) for v in value):
        yield path, value


def _from_right_replies(samples: Sequence[Graded]) -> tuple[str, ...] | None:
    right = sorted((s for s in samples if s.is_right), key=lambda s: -len(s.reply))
    known = {sample.target: sample.reply for sample in right}  # the barest spelling of each
    if all(sample.target in known for sample in samples):
        return tuple(known[sample.target] for sample in samples)
    return None


def _loose(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
