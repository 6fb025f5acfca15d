"""Tells from a column's texts alone whether they list labels, and which labels those are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from fourcounts.actions.drafting import words
from fourcounts.base import label_sets
from fourcounts.base.text import column_key, means_no_label, natural_key
from fourcounts.expectations import label_lists

_OFTEN = 0.02  # the share of cells below which a list may be a slip
_LONGEST_LABEL = 100
_RARER_SEPARATORS = ("+", "&", "/", " and ", " ")  # as often a part of a name
_NONE = {"none", "nothing", "no_finding", "no_findings", "no_labels", "no_tags", "(none)", "empty"}


@dataclass(frozen=True)
class Lists:
    """The sign that a column lists labels."""

    example: str
    is_sure: bool
    separator: str | None = None  # where it is none of the usual ones


@dataclass(frozen=True)
class Vocabulary:
    labels: list[str]
    none: list[str]  # words for the empty set
    markers: list[str]  # such as NA, which stand for an empty cell
    unanswerable: list[str]


def find(counts: Mapping[str, int], singles: Collection[str] = ()) -> Lists | None:
    """`counts` has a column's commonest texts first, and `singles` are known to be one label."""
    known = set(map(words.plain, singles))
    texts = [text for text in counts if words.plain(text) not in known]
    written = {text: found for text in texts if (found := _written(text)) is not None}
    evident = set(label_lists.among(counts)).intersection(texts)
    lists = [
        text
        for text in texts
        if text in written or (text in evident and len(label_sets.split(text)) > 1)
    ]
    if lists:
        # Two numbers in brackets may be a range.
        are_ranges = all(len(written.get(x, ())) == 2 and not {*"'\""} & {*x} for x in lists)
        is_often = sum(map(counts.__getitem__, lists)) >= _OFTEN * sum(counts.values())
        example = max(lists, key=lambda text: len(label_sets.split(text)) > 1)
        return Lists(example, is_often and not are_ranges)
    if sharing := _sharing_parts(texts, counts):
        return Lists(sharing, False)
    alone = set(map(words.plain, counts))
    for mark in _RARER_SEPARATORS:
        joined = [
            x for x in texts if mark in x and alone.issuperset(map(words.plain, x.split(mark)))
        ]
        if len(joined) > 1 or evident.intersection(joined):
            return Lists(joined[0], False, mark)
    return Lists(min(evident), False) if evident else None


def parted_in(
    columns: Iterable[list[str]], texts: Iterable[str], singles: Collection[str]
) -> Lists | None:
    """In a small sheet, the only sign of `bug|ui` may be a model that says `bug`, and `ui`."""
    known = set(map(words.plain, singles))
    joined = {
        text: parts
        for text in texts
        if "|" in text and words.plain(text) not in known
        if len(parts := set(map(words.plain, label_sets.split(text, ["|"])))) > 1
    }
    for column in columns if joined else ():
        alone = set(map(words.plain, column))
        if example := next((text for text, parts in joined.items() if parts <= alone), None):
            return Lists(example, True)
    return None


def _written(text: str) -> list[str] | None:
    """Other text in brackets, such as `(none)` and `[UNK]`, is more likely a label."""
    entries = label_sets.written(text)
    if entries is None or any(x.startswith(("{", "[")) for x in entries) or text.startswith("("):
        return None
    is_quoted = bool({*"'\""} & {*text})
    are_numbers = all(words.plain(entry).isdigit() for entry in entries)
    return entries if is_quoted or are_numbers or len(entries) > 1 else None


def _sharing_parts(texts: list[str], everything: Iterable[str]) -> str | None:
    """`bug|ui` beside `bug|api`. A comma is so common in names that it takes a part that moves."""
    for marks in (("|", ";"), (",",)):
        parts = {x: list(map(words.plain, label_sets.split(x, marks))) for x in everything}
        places = defaultdict(list)
        for own in set(map(tuple, parts.values())):
            for place, part in enumerate(own if len(own) > 1 or "|" in marks else ()):
                places[part].append(place)
        shared = {p for p, at in places.items() if len(at if "|" in marks else set(at)) > 1}
        for text in texts:
            is_short = max(map(len, parts[text]), default=0) <= _LONGEST_LABEL
            is_number = "," in marks and all(part.isdigit() for part in parts[text])
            if len(parts[text]) > 1 and is_short and not is_number and shared & {*parts[text]}:
                return text
    return None


def separators(texts: Collection[str], given: str | None, singles: Collection[str]) -> list[str]:
    """Beside another separator, a comma is part of a name unless it joins labels."""
    if given:
        return [given]
    usual = [mark for mark in label_sets.SEPARATORS if not any(mark in x for x in singles)]
    strong = [mark for mark in usual if mark != ","]
    entries = [label_sets.split(text, strong) for text in texts]
    if any(len(own) > 1 for own in entries):
        names = {words.plain(entry) for own in entries for entry in own}
        parts = (words.plain(part) for name in names if "," in name for part in name.split(","))
        return usual if names.issuperset(parts) else strong
    return usual


def vocabulary(
    texts: Collection[str], separator: str | None = None, singles: Collection[str] = ()
) -> Vocabulary:
    """A word that only ever stands alone may be no label. The `singles` are labels all the same."""
    marks, kept = separators(texts, separator, singles), set(map(words.plain, singles))
    spellings, in_company = {words.plain(label): label for label in singles}, set(kept)
    for text in texts:
        is_whole = words.plain(text) in kept or means_no_label(text) or column_key(text) in _NONE
        entries = [text] if is_whole else label_sets.split(text, marks)
        for entry in entries:
            key = words.plain(entry)
            spellings.setdefault(key, key if entry == f"{key}.0" else entry)
        in_company.update(map(words.plain, entries if len(entries) > 1 else ()))
    found = sorted(spellings.values(), key=natural_key)
    alone = [text for text in found if words.plain(text) not in in_company]
    none = [text for text in alone if means_none(text)]
    markers = [text for text in alone if means_no_label(text)]
    unanswerable = [text for text in alone if column_key(text) in words.UNANSWERABLE]
    others = {*none, *markers, *unanswerable}
    return Vocabulary([x for x in found if x not in others], none, markers, unanswerable)


def means_none(text: str) -> bool:
    return column_key(text) in _NONE
