"""Inspect's .eval file: a ZIP archive of JSON members, which may be compressed with zstd."""

import json
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools.documents import DECODER
from fourcounts.ingest.readers.tools.records import Record

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

MAX_MEMBER_BYTES = 1 << 30
MAX_TOTAL_BYTES = 64 << 30

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ZstdError,
    json.JSONDecodeError,
    UnicodeError,
    EOFError,
    OSError,
    OverflowError,
    NotImplementedError,
    RuntimeError,
)


def records(path: Path, hints: Hints) -> Iterator[Record]:
    """The log without its samples, and then each sample. The summaries are shortened, so unused."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                # A sample that was run again is written again, and the last one counts.
                members = {member.filename: member for member in archive.infolist()}
                if "header.json" not in members:
                    raise hints.refusal(
                        "this is not a finished Inspect log: it has no header.json. "
                        "Let the run end, or finish it with `inspect eval-retry`."
                    )
                names = [n for n in members if n.startswith("samples/") and n.endswith(".json")]
                wanted = [members[name] for name in ("header.json", *names)]
                _check_sizes([member.file_size for member in wanted], hints)
                for place, member in enumerate(wanted):
                    with archive.open(member) as stream:
                        text = stream.read(member.file_size + 1).decode()
                    yield Record(place, member.filename, DECODER.decode(text))
        except _DAMAGE as error:
            raise hints.refusal(
                "this is not an Inspect AI log, or it is cut short or damaged. Copy it again."
            ) from error


def _check_sizes(sizes: list[int], hints: Hints) -> None:
    if max(sizes) > MAX_MEMBER_BYTES or sum(sizes) > MAX_TOTAL_BYTES:
        raise hints.refusal(
            f"decompressed, this log passes the limit of {MAX_MEMBER_BYTES >> 30} GiB a sample or "
            f"{MAX_TOTAL_BYTES >> 30} GiB in all. Export its ids and answers as a table."
        )
