"""Leaves out the rows in which a spreadsheet sums up others, such as `Total, 148, 147`."""

import re
import struct
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fourcounts.base.database import Connection
from fourcounts.base.text import fold
from fourcounts.ingest.readers import WORKBOOKS, Loaded, raw, suffix_of

if TYPE_CHECKING:
    import pyarrow as pa

_SHEETS = {".csv", ".tsv", ".txt", *WORKBOOKS}
_LAST_LINES = 10
_FIRST_COLUMNS = 50  # which show well enough whether a row is an item
_WORD = re.compile(
    r"((grand |sub-?)?totals?( [a-z]+)?|sum|count|average|avg|mean|overall|accuracy)\s*[:=]?"
)
_FIGURE = re.compile(r"[-+$€£]?[0-9][0-9., ]*%?|[0-9]+ ?(/|of) ?[0-9]+|#[A-Z/0]+[!?]?")
# The words of Excel's Subtotal command and pivot tables, also in German, French and Spanish.
_WORDS = (
    r"(?:sub|sub-|sous-)?totals?|sum|count|average|avg|mean|overall|accuracy|max|min|result"
    r"|(?:gesamt|teil|zwischen)?(?:ergebnis|summe|anzahl|mittelwert)"
    r"|somme|nombre|moyenne|suma|cuenta|promedio"
)
_PHRASE = rf"(?i:([^\x1f]{{0,60}}? |)({_WORDS})([:=]?|:? [^\x1f]{{1,60}}))"


def drop(con: Connection, source: object, loaded: Loaded) -> tuple[Loaded, list[str]]:
    """The source without such rows, and their words and places."""
    if not isinstance(source, Path) or loaded.tool or suffix_of(source) not in _SHEETS:
        return loaded, []
    subtotals = _subtotals(con, loaded.rows)
    rows = _without(con, loaded.rows, subtotals)
    closing = _closing(con, rows)
    dropped = sorted((subtotals | closing).items())
    kept = replace(loaded, rows=rows.slice(0, len(rows) - len(closing)))
    return kept, [f"{word} ({loaded.counted_in} {line})" for line, word in dropped]


def _subtotals(con: Connection, rows: "pa.Table") -> dict[int, str]:
    """Anywhere in the sheet, where the other rows show that they are no items."""
    names = rows.column_names[1 : _FIRST_COLUMNS + 1]
    if not (worded := [name for name in names if _may_have_word(rows[name])]):
        return {}
    figure = f"(?:{_FIGURE.pattern})"
    among_figures = rf"(?:{figure}\x1f)*{_PHRASE}(?:\x1f{figure})*"
    pattern = rf"{among_figures}|(?is:(?:.*\x1f)?(?:sub-?)?total:?\x1f.*)"
    word = rf"(?i)(?:^|[ \x1f])(?:{_WORDS})(?:$|[ :=\x1f])"
    suspects = raw.fetch(
        con, rows, "ingest/suspect_rows", names=names, worded=worded, word=word, pattern=pattern
    )
    if not suspects:
        return {}
    lines = [line for (line,) in suspects]
    marked = rows.append_column("is_suspect", _is_among(rows, lines))
    variables = {"names": names, "figure": figure, "phrase": f"^{_PHRASE}$"}
    return dict(raw.fetch(con, marked, "ingest/subtotals", **variables))


def _may_have_word(texts: "pa.ChunkedArray") -> bool:
    """Searches the cells as the one text in which Arrow keeps them, which is many times quicker."""
    import pyarrow as pa
    import pyarrow.compute as pc

    buffers = [data for chunk in texts.chunks if (data := chunk.buffers()[2])]
    wholes = (
        pa.LargeStringArray.from_buffers(1, pa.py_buffer(struct.pack("=2q", 0, data.size)), data)
        for data in buffers
    )
    return any(pc.match_substring_regex(whole, f"(?i){_WORDS}")[0].as_py() for whole in wholes)


def _is_among(rows: "pa.Table", lines: Collection[int]) -> "pa.ChunkedArray":
    import pyarrow as pa
    import pyarrow.compute as pc

    return pc.is_in(rows["line"], pa.array(list(lines), pa.int64()))


def _without(con: Connection, rows: "pa.Table", lines: Collection[int]) -> "pa.Table":
    import pyarrow as pa
    import pyarrow.compute as pc

    from fourcounts.ingest.readers import spool

    if not lines:
        return rows
    tables = (pa.Table.from_batches([batch]) for batch in rows.to_batches())
    kept = (table.filter(pc.invert(_is_among(table, lines))) for table in tables)
    return spool.gather(spool.folder_of(con), kept)


def _closing(con: Connection, rows: "pa.Table") -> dict[int, str]:
    """At the end of the sheet, where the word alone is enough."""
    dropped = {}
    last = rows.slice(max(0, len(rows) - _LAST_LINES)).to_pylist()
    opening = last[-1]["line"] - _LAST_LINES if last else 0
    for row in reversed(last):
        line = row.pop("line")
        filled = {column: text for column, text in row.items() if text}
        words = {column: text for column, text in filled.items() if not _FIGURE.fullmatch(text)}
        if line <= opening or len(words) != 1:
            break
        ((column, word),) = words.items()
        if column != next(iter(filled)) or not _sums_up(con, rows, line, column, word):
            break
        dropped[line] = word
    return dropped


def _sums_up(con: Connection, rows: "pa.Table", line: int, column: str, word: str) -> bool:
    """A word that its column also holds higher up is a label or a group."""
    if not _WORD.fullmatch(fold(word)):
        return False
    found = raw.fetch(con, rows, "ingest/word_above", column=column, name=word, first=line)
    return found == [(False,)]
