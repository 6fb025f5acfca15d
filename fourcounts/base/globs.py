"""Patterns over paths, with one meaning for a folder on this machine and for a bucket."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

_WILDCARD = re.compile(r"[*?]|\[.+\]")
# Editors' and downloads' leftovers, and notes. Any other file is read or refused, never skipped.
_IGNORED_STARTS = (".", "~$")
_IGNORED_ENDS = ("~", ".bak", ".crdownload", ".md", ".part", ".partial", ".swp", ".tmp", ".wal")
_IGNORED_NAMES = ("__macosx", "__pycache__", "_success", "desktop.ini", "readme.txt", "thumbs.db")
_OF_SPARK = re.compile(r"_temporary|_(started|committed)_\d+|.*_\$folder\$")


def is_ignored(name: str) -> bool:
    return (
        name.startswith(_IGNORED_STARTS)
        or name.lower().endswith(_IGNORED_ENDS)
        or (name.startswith("#") and name.endswith("#"))
        or name.lower() in _IGNORED_NAMES
        or bool(_OF_SPARK.fullmatch(name))
    )


def split(path: str) -> tuple[str, list[str]]:
    """The part before the first step with a wildcard, and the steps from there on."""
    steps = path.split("/")
    first = next((i for i, step in enumerate(steps) if _WILDCARD.search(step)), None)
    if first is None:
        return path, []
    return "".join(f"{step}/" for step in steps[:first]), list(filter(None, steps[first:]))


def walk(
    top: T, pattern: Sequence[str], children: Callable[[T], Iterable[tuple[str, bool, T]]]
) -> Iterator[tuple[str, T]]:
    """Each file that matches, or lies in a folder that does, with its path from `top`.

    `children` lists a folder: each name, whether it is a folder, and the thing itself.
    """

    def visit(folder: T, at: str, places: set[int]) -> Iterator[tuple[str, T]]:
        for name, is_folder, child in sorted(children(folder), key=lambda entry: entry[0]):
            if name and not is_ignored(name) and (reached := _advance(pattern, places, name)):
                if is_folder:
                    yield from visit(child, f"{at}{name}/", reached)
                elif len(pattern) in reached:
                    yield at + name, child

    return visit(top, "", _past_any_depth(pattern, {0}))


def takes(pattern: Sequence[str], path: str) -> bool:
    """Whether `walk` would find a file at that path."""
    places = _past_any_depth(pattern, {0})
    for name in path.split("/"):
        places = _advance(pattern, places, name)
    return len(pattern) in places


def _advance(pattern: Sequence[str], places: set[int], name: str) -> set[int]:
    """The places in the pattern that one more step of a path can lead to."""
    stay = {i for i in places if i == len(pattern) or pattern[i] == "**"}
    move = {i + 1 for i in places - stay if fnmatch.fnmatchcase(name, pattern[i])}
    move |= {i + 1 for i in places - stay if name == pattern[i]}
    return _past_any_depth(pattern, stay | move)


def _past_any_depth(pattern: Sequence[str], places: set[int]) -> set[int]:
    for i, step in enumerate(pattern):
        if step == "**" and i in places:
            places = places | {i + 1}
    return places
