"""Tables that are written once, under a fingerprint, and read back with SQL."""

import contextlib
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from fourcounts.base.database import Connection
from fourcounts.base.errors import StoreError
from fourcounts.base.files import replacing, sync_file, sync_folder
from fourcounts.sql import identifier, literal, path_literal
from fourcounts.store import checksums

if TYPE_CHECKING:
    import pyarrow as pa

# A disk serves many requests to sync in about the time of one.
_SYNCS_AT_ONCE = 16

# Each thread holds a whole group of rows while it writes them.
_ROWS_IN_A_GROUP, _VALUES_IN_A_GROUP = 122_880, 4_000_000


def file_name(fingerprint: str, table: str) -> str:
    return f"{fingerprint}.{table}.parquet"


class Objects:
    """Parquet files in `folder`. Unless `durable`, new ones live in the connection instead."""

    def __init__(self, con: Connection, folder: Path | None, *, durable: bool) -> None:
        self._con = con
        self._folder = folder
        self._durable = durable
        self._in_memory: set[str] = set()
        self._unwritten: dict[str, Callable[[], None]] = {}
        self._unsynced: set[Path] = set()
        self._verifier = checksums.Verifier(folder) if folder else None

    def write(self, fingerprint: str, table: str, query: str, *, width: int = 1) -> None:
        """Stores a query's rows, each with the fingerprint in the column `object`.

        `width` is about how many values a row has, where that may be hundreds.
        """
        name = file_name(fingerprint, table)
        if self._folder and self._durable:
            # As an enum it is stored as the same text, and is not looked up for each row.
            own = literal(fingerprint)
            rows = f"SELECT {own}::ENUM({own}) AS object, * FROM ({query})"
            with self._new(self._folder / name) as temporary:
                options = (
                    f"FORMAT parquet, KV_METADATA {{checksum: '{checksums.BLANK}'}}, "
                    f"ROW_GROUP_SIZE {min(_ROWS_IN_A_GROUP, _VALUES_IN_A_GROUP // width)}, "
                    f"DICTIONARY_SIZE_LIMIT {_ROWS_IN_A_GROUP // 5}, WRITE_BLOOM_FILTER false"
                )
                self._con.execute(f"COPY ({rows}) TO {literal(str(temporary))} ({options})")
                checksums.stamp(temporary)
        else:
            rows = identifier(f"{name}.rows")
            self._con.execute(f"CREATE OR REPLACE TEMP TABLE {rows} AS FROM ({query})")
            self._show(name, fingerprint, rows)

    def write_from(self, fingerprint: str, table: str, query: str, *, raw: "pa.Table") -> None:
        """`write`, for a cheap query of the Arrow table `raw`. In memory, that is not copied."""
        name = file_name(fingerprint, table)
        self._con.register(given := f"{name}.given", raw)
        rows = f"WITH raw AS NOT MATERIALIZED (FROM {identifier(given)}) FROM ({query})"
        if self._folder and self._durable:
            try:
                self.write(fingerprint, table, rows, width=raw.num_columns)
            finally:
                self._con.unregister(given)
        else:
            self._show(name, fingerprint, f"({rows})")

    def show(self, fingerprint: str, table: str, query: str) -> None:
        """An object that is only a view, and lasts as long as the connection."""
        self._show(file_name(fingerprint, table), fingerprint, f"({query})")

    @property
    def has_folder(self) -> bool:
        return self._folder is not None

    def write_when_read(self, names: Iterable[str], table: str, write: Callable[[], None]) -> None:
        """Puts off `write`, which writes the objects of those fingerprints in memory."""
        self._unwritten |= {file_name(name, table): write for name in names}

    def _show(self, name: str, fingerprint: str, rows: str) -> None:
        """The view adds the fingerprint, which a table in memory would copy into every row."""
        self._con.execute(
            f"CREATE OR REPLACE TEMP VIEW {identifier(name)} AS "
            f"SELECT {literal(fingerprint)} AS object, * FROM {rows}"
        )
        self._in_memory.add(name)

    def write_empty(self, fingerprints: Iterable[str], table: str, query: str) -> None:
        """For a query with no rows. Its file is the same under every name, and quicker to copy."""
        first = None
        for fingerprint in fingerprints:
            if first and self._folder and self._durable:
                with self._new(self._folder / file_name(fingerprint, table)) as temporary:
                    shutil.copyfile(self._folder / first, temporary)
            else:
                self.write(fingerprint, table, query)
                first = file_name(fingerprint, table)

    @contextlib.contextmanager
    def _new(self, path: Path) -> Iterator[Path]:
        """A new object can wait for `sync`, since no manifest names it before then."""
        with replacing(path, sync=path.exists()) as temporary:
            yield temporary
        self._unsynced.add(path)

    def sync(self) -> None:
        """Makes what was written outlast a power cut."""
        with ThreadPoolExecutor(_SYNCS_AT_ONCE) as pool:
            list(pool.map(sync_file, self._unsynced))
        self._unsynced.clear()
        if self._folder:
            sync_folder(self._folder)

    def has(self, fingerprint: str, table: str) -> bool:
        return not self.damaged([file_name(fingerprint, table)])

    def damaged(self, names: Iterable[str]) -> set[str]:
        """Those of the named files that are missing, or not as they were written."""
        stored = set(names) - self._in_memory - self._unwritten.keys()
        return {name for name in stored if not (self._verifier and self._verifier.is_sound(name))}

    def require(self, names: Iterable[str]) -> None:
        if self._folder and (damaged := self.damaged(names)):
            others = f", and so are {len(damaged) - 1:,} more" if len(damaged) > 1 else ""
            raise StoreError(
                f"{self._folder / min(damaged)} is damaged or missing{others}. "
                "`fourcounts run` makes again what it can, and says what to do about the rest."
            )

    def scan(self, fingerprints: Iterable[str], table: str) -> str:
        """A subquery over at least one object, with columns matched by name."""
        names = sorted({file_name(fingerprint, table) for fingerprint in fingerprints})
        for name in names:
            if name in self._unwritten and name not in self._in_memory:
                self._unwritten[name]()
        scans = [identifier(name) for name in names if name in self._in_memory]
        if self._folder and (stored := [name for name in names if name not in self._in_memory]):
            self.require(stored)
            paths = ", ".join(path_literal(self._folder / name) for name in stored)
            scans.append(f"read_parquet([{paths}], union_by_name=true, hive_partitioning=false)")
        return "(" + " UNION ALL BY NAME ".join(f"SELECT * FROM {scan}" for scan in scans) + ")"

    def keep_only(self, names: set[str]) -> None:
        if self._folder and self._verifier and self._durable:
            for path in self._folder.iterdir():
                if path.name not in names and not path.is_dir():
                    path.unlink()
            self._verifier.save(names)
