"""Each object carries its own checksum, since damaged Parquet can read as other numbers."""

import contextlib
import json
import mmap
import zlib
from pathlib import Path

from fourcounts.base.files import replacing, signature

_MARK = b"fourcounts-crc32:"
_DIGITS = 8

# A value for the file's key-value metadata, which `stamp` fills in.
BLANK = _MARK.decode() + "0" * _DIGITS


def stamp(path: Path) -> None:
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            start = data.rfind(_MARK) + len(_MARK)
            checksum = _checksum(data, start)
        file.seek(start)
        file.write(checksum)


class Verifier:
    """Reads a file through only when it is not the one that was last found sound."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._record = folder.with_name("verified.json")
        self._saved: dict[str, str] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            self._saved = dict(json.loads(self._record.read_bytes()))
        self._sound = dict(self._saved)

    def is_sound(self, name: str) -> bool:
        found = signature(self._folder / name)
        if found is None or (found != self._sound.get(name) and not _is_whole(self._folder / name)):
            return False
        self._sound[name] = found
        return True

    def save(self, names: set[str]) -> None:
        sound = {name: self._sound[name] for name in sorted(names) if self.is_sound(name)}
        if sound != self._saved:
            with replacing(self._record) as temporary:
                temporary.write_text(json.dumps(sound), "utf-8")
            self._saved = sound


def _is_whole(path: Path) -> bool:
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if (mark := data.rfind(_MARK)) < 0:
            return _can_be_read(path)
        start = mark + len(_MARK)
        return data[start : start + _DIGITS] == _checksum(data, start)


def _can_be_read(path: Path) -> bool:
    """The test for an object that was stored without a checksum."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return bool(pq.ParquetFile(path).scan_contents() >= 0)
    except (pa.ArrowException, OSError):
        return False


def _checksum(data: mmap.mmap, start: int) -> bytes:
    """Of all but the digits at `start`."""
    with memoryview(data) as view:
        return b"%08x" % zlib.crc32(view[start + _DIGITS :], zlib.crc32(view[:start]))
