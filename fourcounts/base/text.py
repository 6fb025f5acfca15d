"""How users' text is matched, ordered and put into messages."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

_SEPARATORS = re.compile(r"[\s_\-]+")
_DIGITS = re.compile(r"([0-9]+)")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

FLAGS = {
    **dict.fromkeys(("1", "1.0", "1,0", "true", "t", "yes", "y", "x", "✓", "✔"), True),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "f", "no", "n", "-"), False),
}
# R, pandas, SQL and JSON; a spreadsheet's errors; dashes; and sentinels such as -100 and -999.
_NO_LABEL = re.compile(
    r"[<(\[]?(n\.?/?a\.?|nan|null|nil|unlabell?ed|not[ _]labell?ed|no[ _]label|blank|tbd)[>)\]]?"
    r"|\\n|#(n/a|(value|ref|null|num|div/0)!|name\?)|[-–—.]{1,3}|-(100|99+)([.,]0+)?"
)


def fold(text: str) -> str:
    """The form in which labels match: without regard to case, outer spaces or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).strip()


def column_key(header: str) -> str:
    """The form in which column names match: `Item ID`, `item-id` and `item_id` are one name."""
    return _SEPARATORS.sub("_", fold(header))


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts v2 before v10."""
    parts = _DIGITS.split(name.casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], name


def printable(text: str) -> str:
    """Spells out control characters, so that a cell cannot steer a terminal."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def clipped(text: str | None, most: int) -> str | None:
    """On one line, and with a mark where it was cut."""
    return text and " ".join(text[:most].split()) + "…" * (len(text) > most)


def count(n: int, noun: str, plural: str | None = None) -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listing(names: Iterable[str], most: int = 8) -> str:
    items = list(names)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, or else lists the choices."""
    by_key = {fold(choice): choice for choice in choices}
    if nearest := difflib.get_close_matches(fold(word), by_key, n=1):
        return f"Did you mean `{by_key[nearest[0]]}`?"
    return f"Choose from: {listing(by_key.values(), 20)}." if by_key else "There are none."


def path_steps(path: str) -> list[str]:
    """`choices[0].text` as choices, 0 and text."""
    return [step for step in re.split(r"[.\[\]]", path) if step]


def flag_of(text: str) -> bool | None:
    """Yes or no, as people type them. None for anything else."""
    return FLAGS.get(fold(text))


def means_no_label(text: str) -> bool:
    """Whether programs and people usually write this where an item has no label, as with `NA`.

    `none` and `-1` are left out, since they are real labels about as often.
    """
    return bool(_NO_LABEL.fullmatch(fold(text)))


def one_or_many(names: Iterable[str]) -> list[str]:
    """A caller's single name is not taken for its letters."""
    return [names] if isinstance(names, str) else list(names)
