"""Parquet files."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fourcounts.database import Connection
from fourcounts.readers import frames
from fourcounts.readers.raw import Hints, Loaded


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    # Given an open file, Arrow takes nothing in the path for a pattern, a partition or a URL.
    with path.open("rb") as file:
        try:
            table = pq.ParquetFile(file, page_checksum_verification=True).read()
            table.validate(full=True)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise hints.refusal(
                "this is not a Parquet file, or it is damaged or cut short. "
                "Export it again, or give it the suffix of its real format."
            ) from error
    return frames.read(con, table, hints)
