"""A quick proof that nothing has changed since the folder was last found up to date.

The full checks load the manifest, the rubric and most of the package. The stamp is a digest of the
names, sizes and times of every file that they depend on. Where it differs, they decide.
"""

import contextlib
import functools
import hashlib
import json
import os
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fourcounts.base.files import SETTLED_AFTER_SECONDS, code_files, replacing
from fourcounts.base.project import Project

Entry = tuple[str, os.stat_result | None]


def holds(project: Project) -> bool:
    try:
        saved = json.loads(_path(project).read_bytes())
        found = _digest(project, inputs(project, saved["placed"]), saved["objects"])
        return bool(found == saved["digest"])
    except (OSError, ValueError, KeyError, TypeError):
        return False


def take(project: Project, placed: Sequence[str], objects: Sequence[str]) -> str | None:
    """`placed` has sources.yaml's local paths. None while an input could change unseen."""
    now = time.time()
    files = inputs(project, placed)
    times = (then for _, found in files if found for then in (found.st_mtime, found.st_ctime))
    if any(abs(now - then) < SETTLED_AFTER_SECONDS for then in times):
        return None
    digest = _digest(project, files, objects)
    return json.dumps({"digest": digest, "placed": placed, "objects": objects})


def save(project: Project, taken: str) -> None:
    with replacing(_path(project)) as temporary:
        temporary.write_text(taken, "utf-8")


def _path(project: Project) -> Path:
    return project.store / "stamp.json"


def inputs(project: Project, placed: Iterable[str]) -> list[Entry]:
    folders = (project.root / kind for kind in ("references", "predictions", "annotations"))
    settings = (project.rubric, project.lock, project.draws, project.sources, project.suites)
    files = [project.resolve(path) for path in placed]
    files += [file for path in placed for _, file in project.matches(path) or ()]
    return _survey(*settings, *folders, *files, *(f"{path}.wal" for path in files))


def _digest(project: Project, files: list[Entry], objects: Iterable[str]) -> str:
    folder = project.store / "objects"
    own = _survey(
        project.warehouse,
        project.warehouse_log,
        project.manifest,
        *project.copies.glob("*/index.json"),
        *(folder / name for name in objects),
    )
    facts = [
        (path, s and (s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino))
        for path, s in (*files, *own, *_code())
    ]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


@functools.cache
def _code() -> list[Entry]:
    """A new release may read or score the same files differently."""
    return [(name, path.stat()) for name, path in code_files()]


def _survey(*paths: Path | str) -> list[Entry]:
    """Every file at or under the paths. None stands for one that is absent, or a broken link."""
    walked: set[str] = set()

    def walk(path: str) -> Iterator[Entry]:
        found = None
        with contextlib.suppress(FileNotFoundError):
            found = os.stat(path)  # noqa: PTH116 - pathlib takes three times as long
        if not found or not stat.S_ISDIR(found.st_mode):
            yield path, found
        elif (real := os.path.realpath(path)) in walked:
            yield f"{path} -> {real}", None
        else:
            walked.add(real)
            for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
                if not entry.name.startswith(".") and entry.name != "__pycache__":
                    yield from walk(entry.path)

    return [entry for path in paths for entry in walk(str(path))]
