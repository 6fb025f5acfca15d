"""Arrow IPC files and streams, and Feather files."""

import struct
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import frames, limits
from fourcounts.ingest.readers.raw import Hints, Loaded

_FILE_START = b"ARROW1"
_STREAM_END = b"\xff\xff\xff\xff\0\0\0\0"


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    content = path.read_bytes()
    damaged = hints.refusal(
        "this is not an Arrow or Feather (version 2) file, or it is damaged or cut short. "
        "Export it again, or give it the suffix of its real format."
    )
    is_file = content.startswith(_FILE_START)
    # Arrow takes a stream that was cut between two batches for a whole one.
    if not is_file and not content.endswith(_STREAM_END):
        raise damaged
    try:
        reader = (pa.ipc.open_file if is_file else pa.ipc.open_stream)(content)
        most = limits.unpacked_bytes(len(content), limits.ARROW_BYTES)
        if sum(map(_unpacked_bytes, _batches(content, is_file))) > most:
            raise hints.refusal(
                f"it unpacks to over {most >> 20:,} MiB, the limit for an Arrow file of its size. "
                "Keep only the columns that are needed, or save it without compression."
            )
        table = reader.read_all()
        table.validate(full=True)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, struct.error) as error:
        raise damaged from error
    return frames.read(con, table, hints)


# pyarrow tells no batch's size until it has unpacked it. The numbers below are those of the fields
# in the format's own File.fbs and Message.fbs.


def _batches(content: bytes, is_file: bool) -> Iterator[pa.ipc.Message]:
    data = pa.py_buffer(content)
    if not is_file:
        yield from (m for m in pa.ipc.MessageReader.open_stream(data) if m.type != "schema")
        return
    footer = content[-10 - int.from_bytes(content[-10:-6], "little") : -10]
    for field in (2, 3):
        for start in _starts(footer, _field(footer, _follow(footer, 0), field), 24):
            yield pa.ipc.read_message(data[start:])


def _unpacked_bytes(message: pa.ipc.Message) -> int:
    """A compressed buffer opens with its full length. Each row also gets a number of 8 bytes."""
    meta, body = message.metadata.to_pybytes(), message.body or b""
    batch = _follow(meta, _field(meta, _follow(meta, 0), 2))
    if message.type == "dictionary":
        batch = _follow(meta, _field(meta, batch, 1))
    sizes = [len(body), 8 * _integer("q", meta, at) if (at := _field(meta, batch, 0)) else 0]
    if _field(meta, batch, 3):
        starts = set(_starts(meta, _field(meta, batch, 2), 16)) - {len(body)}
        sizes += [_integer("q", body, start) for start in starts]
    return sum(max(size, 0) for size in sizes)


def _integer(kind: str, data: bytes, at: int) -> int:
    return int(struct.unpack_from(f"<{kind}", data, at)[0])


def _follow(data: bytes, at: int) -> int:
    return at + _integer("I", data, at)


def _field(data: bytes, table: int, number: int) -> int:
    """Where a FlatBuffers table has a field, or 0."""
    index, slot = table - _integer("i", data, table), 4 + 2 * number
    offset = slot < _integer("H", data, index) and _integer("H", data, index + slot)
    return offset and table + offset


def _starts(data: bytes, field: int, size: int) -> list[int]:
    """The offset with which each entry of a vector of blocks or buffers opens."""
    vector = _follow(data, field)
    n = field and _integer("I", data, vector)
    return [_integer("q", data, vector + 4 + size * i) for i in range(n)]
