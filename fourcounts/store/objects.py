"""Tables that are written once, under a fingerprint, and read back with SQL."""

from collections.abc import Collection, Iterable
from pathlib import Path

from fourcounts.database import Connection
from fourcounts.files import replacing
from fourcounts.sql import identifier, literal, path_literal


def file_name(fingerprint: str, table: str) -> str:
    return f"{fingerprint}.{table}.parquet"


class Objects:
    """Parquet files in `folder`. Unless `durable`, new ones live in the connection instead."""

    def __init__(self, con: Connection, folder: Path | None, *, durable: bool) -> None:
        self._con = con
        self._folder = folder
        self._durable = durable
        self._in_memory: set[str] = set()

    def write(self, fingerprint: str, table: str, query: str) -> None:
        """Stores a query's rows, each with the fingerprint in the column `object`."""
        name = file_name(fingerprint, table)
        rows = f"SELECT {literal(fingerprint)} AS object, * FROM ({query})"
        if self._folder and self._durable:
            with replacing(self._folder / name) as temporary:
                self._con.execute(f"COPY ({rows}) TO {literal(str(temporary))} (FORMAT parquet)")
        else:
            self._con.execute(f"CREATE OR REPLACE TEMP TABLE {identifier(name)} AS {rows}")
            self._in_memory.add(name)

    def has(self, fingerprint: str, table: str) -> bool:
        name = file_name(fingerprint, table)
        return name in self._in_memory or bool(self._folder and (self._folder / name).exists())

    def scan(self, fingerprints: Iterable[str], table: str) -> str:
        """A subquery over at least one object, with columns matched by name."""
        names = sorted({file_name(fingerprint, table) for fingerprint in fingerprints})
        scans = [identifier(name) for name in names if name in self._in_memory]
        if self._folder and (stored := [name for name in names if name not in self._in_memory]):
            paths = ", ".join(path_literal(self._folder / name) for name in stored)
            scans.append(f"read_parquet([{paths}], union_by_name=true, hive_partitioning=false)")
        return "(" + " UNION ALL BY NAME ".join(f"SELECT * FROM {scan}" for scan in scans) + ")"

    def keep_only(self, names: Collection[str]) -> None:
        if self._folder and self._durable:
            for path in self._folder.iterdir():
                if path.name not in names:
                    path.unlink()
