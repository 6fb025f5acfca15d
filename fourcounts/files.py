"""Writing files so that no reader, and no crash, ever sees half of one."""

import contextlib
import os
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

TEMPORARY = ".tmp-"


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path beside `path` to write, and then renames it into place."""
    temporary = path.with_name(f"{TEMPORARY}{uuid.uuid4().hex}")
    try:
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        for leftover in (temporary, temporary.with_name(f"{temporary.name}.wal")):
            if leftover.exists():
                leftover.unlink()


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
        stat = path.stat()
    except OSError:
        return None
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}:{stat.st_ino}"


def is_settling(path: Path, seconds: float) -> bool:
    """Whether the file was written so recently that it may not be whole yet."""
    try:
        stat = path.stat()
    except OSError:
        return False
    return any(abs(time.time() - then) < seconds for then in (stat.st_mtime, stat.st_ctime))
