"""Reads cells that list labels: sets, under a multi-label rubric, and ranked answers."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from fourcounts.base import label_sets
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import NO_LABELS
from fourcounts.base.text import fold
from fourcounts.ingest import replies
from fourcounts.ingest.settings import PredictionReading
from fourcounts.store.manifest import Manifest

RANKED = "ranked_labels"  # a model's answers, best first
UNDECIDED = "undecided"  # the labels of which a reference says neither yes nor no
BETWEEN = "\x1f"  # two cells that are read together

_BITS = {"0", "1", "0.0", "1.0", "0.", "1."}


@dataclass(frozen=True)
class SetTerms:
    """All of a multi-label rubric that bears on how a file is read."""

    labels: tuple[str, ...]
    words: tuple[str, ...] = ()  # whatever else a cell may say, such as `cannot tell`
    separator: str | None = None
    none: tuple[str, ...] = ()
    blank_is_none: bool = False

    @classmethod
    def of(cls, manifest: Manifest) -> Self | None:
        """None where an item has one label. Files are then read in the same way for any rubric."""
        rubric = manifest.terms and manifest.terms.rubric
        if not rubric or not (keys := rubric.multi_label):
            return None
        words = (*rubric.abstain, *rubric.unanswerable, *rubric.ignore, *rubric.buckets)
        return cls(
            tuple(rubric.labels), words, keys.separator, tuple(keys.none), keys.blank == "none"
        )


def label_key(reading: PredictionReading, terms: SetTerms | None) -> Callable[[str], str | None]:
    """Gives the form in which a cell's answer matches. Equal sets have the same one."""
    take, meaning = replies.answer_taker(reading.extract), _meaning(reading)
    if terms is None:
        return lambda text: meaning(take(text)) or None
    members = member_keys(reading, terms)

    def key(text: str) -> str | None:
        answer = take(text)
        return label_sets.key_of(members(answer)) if fold(answer) else None

    return key


def member_keys(reading: PredictionReading, terms: SetTerms) -> Callable[[str], set[str]]:
    none = {NO_LABELS, *map(fold, terms.none)}
    known = none | set(map(fold, (*terms.labels, *terms.words)))
    # A mark that is part of some label separates nothing.
    names = (*terms.labels, *terms.none)
    usual = [mark for mark in label_sets.SEPARATORS if not any(mark in name for name in names)]
    separators, meaning = [terms.separator] if terms.separator else usual, _meaning(reading)
    aliases = {fold(alias): label for alias, label in reading.aliases.items()}

    @functools.lru_cache(1 << 16)
    def member(entry: str) -> str:
        key = meaning(entry)
        return key[:-2] if key not in known and key.endswith(".0") and key[:-2] in known else key

    def members(text: str) -> set[str]:
        if (whole := meaning(text)) in known:
            found = {whole}
        elif meant := aliases.get(fold(text)):
            found = set(map(fold, label_sets.split(meant, separators)))
        else:
            found = set(map(member, label_sets.split(text, separators))) - {""}
        return set() if found <= none else found

    return members


def undecided_keys(shown: str, terms: SetTerms) -> Callable[[str], str | None]:
    """Takes a row's label key and its cell of `undecided`. A label that it has is decided."""
    members, labels = member_keys(PredictionReading(), terms), set(map(fold, terms.labels))

    def keys(both: str) -> str | None:
        key, _, text = both.rpartition(BETWEEN)
        if unknown := sorted((found := members(text)) - labels):
            raise InputError(
                f"{shown}: the column `{UNDECIDED}` lists the labels that nobody judged, and "
                f"`{unknown[0][:60]}` is no label. Correct it, or rename the column."
            )
        left = found - set(label_sets.members(key))
        return label_sets.as_json(sorted(left)) if left else None

    return keys


def ranked_keys(reading: PredictionReading) -> Callable[[str], str | None]:
    rank = ranking(reading)
    return lambda text: label_sets.as_json(keys) if (keys := rank(text)) else None


def first_key(reading: PredictionReading) -> Callable[[str], str | None]:
    rank = ranking(reading)
    return lambda text: next(iter(rank(text)), None)


def are_indicators(texts: Iterable[str], n_labels: int) -> bool:
    """Whether each cell is a 0 or 1 for every label, and so no list of the labels 0 and 1."""
    repeats = False
    for text in texts:
        entries = label_sets.split(text, (*label_sets.SEPARATORS, " "))
        if len(entries) != n_labels or not {*entries} <= _BITS:
            return False
        repeats |= len({*entries}) < n_labels
    return repeats


def refuse_indicators(shown: str, texts: Sequence[str], terms: SetTerms) -> None:
    if are_indicators(texts, len(terms.labels)):
        raise InputError(
            f"{shown}: cells such as `{texts[0][:60]}` have a 0 or 1 for every label, and do not "
            "say which label is where. Give each label a column of its own, or list the labels."
        )


def ranking(reading: PredictionReading) -> Callable[[str], list[str]]:
    take, meaning = replies.answer_taker(reading.extract), functools.cache(_meaning(reading))

    def rank(text: str) -> list[str]:
        return list(dict.fromkeys(filter(None, map(meaning, label_sets.split(take(text))))))

    return rank


def _meaning(reading: PredictionReading) -> Callable[[str], str]:
    aliases = {fold(alias): fold(label) for alias, label in reading.aliases.items()}

    def meaning(text: str) -> str:
        key = fold(text).encode(errors="replace").decode()
        return aliases.get(key, key)

    return meaning
