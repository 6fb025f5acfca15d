"""The last step of every reader: name the columns, trim the cells and keep the rows.

The rows are an Arrow table, which SQL reads as the source `raw`. It has `line`, the place where
each row starts, and the text `col_<key>` for each column.
"""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from fourcounts import sql
from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, printable
from fourcounts.ingest.readers import limits
from fourcounts.ingest.readers.options import ReaderOptions

if TYPE_CHECKING:
    import pyarrow as pa

Role = Literal["references", "predictions", "annotations"]
CountedIn = Literal["line", "row"]

# Unicode's white space, the zero-width space and the byte-order mark.
SPACES = (
    " \t\n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u200b\u2028\u2029\u202f\u205f\u3000\ufeff"
)
# How many cells a reader holds as Python objects before it hands them to Arrow.
CHUNK_CELLS = 200_000

_ROWS_IN_A_BATCH = 122_880

# No name, or one that pandas makes up for a column that has none.
_UNNAMED = re.compile(r"|unnamed:_\d+|_index_level_\d+_")


# The column in which a tool's reader keeps the reply, where it has taken the answer out itself.
WHOLE_REPLY = "whole_reply"


@dataclass(frozen=True)
class Answers:
    """How the answers will be taken from the replies, for a reader that must see them first."""

    take: Callable[[str], str] = str
    has_extract: bool = False
    aliases: tuple[str, ...] = ()
    are_sets: bool = False  # an item may have several labels


@dataclass(frozen=True)
class Hints:
    """What a reader is told about its source."""

    shown: str
    expected: frozenset[str]
    role: Role = "predictions"
    options: ReaderOptions = field(default_factory=ReaderOptions)
    answers: Answers = field(default_factory=Answers)

    def refusal(
        self, problem: str, line: int | None = None, counted_in: CountedIn = "line"
    ) -> InputError:
        where = self.shown if line is None else f"{self.shown}, {counted_in} {line}"
        return InputError(f"{where}: {printable(problem)}")


@dataclass(frozen=True)
class Loaded:
    """A source's rows, and what their `line` counts."""

    rows: "pa.Table"
    counted_in: CountedIn
    tool: str | None = None  # whose output this is, where the columns were taken from one
    has_decimal_commas: bool = False  # as the dialect suggests: 1,500 is then one and a half
    headers: Sequence[str] = ()  # as a workbook spells them

    @property
    def columns(self) -> list[str]:
        """The keys, in the source's order."""
        return [name.removeprefix("col_") for name in self.rows.column_names[1:]]


def key_of(header: str) -> str:
    """A header's key, which is empty for a column with no name."""
    key = column_key(header.strip(SPACES))
    return "" if _UNNAMED.fullmatch(key) else key


def check_width(width: int, hints: Hints) -> None:
    if width > limits.COLUMNS:
        raise hints.refusal(
            f"it has more than {limits.COLUMNS:,} columns, which is the limit. "
            "Keep a row for each item, and only the columns that are needed."
        )


def check_headers(headers: Sequence[str], hints: Hints, line: int | None = None) -> None:
    """Refuses names that SQL cannot hold, and two columns with one key."""
    check_width(len(headers), hints)
    seen: dict[str, str] = {}
    for header in headers:
        if re.search("[\0\ud800-\udfff]", header):
            raise hints.refusal(f"the column name `{header}` is not text. Rename it.", line)
        key = key_of(header)
        if key and key in seen:
            raise hints.refusal(
                f"the columns `{seen[key]}` and `{header}` have the same name, since case, spaces "
                "and hyphens are ignored. Rename or remove one of them.",
                line,
            )
        seen[key] = header


def create(headers: Sequence[str], rows: "pa.Table") -> "pa.Table":
    """The rows, from a table of the line numbers and then the trimmed texts under each header.

    `headers` have passed `check_headers`. A column with no name and no text is left out.
    """
    import pyarrow as pa

    keys = [key_of(header) for header in headers]
    columns = {"line": rows.column(0)}
    for position, (key, texts) in enumerate(zip(keys, rows.columns[1:], strict=True), 1):
        if key or texts.null_count < len(texts):
            name = key or f"unnamed_{position}"
            while not key and name in keys:
                name += "_"
            columns[f"col_{name}"] = texts
    return pa.table(columns)


def create_from_arrow(con: Connection, headers: Sequence[str], table: "pa.Table") -> "pa.Table":
    """`create` for a table of the line numbers, and then a column of any type for each header."""
    import pyarrow as pa

    types = table.schema.types[1:]
    names = ["line", *(f"c{position}" for position in range(len(types)))]
    trimmed = derive(
        con,
        table.rename_columns(names),
        "readers/trimmed_cells",
        width=len(types),
        floats={i for i, kind in enumerate(types) if pa.types.is_floating(kind)},
        nested={i for i, kind in enumerate(types) if pa.types.is_nested(kind)},
        spaces=SPACES,
    )
    return create(headers, trimmed)


def fetch(con: Connection, rows: "pa.Table", file: str, /, **variables: Any) -> list[Any]:
    """The result of a SQL file that reads `rows` as `raw`."""
    with as_raw(con, rows):
        return con.execute(sql.render(file, **variables)).fetchall()


def derive(con: Connection, rows: "pa.Table", file: str, /, **variables: Any) -> "pa.Table":
    """`fetch`, for a result that is the source's rows in another form."""
    import pyarrow as pa

    from fourcounts.ingest.readers import spool

    folder = spool.folder_of(con)
    with as_raw(con, rows):
        con.execute("SET arrow_large_buffer_size = true")
        try:
            batches = con.sql(sql.render(file, **variables)).to_arrow_reader(_ROWS_IN_A_BATCH)
            tables = (pa.Table.from_batches([batch]) for batch in batches)
            return spool.gather(folder, itertools.chain([batches.schema.empty_table()], tables))
        finally:
            con.execute("RESET arrow_large_buffer_size")


@contextlib.contextmanager
def as_raw(con: Connection, rows: "pa.Table") -> Iterator[None]:
    con.register("raw", rows)
    try:
        yield
    finally:
        con.unregister("raw")
