"""Reads the user's files, and sums up each column."""

import functools
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from fourcounts import sql
from fourcounts.actions.drafting import words
from fourcounts.actions.drafting.evidence import Numbers
from fourcounts.actions.gathering import File, Given, files_of, name_of
from fourcounts.base.database import Connection, Row, rows
from fourcounts.base.errors import InputError
from fourcounts.base.graph import Graph
from fourcounts.base.text import column_key, flag_of, suggestion
from fourcounts.ingest import readers, totals
from fourcounts.ingest.readers import raw
from fourcounts.ingest.readers.options import ReaderOptions
from fourcounts.ingest.readers.raw import Role
from fourcounts.rubric.keys import MAX_LABELS

if TYPE_CHECKING:
    import pyarrow as pa

_SAMPLE_ROWS, _SAMPLE_CELLS, _SAMPLE_CHARACTERS = 50_000, 1_000_000, 200_000_000
_WIDE = 50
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
    commonest: tuple[tuple[str, int], ...] = field(default=(), compare=False)
    parts: tuple[tuple[str, str], ...] = ()  # each label's column, if it was one-hot

    @property
    def sql_name(self) -> str:
        return f"col_{self.key}"

    @property
    def is_categorical(self) -> bool:
        is_counted = len(self.commonest) == self.n_distinct
        return is_counted and 0 < self.n_distinct <= min(
            MAX_LABELS, max(_FEW_ROWS, 0.8 * self.n_filled)
        )

    @property
    def is_flag(self) -> bool:
        return 0 < self.n_distinct <= 4 and all(flag_of(t) is not None for t, _ in self.commonest)

    @property
    def is_prose(self) -> bool:
        """Whether it mostly differs from row to row, and has words or a usual name for them."""
        texts = [text for text, _ in self.commonest]
        has_words = 2 * sum(text.count(" ") > 1 for text in texts) > len(texts)
        is_named = self.key in words.TEXTS and not self.is_numeric and self.n_distinct > 1
        return is_named or (has_words and 2 * self.n_distinct > self.n_filled)

    @property
    def is_generic(self) -> bool:
        """Whether any flag or count could hold the same values by chance."""
        return words.are_generic(text for text, _ in self.commonest if not words.is_silent(text))

    def lies_in(self, low: float, high: float) -> bool:
        return self.is_numeric and low <= (self.low or 0) and (self.high or 0) <= high

    def share_in(self, keys: Collection[str]) -> float:
        """Of the cells that are neither empty nor a way to say "no answer"."""
        found = silent = 0
        for text, n in self.commonest:
            if words.plain(text) in keys:
                found += n
            elif words.is_silent(text):
                silent += n
        return found / max(1, self.n_filled - silent)


@dataclass(frozen=True, eq=False)
class Table:
    graph: Graph
    relation: str
    path: Given
    options: dict[str, Any]  # the keys of sources.yaml with which it was read
    tool: str | None
    columns: dict[str, Column]
    closing_rows: list[str]  # of totals, which were left out
    n_rows: int
    n_different_rows: int

    @property
    def name(self) -> str:
        return name_of(self.path)

    def get(self, name: str) -> Column | None:
        return self.columns.get(column_key(name))

    def named(self, name: str, flag: str) -> Column:
        if column := self.get(name):
            return column
        hint = suggestion(name, (column.name for column in self.columns.values()))
        raise InputError(f"{self.path}: it has no column `{name}`, which {flag} names. {hint}")

    def is_unique(self, column: Column) -> bool:
        return column.n_distinct == self.n_rows and not column.has_fractions

    @functools.cached_property
    def _sample(self) -> "pa.Table":
        width = sum(column.longest for column in self.columns.values())
        most = min(
            _SAMPLE_ROWS, _SAMPLE_CELLS // len(self.columns), _SAMPLE_CHARACTERS // max(1, width)
        )
        query = select_from(self.graph, self.relation, "sampled_rows", most=max(most, 200))
        return self.graph.con.sql(query).to_arrow_table()

    @functools.cached_property
    def _converted(self) -> dict[tuple[str, str], Any]:
        return {}

    def cells(self, column: Column) -> list[str | None]:
        """A column in a sample of the rows, which is all of them unless the file is large."""
        cells: list[str | None] = self._sample[column.sql_name].to_pylist()
        return cells

    def texts(self, column: Column) -> list[str]:
        """Every text in a column, the commonest first."""
        return [row["cell"] for row in self.read("column_texts", column=column.sql_name)]

    def keys(self, column: Column) -> list[str | None]:
        """The sampled cells in the form in which they match."""
        return self._each(column, words.plain)

    def numbers(self, column: Column) -> Numbers:
        try:
            cells = self._sample[column.sql_name].cast("double").to_numpy()
        except ValueError:  # as with a percent sign or a decimal comma
            cells = self._each(column, _number)
        return np.array(cells, dtype=float)

    def _each(self, column: Column, convert: Callable[[str], Any]) -> list[Any]:
        key = column.key, convert.__name__
        if key not in self._converted:
            cells = self.cells(column)
            meanings = {text: convert(text) for text in set(cells) if text is not None}
            self._converted[key] = [None if text is None else meanings[text] for text in cells]
        found: list[Any] = self._converted[key]
        return found

    def read(self, name: str, /, references: "Table | None" = None, **context: object) -> list[Row]:
        """The rows of a file in sql/drafting/, which may set this table beside the references."""
        if references:
            _point(self.graph, "surveyed_references", references.relation)
        return rows(self.graph.con, select_from(self.graph, self.relation, name, **context))


def survey(
    graph: Graph,
    relation: str,
    path: Given,
    role: Role,
    names: Collection[str],
    options: ReaderOptions,
    *,
    are_sets: bool = False,
) -> Table:
    """Keeps the rows of a file, or of a folder's files, as `relation`.

    `names` are columns that the user said it may have.
    """
    files = files_of(path)
    if not files or (isinstance(path, Path) and not path.exists()):
        raise InputError(f"{path}: {'there is no such file' if files else 'the folder is empty'}.")
    expected = words.HEADERS | set(map(column_key, names))
    keys: dict[str, None] = {}
    con, closing = graph.con, []
    # The references' lists are let through, to show that the labels are sets.
    answers = raw.Answers(are_sets=are_sets or role == "references")
    for position, file in enumerate(files):
        loaded = _load(con, file, role, expected, options, answers)
        loaded, dropped = totals.drop(con, file.path, loaded)
        closing += dropped
        with raw.as_raw(con, loaded.rows):
            con.execute(f"CREATE TEMP TABLE {relation}_{position} AS FROM raw")
        if loaded.tool and {"label", "call_failed"} <= set(loaded.columns):
            con.execute(
                f"UPDATE {relation}_{position} SET col_label = NULL "
                "WHERE col_call_failed IS NOT NULL"
            )
        keys |= dict.fromkeys(loaded.columns)
    graph.provide(relation, sql.union(*(f"FROM {relation}_{i}" for i in range(len(files)))))
    (sizes,) = rows(con, select_from(graph, relation, "file_size"))
    if not sizes["n_rows"]:
        raise InputError(f"{path}: it has a header but no rows. Fill it, or leave it out.")
    spelling = _spellings(files[-1].path, loaded) | {column_key(n): n.strip() for n in names}
    columns = {key: Column(key, spelling.get(key, key)) for key in keys}
    columns = described(graph, relation, columns)
    used = _options_for(files[0].path, options, loaded)
    return Table(graph, relation, path, used, loaded.tool, columns, closing, **sizes)


def described(graph: Graph, relation: str, named: dict[str, Column]) -> dict[str, Column]:
    """The columns, each with what it holds."""
    columns = dict(named)

    def profiles(name: str, keys: list[str], most: int) -> list[Row]:
        graph.define("drafting/stacked_cells", keys=keys)
        return rows(graph.con, select_from(graph, relation, name, most=most))

    found: list[Row] = []
    if len(columns) > _WIDE:  # a matrix of probabilities has too many texts to count
        found = profiles("fraction_profiles", list(columns), _WIDE)
    if keys := sorted(columns.keys() - {row["name"] for row in found}):
        found += profiles("column_profiles", keys, MAX_LABELS)
    for row in found:
        key = row.pop("name")
        row["commonest"] = tuple((top["cell"], -top["rarity"]) for top in row["commonest"])
        columns[key] = replace(columns[key], **row)
    return columns


def select_from(graph: Graph, relation: str, name: str, /, **context: object) -> str:
    _point(graph, "surveyed_rows", relation)
    return graph.select(f"drafting/{name}", **context)


def _point(graph: Graph, source: str, relation: str) -> None:
    graph.provide(source, f"FROM {relation}", reads=[relation])


def _number(text: str) -> float | None:
    """As drafting/column_profiles.sql reads it."""
    try:
        return float(text.rstrip("% ").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None


def _load(
    con: Connection,
    file: File,
    role: Role,
    expected: Collection[str],
    options: ReaderOptions,
    answers: raw.Answers,
) -> readers.Loaded:
    try:
        return readers.load(
            con,
            file.path,
            shown=file.shown,
            expected=expected,
            role=role,
            options=options,
            answers=answers,
        )
    except InputError as error:  # there is no sources.yaml yet
        message = str(error).replace("`sheet` in sources.yaml", "--sheet")
        if "sources.yaml" in message:
            message += " Until there is one, give such a key as --set KEY=VALUE."
        raise InputError(message) from None


def _options_for(path: Path, options: ReaderOptions, loaded: readers.Loaded) -> dict[str, Any]:
    """Those of the given options that bear on a file of this kind."""
    suffixes = set(map(str.lower, path.suffixes))
    bears = {
        "sheet": suffixes & readers.WORKBOOKS,
        "encoding": True,
        "table": suffixes & readers.DATABASES,
        **dict.fromkeys(("score_is", "other_label"), "score" in loaded.columns or loaded.tool),
    }
    given = options.model_dump(exclude_defaults=True)
    return {key: value for key, value in given.items() if bears.get(key, loaded.tool)}


def _spellings(path: Path, loaded: readers.Loaded) -> dict[str, str]:
    """How a file spells its headers, so that a model keeps the name GPT-4o."""
    if not (cells := loaded.headers):
        with path.open("rb") as file:
            head = file.read(16_000).decode("utf-8-sig", errors="replace")
        cells = re.split(r'[,;\t"\r\n]', head)
    return {column_key(cell): " ".join(cell.split()) for cell in reversed(cells)}
