"""The user's cache folder, for what is slow to work out and the same in every evaluation.

An entry's name is a hash of its key, and it opens with a checksum of the key and the value. One
that is missing, half written or damaged is worked out again, so processes share it without locks.
"""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2

# platformdirs raises the second where there is no home folder.
_UNUSABLE = (OSError, RuntimeError)


def folder() -> Path:
    if given := os.environ.get("FOURCOUNTS_CACHE_FOLDER", "").strip():
        return Path(given).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("fourcounts", appauthor=False)


def made_folder() -> Path:
    (path := folder()).mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def read(kind: str, key: str) -> bytes | None:
    name = _name(kind, key)
    try:
        checksum, _, value = (folder() / name).read_bytes().partition(b"\n")
    except _UNUSABLE:
        return None
    return value if checksum == _checksum(name, value) else None


def write(kind: str, key: str, value: bytes) -> None:
    name = _name(kind, key)
    with contextlib.suppress(*_UNUSABLE):
        (made_folder() / name).write_bytes(_checksum(name, value) + b"\n" + value)


def compiled_templates(settings: str) -> "jinja2.BytecodeCache":
    """Jinja's bytecode cache. `settings` must change with the environment's options and filters."""
    import jinja2

    class Compiled(jinja2.BytecodeCache):
        def get_source_checksum(self, source: str) -> str:
            return super().get_source_checksum(f"{jinja2.__version__}\0{settings}\0{source}")

        def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
            bucket.bytecode_from_string(read("template", bucket.key) or b"")

        def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
            write("template", bucket.key, bucket.bytecode_to_string())

    return Compiled()


def _name(kind: str, key: str) -> str:
    return f"{kind}-{hashlib.sha256(key.encode()).hexdigest()}"


def _checksum(name: str, value: bytes) -> bytes:
    return hashlib.sha256(name.encode() + value).hexdigest().encode()
