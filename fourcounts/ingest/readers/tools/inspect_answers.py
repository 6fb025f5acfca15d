"""The answer in a reply that one of Inspect's matching scorers stored whole.

Such a scorer asks only whether the reply holds the sample's own target. Here its rule is put to
every possible answer alike, so that a wrong reply gets its label too.
"""

import re
import string
from collections.abc import Callable, Collection, Mapping
from typing import Any

from fourcounts.base.text import fold

# A letter or digit, in the scripts that put spaces between words.
_LETTER = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
# A whole word or number: `unripe` does not hold `ripe`, nor 1.5 or -5 a 5.
_WORD = rf"(?<!{_LETTER})(?!(?<=\d[.,])\d|(?<=-)\d)({{}})(?!{_LETTER}|(?<=\d)[.,]\d)"
_PLACES = {
    "begin": rf"\A[\W_]*?{_WORD}",
    "end": rf"{_WORD}[\W_]*\Z",
    "any": _WORD,
    "exact": rf"\A[\W_]*?{_WORD}[\W_]*\Z",
}


def place_of(scorer: str, parameters: Mapping[str, Any]) -> str | None:
    """Where in a reply the scorer looks. The second of two that share a name is `match1`."""
    name = scorer.rstrip(string.digits)
    if name == "match" and not parameters.get("numeric"):  # which stores just the number
        place = str(parameters.get("location", "end"))
        return place if place in _PLACES else None
    return {"includes": "any", "exact": "exact"}.get(name)


def finder(place: str, answers: Collection[str]) -> Callable[[str], str]:
    """A reply that gives none of the answers there, or several, stays whole."""
    # Longest first, so that `not spam` is not `spam`. The letter A is not the word `a`.
    words = sorted({answer.strip() for answer in answers} - {""}, key=lambda w: (-len(w), w))
    spellings = {fold(word): word for word in words}
    either = "|".join(
        f"(?-i:{re.escape(w)})" if len(w) == 1 and place != "exact" else re.escape(w) for w in words
    )
    pattern = re.compile(_PLACES[place].format(either or "(?!)"), re.IGNORECASE)

    def find(reply: str) -> str:
        named = {spellings.get(fold(word), word) for word in pattern.findall(reply)}
        return named.pop() if len(named) == 1 else reply

    return find
