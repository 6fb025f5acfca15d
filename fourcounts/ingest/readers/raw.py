"""The last step of every reader: name the columns, trim the cells and write `raw`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from fourcounts import sql
from fourcounts.base import database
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
    """The keys of the columns in `raw`, in the source's order, and what its `line` counts."""

    columns: list[str]
    counted_in: CountedIn
    tool: str | None = None  # whose output this is, where the columns were taken from one
    has_decimal_commas: bool = False  # as the dialect suggests: 1,500 is then one and a half
    headers: Sequence[str] = ()  # as a workbook spells them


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


def create(
    con: Connection,
    headers: Sequence[str],
    table: "pa.Table",
    template: str,
    **context: Any,
) -> list[str]:
    """Writes `raw` and returns its keys.

    `headers` have passed `check_headers`. The SQL in `template` reads `table` as `arrow_rows`.
    It gives the rows of `raw`, with the columns' `keys`. They are written in one statement, since
    DuckDB stops to compress a table after each large insert.
    """
    keys = [key_of(header) for header in headers]
    unnamed = [position for position, key in enumerate(keys) if not key]
    for position in unnamed:
        name = f"unnamed_{position + 1}"
        while name in keys:
            name += "_"
        keys[position] = name

    query = sql.render(template, keys=keys, **context)
    con.register("arrow_rows", table)
    try:
        con.execute(f"CREATE OR REPLACE TEMP TABLE raw AS {query}")
    finally:
        con.unregister("arrow_rows")
    if not unnamed:
        return keys
    query = sql.render("readers/filled_cells", keys=[keys[position] for position in unnamed])
    empty = [key for key, filled in database.rows(con, query)[0].items() if not filled]
    for key in empty:
        con.execute(sql.render("readers/drop_column", key=key))
    return [key for key in keys if key not in empty]


def create_from_arrow(con: Connection, headers: Sequence[str], table: "pa.Table") -> list[str]:
    """`create` for a table that holds the line numbers, and then a column for each header."""
    import pyarrow as pa

    types = table.schema.types[1:]
    names = ["line", *(f"c{position}" for position in range(len(types)))]
    cells = sql.render(
        "readers/arrow_cells",
        width=len(types),
        floats={i for i, kind in enumerate(types) if pa.types.is_floating(kind)},
        nested={i for i, kind in enumerate(types) if pa.types.is_nested(kind)},
    )
    renamed = table.rename_columns(names)
    return create(con, headers, renamed, "readers/raw", cells=cells, spaces=SPACES)
