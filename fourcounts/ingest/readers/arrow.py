"""Arrow IPC files and streams, and Feather files."""

from pathlib import Path

import pyarrow as pa

from fourcounts.base.database import Connection
from fourcounts.ingest.readers import frames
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
        table = (pa.ipc.open_file if is_file else pa.ipc.open_stream)(content).read_all()
        table.validate(full=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise damaged from error
    return frames.read(con, table, hints)
