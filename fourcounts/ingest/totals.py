"""Leaves out the rows in which a spreadsheet sums up others, such as `Total, 148, 147`."""

import re
from pathlib import Path

from fourcounts import sql
from fourcounts.base.database import Connection, rows
from fourcounts.base.text import fold
from fourcounts.ingest.readers import WORKBOOKS, Loaded

_SHEETS = {".csv", ".tsv", ".txt", *WORKBOOKS}
_LAST_LINES = 10
_FIRST_COLUMNS = 50  # which show well enough whether a row is an item
_WORD = re.compile(
    r"((grand |sub-?)?totals?( [a-z]+)?|sum|count|average|avg|mean|overall|accuracy)\s*[:=]?"
)
_FIGURE = re.compile(r"[-+$€£]?[0-9][0-9., ]*%?|[0-9]+ ?(/|of) ?[0-9]+|#[A-Z/0]+[!?]?")
# The words of Excel's Subtotal command and pivot tables, also in German, French and Spanish.
_PHRASE = (
    r"(?i:([^\x1f]{0,60}? |)"
    r"((?:sub|sub-|sous-)?totals?|sum|count|average|avg|mean|overall|accuracy|max|min|result"
    r"|(?:gesamt|teil|zwischen)?(?:ergebnis|summe|anzahl|mittelwert)"
    r"|somme|nombre|moyenne|suma|cuenta|promedio)"
    r"([:=]?|:? [^\x1f]{1,60}))"
)


def drop(con: Connection, source: object, loaded: Loaded) -> list[str]:
    """Deletes such rows from `raw`, and returns their words and places."""
    if not isinstance(source, Path) or loaded.tool or _suffix(source) not in _SHEETS:
        return []
    names = [f"col_{key}" for key in loaded.columns]
    dropped = _subtotals(con, names[:_FIRST_COLUMNS]) | _closing(con, names) if names else {}
    return [f"{dropped[line]} ({loaded.counted_in} {line})" for line in sorted(dropped)]


def _subtotals(con: Connection, names: list[str]) -> dict[int, str]:
    """Anywhere in the sheet, where the other rows show that they are no items."""
    figure = f"(?:{_FIGURE.pattern})"
    among_figures = rf"(?:{figure}\x1f)*{_PHRASE}(?:\x1f{figure})*"
    pattern = rf"{among_figures}|(?is:(?:.*\x1f)?(?:sub-?)?total:?\x1f.*)"
    found: dict[int, str] = {}
    if rows(con, sql.render("ingest/suspect_rows", names=names, pattern=pattern))[0]["Count"]:
        query = sql.render("ingest/subtotals", names=names, figure=figure, phrase=f"^{_PHRASE}$")
        found = dict(con.execute(query).fetchall())
        con.execute("DELETE FROM raw WHERE line IN (SELECT unnest(?::BIGINT[]))", [list(found)])
    con.execute("DROP TABLE suspect_rows")
    return found


def _closing(con: Connection, names: list[str]) -> dict[int, str]:
    """At the end of the sheet, where the word alone is enough."""
    dropped = {}
    query = sql.render("ingest/last_rows", names=names, most=_LAST_LINES)
    for line, cells in con.execute(query).fetchall():
        filled = {column: text for column, text in zip(names, cells, strict=True) if text}
        words = {column: text for column, text in filled.items() if not _FIGURE.fullmatch(text)}
        if len(words) != 1:
            break
        ((column, word),) = words.items()
        if column != next(iter(filled)) or not _sums_up(con, line, column, word):
            break
        con.execute("DELETE FROM raw WHERE line = ?", [line])
        dropped[line] = word
    return dropped


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _sums_up(con: Connection, line: int, column: str, word: str) -> bool:
    """A word that its column also holds higher up is a label or a group."""
    if not _WORD.fullmatch(fold(word)):
        return False
    query = sql.render("ingest/word_above", column=column, name=word, first=line)
    return not rows(con, query)[0]["is_above"]
