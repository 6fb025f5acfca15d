"""Reads the user's files, and sums up each column."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from fourcounts import readers, sql
from fourcounts.database import Connection, Row, rows
from fourcounts.drafting import words
from fourcounts.errors import InputError
from fourcounts.readers.options import ReaderOptions
from fourcounts.readers.raw import Role
from fourcounts.rubric.model import MAX_LABELS
from fourcounts.text import column_key, suggestion

_FEW_ROWS = 20  # in which every label may well occur only once


@dataclass(frozen=True)
class Column:
    key: str
    name: str  # as the user spells it
    n_filled: int = 0
    n_distinct: int = 0
    longest: int = 0
    is_numeric: bool = False
    has_fractions: bool = False
    low: float | None = None
    high: float | None = None
    commonest: tuple[tuple[str, int], ...] = ()

    @property
    def sql_name(self) -> str:
        return f"col_{self.key}"

    @property
    def is_categorical(self) -> bool:
        return 0 < self.n_distinct <= min(MAX_LABELS, max(_FEW_ROWS, 0.8 * self.n_filled))

    def lies_in(self, low: float, high: float) -> bool:
        return self.is_numeric and low <= (self.low or 0) and (self.high or 0) <= high

    def share_in(self, keys: Collection[str]) -> float:
        """Of the cells that are neither empty nor a way to say "no answer"."""
        found = silent = 0
        for text, n in self.commonest:
            if words.plain(text) in keys:
                found += n
            elif column_key(text) in words.ABSTAIN:
                silent += n
        return found / max(1, self.n_filled - silent)


@dataclass(frozen=True, eq=False)
class Table:
    con: Connection
    relation: str
    path: Path
    sheet: str | None
    tool: str | None
    columns: dict[str, Column]
    n_rows: int
    n_different_rows: int

    def get(self, name: str) -> Column | None:
        return self.columns.get(column_key(name))

    def named(self, name: str, flag: str) -> Column:
        if column := self.get(name):
            return column
        hint = suggestion(name, (column.name for column in self.columns.values()))
        raise InputError(f"{self.path}: it has no column `{name}`, which {flag} names. {hint}")

    def is_unique(self, column: Column) -> bool:
        return column.n_distinct == self.n_rows and not column.has_fractions

    def read(self, name: str, /, **context: object) -> list[Row]:
        return rows(self.con, sql.render(f"drafting/{name}", relation=self.relation, **context))


def survey(
    con: Connection,
    relation: str,
    path: Path,
    role: Role,
    names: Collection[str],
    sheet: str | None,
) -> Table:
    """Keeps the file's rows as `relation`. `names` are columns that the user said it may have."""
    if not path.is_file():
        problem = "it is a folder. Name its files" if path.is_dir() else "there is no such file"
        raise InputError(f"{path}: {problem}.")
    sheet = sheet if path.suffix.lower().startswith(".xls") else None
    expected = words.HEADERS | set(map(column_key, names))
    options = ReaderOptions(sheet=sheet)
    try:
        loaded = readers.load(
            con, path, shown=str(path), expected=expected, role=role, options=options
        )
    except InputError as error:  # there is no sources.yaml yet
        raise InputError(str(error).replace("`sheet` in sources.yaml", "--sheet")) from None
    con.execute(f"ALTER TABLE raw RENAME TO {relation}")
    (sizes,) = rows(con, sql.render("drafting/sizes", relation=relation))
    if not sizes["n_rows"]:
        raise InputError(f"{path}: it has a header but no rows. Fill it, or leave it out.")
    spelling = _spellings(path) | {column_key(name): name.strip() for name in names}
    columns = {key: Column(key, spelling.get(key, key)) for key in loaded.columns}
    query = sql.render("drafting/columns", relation=relation, keys=list(columns), most=MAX_LABELS)
    for row in rows(con, query):
        key = row.pop("name")
        row["commonest"] = tuple((top["cell"], -top["rarity"]) for top in row["commonest"])
        columns[key] = Column(key, columns[key].name, **row)
    return Table(con, relation, path, sheet, loaded.tool, columns, **sizes)


def _spellings(path: Path) -> dict[str, str]:
    """How a text file spells its headers, so that a model keeps the name GPT-4o."""
    with path.open("rb") as file:
        head = file.read(16_000).decode("utf-8-sig", errors="replace")
    cells = re.split(r'[,;\t"\r\n]', head)
    return {column_key(cell): cell.strip() for cell in reversed(cells)}
