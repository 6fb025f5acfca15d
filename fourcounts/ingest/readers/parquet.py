"""Parquet files."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import frames, limits
from fourcounts.ingest.readers.raw import Hints, Loaded


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    # Given an open file, Arrow takes nothing in the path for a pattern, a partition or a URL.
    with path.open("rb") as file:
        try:
            opened = pq.ParquetFile(file, page_checksum_verification=True)
            _check_size(opened.metadata, path, hints)
            table = opened.read()
            table.validate(full=True)
        except InputError:
            raise
        except (pa.ArrowException, OSError, ValueError) as error:
            raise hints.refusal(
                "this is not a Parquet file, or it is damaged or cut short. "
                "Export it again, or give it the suffix of its real format."
            ) from error
    return frames.read(con, table, hints)


def _check_size(metadata: pq.FileMetaData, path: Path, hints: Hints) -> None:
    most = limits.unpacked_bytes(path.stat().st_size, limits.PARQUET_BYTES)
    if sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups)) > most:
        raise hints.refusal(
            f"it unpacks to over {most >> 20:,} MiB, the limit for a Parquet file of its size. "
            "Keep only the columns that are needed, or split it into batches or shards."
        )
