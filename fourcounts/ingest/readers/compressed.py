"""Files compressed with gzip."""

import contextlib
import gzip
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from fourcounts.ingest.readers import limits
from fourcounts.ingest.readers.raw import Hints

SUFFIX = ".gz"

_SIGNATURE = b"\x1f\x8b"
_BLOCK = 1 << 20


@contextlib.contextmanager
def unpacked(path: Path, hints: Hints) -> Iterator[Path]:
    """The file itself or, whatever its name, a temporary copy of what gzip packed into it."""
    with path.open("rb") as file:
        is_packed = file.read(2) == _SIGNATURE
    if not is_packed:  # as when a browser unpacks a download, and keeps its name
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="fourcounts-") as folder:
        copy = Path(folder, path.stem if path.suffix.lower() == SUFFIX else path.name)
        _unpack(path, copy, hints)
        yield copy


def _unpack(path: Path, copy: Path, hints: Hints) -> None:
    most = limits.unpacked_bytes(path.stat().st_size, limits.GZIP_BYTES)
    try:
        with gzip.open(path) as packed, copy.open("wb") as file:
            while block := packed.read(_BLOCK):
                file.write(block)
                if file.tell() > most:
                    raise hints.refusal(
                        f"it unpacks to over {most >> 20:,} MiB, the limit for a gzip file of its "
                        "size. Decompress it yourself."
                    )
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise hints.refusal(
            "this gzip file is damaged or cut short. Copy or export it again."
        ) from error
