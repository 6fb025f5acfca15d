"""Lists of labels in a cell: as people and programs write them, and as the store keeps them."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Sequence

SEPARATORS = (";", "|", ",", "\n")  # where none is declared

# JSON, Python and PostgreSQL; and inside the call that NumPy, PyTorch or R prints.
_BRACKETED = re.compile(
    r"(?:array|tensor|frozenset|set|list)\((?P<inner>[\[{].*[\]}])?(?:,\s*dtype=.*)?\)"
    r"|character\(0\)|c?(?P<plain>\(.*\))|(?P<square>\[.*\]|\{.*\})",
    re.DOTALL,
)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_WRAPPED = re.compile(rf"np\.\w+\(({_QUOTED}|[-\d.]+)\)")
_ENTRY = re.compile(rf"""\s*(?:({_QUOTED})|([^,'"\s][^,]*))\s*,?""", re.DOTALL)
_NUMBERS = re.compile(r"[-\d.\s]+")
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)


def written(text: str) -> list[str] | None:
    """The entries of a list that a program wrote, in their order. None for any other text."""
    found = _BRACKETED.fullmatch(text)
    if not found:
        return None
    whole = found["inner"] or found["plain"] or found["square"] or "[]"
    try:
        value = _DECODER.decode(whole)
    except (ValueError, RecursionError):
        return _entries(_WRAPPED.sub(r"\1", whole[1:-1]).strip())
    if isinstance(value, dict):
        are_flags = all(flag in (True, False, "0", "1") for flag in value.values())
        return [key for key, flag in value.items() if flag in (True, "1")] if are_flags else None
    return [x if isinstance(x, str) else json.dumps(x) for x in value if x is not None]


def split(text: str, separators: Sequence[str] = SEPARATORS) -> list[str]:
    """A cell's entries, in their order. Text that is no list is one entry."""
    entries = written(text := text.strip())
    if entries is None:
        entries = re.split("|".join(map(re.escape, separators)), text) if separators else [text]
        entries = [_unquoted(entry.strip()) for entry in entries]
    return [entry.strip() for entry in entries if entry.strip()]


def as_json(entries: Iterable[str]) -> str:
    return json.dumps(list(entries), ensure_ascii=False, separators=(",", ":"))


def key_of(members: Iterable[str]) -> str:
    """The one stored text of a set of folded labels. A single label is stored as it always is.

    Seals are digests of this, so it must never change.
    """
    ordered = sorted(set(members))
    return ordered[0] if len(ordered) == 1 and ordered[0][0] != "[" else as_json(ordered)


def members(key: str) -> list[str]:
    """The reverse of `key_of`."""
    found = written(key) if key.startswith("[") else None
    return [key] if found is None else found


def _entries(inside: str) -> list[str] | None:
    """NumPy leaves out the commas, and Spark and PostgreSQL the quotes."""
    if _NUMBERS.fullmatch(inside):
        return inside.split()
    entries, end = [], 0
    while end < len(inside):
        if not (entry := _ENTRY.match(inside, end)):
            return None
        entries.append(_unquoted(entry[1]) if entry[1] else entry[2])
        end = entry.end()
    return entries


def _unquoted(text: str) -> str:
    if not text.startswith(("'", '"')) or not re.fullmatch(_QUOTED, text, re.DOTALL):
        return text
    if "\\" not in text:
        return text[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):  # of an unknown escape
            return str(ast.literal_eval(text))
    except (SyntaxError, ValueError):
        return text
