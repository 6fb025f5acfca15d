"""Waits for the folder's input files to be saved."""

import contextlib
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from fourcounts.base import globs
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.build.freshness import placed_paths
from fourcounts.warehouse import stamp

POLL_SECONDS, QUIET_SECONDS = 0.05, 0.2

# The first rows of a text file are a sound file, and would become a revision. So one that has lost
# over a twentieth of its lines gets longer to be finished. Half of any other file is refused.
SHRUNK, SHRUNK_QUIET_SECONDS = 0.95, 5
_BY_LINE = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson")

State = dict[Path, tuple[int, ...]]  # what tells one save of each file from another


def saves(project: Project) -> Iterator[None]:
    """Yields at once, and then whenever files have changed and lie still. It misses no save."""
    seen = _state(project, placed := _placed(project, []))
    lines = _lines(seen)
    while True:
        yield
        while (state := _state(project, placed)) == seen:
            time.sleep(POLL_SECONDS)
        while True:
            state, placed = _once_still(project, state, placed)
            now = _lines(path for path in state if state[path] != seen.get(path))
            has_shrunk = any(n < SHRUNK * lines.get(path, 0) for path, n in now.items())
            if _stays(project, state, placed, SHRUNK_QUIET_SECONDS * has_shrunk):
                break
        seen, lines = state, lines | now


def _once_still(project: Project, state: State, placed: list[str]) -> tuple[State, list[str]]:
    while True:
        placed = _placed(project, placed)
        if _stays(project, state, placed, QUIET_SECONDS):
            return state, placed
        state = _state(project, placed)


def _stays(project: Project, state: State, placed: list[str], seconds: float) -> bool:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        time.sleep(POLL_SECONDS)
        if _state(project, placed) != state:
            return False
    return True


def _placed(project: Project, last: list[str]) -> list[str]:
    """While sources.yaml cannot be read, the files that it named before."""
    with contextlib.suppress(InputError, OSError):
        return placed_paths(project)
    return last


def _state(project: Project, placed: list[str]) -> State:
    try:
        found = stamp.inputs(project, placed)
    except OSError:  # such as a folder that is being replaced
        return {}
    named = {str(project.resolve(path)) for path in placed}
    return {
        Path(path): (s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino)
        for path, s in found
        if s and (path in named or not globs.is_ignored(Path(path).name))
    }


def _lines(paths: Iterable[Path]) -> dict[Path, int]:
    found = {}
    for path in (path for path in paths if path.suffix.lower() in _BY_LINE):
        with contextlib.suppress(OSError), path.open("rb") as file:
            found[path] = sum(1 for _ in file)
    return found
