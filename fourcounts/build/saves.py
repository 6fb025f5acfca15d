"""Waits for the folder's input files to be saved."""

import contextlib
import time
from collections.abc import Iterator

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.build.freshness import placed_paths
from fourcounts.warehouse import stamp

POLL_SECONDS, QUIET_SECONDS = 0.05, 0.2

# Part of a file can be a sound file, which would become a revision. So one that is gone, or has
# lost over a twentieth of its size, gets longer to be finished.
SHRUNK, SHRUNK_QUIET_SECONDS = 0.95, 5

State = dict[str, tuple[int, ...]]  # by path: the size, and then what tells one save from another


def saves(project: Project) -> Iterator[None]:
    """Yields at once, and then whenever files have changed and lie still. It misses no save."""
    seen = _state(project, placed := _placed(project, []))
    while True:
        yield
        while (state := _state(project, placed)) == seen:
            time.sleep(POLL_SECONDS)
        since = time.monotonic()
        while time.monotonic() - since < _patience(seen, state):
            time.sleep(POLL_SECONDS)
            if (newer := _state(project, placed := _placed(project, placed))) != state:
                state, since = newer, time.monotonic()
        seen = state


def _patience(seen: State, state: State) -> float:
    has_shrunk = any(state.get(path, (0,))[0] < SHRUNK * size for path, (size, *_) in seen.items())
    return SHRUNK_QUIET_SECONDS if has_shrunk else QUIET_SECONDS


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
    return {path: (s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for path, s in found if s}
