"""Writing files so that no reader, and no crash, ever sees half of one."""

import contextlib
import hashlib
import os
import time
import uuid
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from fourcounts import sql

TEMPORARY = ".tmp-"

# File systems stamp times coarsely, so a file written this recently could change unnoticed.
SETTLED_AFTER_SECONDS = 2

_CODE = (".py", ".sql", ".yaml", ".json")
_APART = ("sql", "expectations", "assets", "pipelines")  # the last two compute nothing


@contextlib.contextmanager
def replacing(path: Path, *, sync: bool = True) -> Iterator[Path]:
    """Yields a path beside `path` to write, and then renames it into place.

    Without `sync`, a power cut can damage the file until `sync_file` is called.
    """
    temporary = path.with_name(f"{TEMPORARY}{uuid.uuid4().hex}")
    try:
        yield temporary
        if sync:
            sync_file(temporary)
        temporary.replace(path)
    finally:
        for leftover in (temporary, temporary.with_name(f"{temporary.name}.wal")):
            if leftover.exists():
                leftover.unlink()


def sync_file(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Makes the renames in a folder outlast a power cut, on systems that can."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def signature(path: Path) -> str | None:
    """Changes whenever the file is written or replaced. None where there is no file."""
    try:
        stats = [file.stat() for file in _with_log(path)]
    except OSError:
        return None
    return " ".join(f"{s.st_size}:{s.st_mtime_ns}:{s.st_ctime_ns}:{s.st_ino}" for s in stats)


def sha256_of(path: Path) -> str | None:
    """None where the file cannot be read."""
    digest = hashlib.sha256()
    try:
        for name in _with_log(path):
            with name.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
    except OSError:
        return None
    return digest.hexdigest()


def _with_log(path: Path) -> list[Path]:
    """A DuckDB file's newest rows may lie only in its log."""
    log = path.with_name(f"{path.name}.wal")
    return [path, log] if log.exists() else [path]


def is_settling(path: Path, seconds: float) -> bool:
    """Whether the file was written so recently that it may not be whole yet."""
    try:
        stat = path.stat()
    except OSError:
        return False
    return any(abs(time.time() - then) < seconds for then in (stat.st_mtime, stat.st_ctime))


def code_files() -> list[tuple[str, Path]]:
    """Every file of the package, by its name within it: the same in a clone and in a wheel."""
    package = Path(str(resources.files("fourcounts")))
    # In a clone these two lie beside the package, whether or not its links to them work.
    top = Path(sql.__file__).parent.parent
    roots = {name: top / name for name in ("sql", "expectations")}
    roots |= {path.name: path for path in package.iterdir() if path.name not in _APART}
    found = []
    for name, root in roots.items():
        paths = [root] if root.is_file() else root.rglob("*")
        found += [
            (Path(name, path.relative_to(root)).as_posix(), path)
            for path in paths
            if path.suffix in _CODE
        ]
    return sorted(found)
