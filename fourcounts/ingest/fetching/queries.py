"""The rows of a query, as one Parquet file or as one for each batch."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing
from fourcounts.base.project import Project
from fourcounts.base.text import column_key, count, suggestion
from fourcounts.ingest.copies import Item
from fourcounts.ingest.readers import cells
from fourcounts.ingest.settings import Location
from fourcounts.remote import databases
from fourcounts.remote.calls import Call
from fourcounts.store.fingerprints import fingerprint

MAX_BATCHES = 10_000
_CHUNK_ROWS = 50_000

Row = tuple[str | None, ...]


@dataclass
class _Batch:
    digest: int = 0  # a sum over the rows, since a query gives them in any order
    chunks: list[pa.Table] = field(default_factory=list)


def list_batches(
    project: Project, location: Location, folder: Path | None, call: Call
) -> list[Item]:
    query = call.secrets.in_query(location.query or "").rstrip("; \t\r\n")
    batches: dict[str, _Batch] = defaultdict(_Batch)
    with databases.transaction(call, project, location.database or "", writes=False) as connection:
        # As a subquery, nothing but one SELECT can be parsed.
        wrapped = f"SELECT * FROM (\n{query}\n) the_query"
        result = databases.execute(connection, wrapped, stream_results=True)
        headers = list(map(str, result.keys()))
        position = _position(headers, location.batch)
        for chunk in result.partitions(_CHUNK_ROWS):
            if call.is_abandoned:  # the time limit is for the whole query, so there is no tick
                raise TimeoutError
            for name, rows in _by_batch(chunk, position, location.batch):
                batches[name].digest += sum(map(_digest, rows))
                if folder:
                    columns = [cells.text_array(column) for column in zip(*rows, strict=True)]
                    batches[name].chunks.append(pa.table(columns, names=headers))
            if len(batches) > MAX_BATCHES:
                raise InputError(
                    f"`{location.batch}` has over {MAX_BATCHES:,} values, the limit for batches. "
                    "Name a coarser column under `batch`, such as the day."
                )
    items = []
    for name, batch in sorted(batches.items()):
        version = fingerprint(headers, batch.digest)
        items.append(Item(name=name, version=version, file=f"{version}.parquet"))
        if folder and not (folder / items[-1].file).exists():
            call.tick()
            with replacing(folder / items[-1].file) as temporary, temporary.open("wb") as file:
                pq.write_table(pa.concat_tables(batch.chunks), file, compression="zstd")
    return items


def _position(headers: list[str], batch: str | None) -> int | None:
    keys = list(map(column_key, headers))
    if twice := [header for header, key in zip(headers, keys, strict=True) if keys.count(key) > 1]:
        raise InputError(f"its query gives the column `{twice[0]}` twice. Rename one with AS.")
    if batch and column_key(batch) not in keys:
        raise InputError(
            f"its query has no column `{batch}`, which `batch` names. {suggestion(batch, headers)}"
        )
    return keys.index(column_key(batch)) if batch else None


def _by_batch(
    chunk: Sequence[Any], position: int | None, column: str | None
) -> Iterator[tuple[str, list[Row]]]:
    found = defaultdict(list)
    for values in chunk:
        row = tuple(map(_text, values))
        found["" if position is None else (row[position] or "").strip()].append(row)
    if position is not None and "" in found:
        raise InputError(
            f"`{column}` is empty in at least {count(len(found['']), 'row')}. Give each a batch, "
            "or leave those rows out of the query."
        )
    if odd := [name for name in found if name.startswith((".", "/"))]:
        raise InputError(f"`{column}` holds `{odd[0]}`, and no batch's name may start with . or /.")
    return iter(found.items())


def _text(value: object) -> str | None:
    if type(value) is str:
        return value
    return cells.as_text(bytes(value) if isinstance(value, memoryview) else value)


def _digest(row: Row) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(row).encode(), digest_size=16).digest())
