"""Tells cells that list several labels from single labels that have punctuation in them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from fourcounts.base.text import fold

_MARKS = re.compile(r"\s*(?:[,;|+/&\n]|\band\b)\s*")
_SEPARATORS = re.compile(r"\s*[,;|\n]\s*")  # those of the marks that seldom join words in a name
# As Python, NumPy and JSON write a list of texts, or of more numbers than a range has.
_WRITTEN_LIST = re.compile(
    r"""[\[({]\s*(?:(["']).+\1[,\s]+(["']).+\2|[\d.]+(?:[,\s]+[\d.]+){2,})\s*[\])}]""", re.DOTALL
)
_DECIMAL_COMMA = re.compile(r"-?\d+,(?:0|5|25|50|75)")


def is_list(text: str, labels: Collection[str]) -> bool:
    """Whether a text names several of the labels, and nothing else. All are folded."""
    pieces = set(_pieces(text, _MARKS))
    return len(pieces) > 1 and all(piece in labels for piece in pieces)


def among(values: Iterable[str]) -> list[str]:
    """Those of a column's distinct values that are lists, where no rubric says what a label is.

    `bug|ui` is one if `bug` and `ui` occur alone, or `ui|bug` occurs too. `sci/tech` beside `sci`
    and `tech` may still be a name, so it takes two such values.
    """
    folded = {value: fold(value) for value in values}
    separated = {value: _pieces(text, _SEPARATORS) for value, text in folded.items()}
    alone = {pieces[0] for pieces in separated.values() if len(pieces) == 1}
    orders = Counter(frozenset(pieces) for pieces in set(separated.values()))
    several = [v for v, pieces in separated.items() if len(set(pieces)) > 1]
    lists = {
        value
        for value in several
        if orders[frozenset(separated[value])] > 1
        or (alone.issuperset(separated[value]) and not _DECIMAL_COMMA.fullmatch(folded[value]))
    }
    lists |= {value for value, text in folded.items() if _WRITTEN_LIST.fullmatch(text)}
    joined = {v for v in folded.keys() - several if is_list(folded[v], alone)}
    return sorted(lists | joined if lists or len(joined) > 1 else lists)


def _pieces(text: str, marks: re.Pattern[str]) -> tuple[str, ...]:
    return tuple(filter(None, (piece.strip("[](){}'\" ") for piece in marks.split(text))))
