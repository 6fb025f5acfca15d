"""Leaves out the rows with which people close a spreadsheet, such as `Total, 148, 147`."""

import re
from pathlib import Path

from fourcounts import sql
from fourcounts.base.database import Connection, rows
from fourcounts.base.text import fold
from fourcounts.ingest.readers import Loaded

_SHEETS = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm"}
_LAST_LINES = 10
_WORD = re.compile(
    r"((grand |sub-?)?totals?( [a-z]+)?|sum|count|average|avg|mean|overall|accuracy)\s*[:=]?"
)
_FIGURE = re.compile(r"[-+$€£]?[0-9][0-9., ]*%?|[0-9]+ ?(/|of) ?[0-9]+|#[A-Z/0]+[!?]?")


def drop(con: Connection, source: object, loaded: Loaded) -> list[str]:
    """Deletes such rows from the end of `raw`, and returns their words and places."""
    if not isinstance(source, Path) or loaded.tool or _suffix(source) not in _SHEETS:
        return []
    dropped = []
    for row in rows(con, sql.render("ingest/last_rows", most=_LAST_LINES)):
        line = row.pop("line")
        filled = {column: text for column, text in row.items() if text}
        words = {column: text for column, text in filled.items() if not _FIGURE.fullmatch(text)}
        if len(words) != 1:
            break
        ((column, word),) = words.items()
        if column != next(iter(filled)) or not _sums_up(con, line, column, word):
            break
        con.execute("DELETE FROM raw WHERE line = ?", [line])
        dropped.append(f"{word} ({loaded.counted_in} {line})")
    return dropped[::-1]


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _sums_up(con: Connection, line: int, column: str, word: str) -> bool:
    """A word that its column also holds higher up is a label or a group."""
    if not _WORD.fullmatch(fold(word)):
        return False
    query = sql.render("ingest/word_above", column=column, name=word, first=line)
    return not rows(con, query)[0]["is_above"]
