"""Reads a set of labels from a column of yes and no for each label."""

from collections.abc import Mapping
from dataclasses import replace

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, listing
from fourcounts.ingest import columns, one_hot
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.lists import UNDECIDED, SetTerms
from fourcounts.ingest.readers import Loaded, raw

_FEW_ROWS = 10  # in which no column need ever say no


def add(con: Connection, source: Source, loaded: Loaded, terms: SetTerms) -> Loaded:
    """Puts the column `one_hot.KEY`, a list, in place of the labels' own columns."""
    reading = source.settings.reading(source.kind, source.name)
    named = reading.one_hot or _named_after_labels(source, loaded, terms)
    if not named:
        return loaded
    one_hot.refuse_absent(loaded, named, source.shown)
    variables = one_hot.variables(one_hot.KEY, named)
    ((says_no, has_fractions),) = raw.fetch(con, loaded.rows, "ingest/flag_traits", **variables)
    if has_fractions and source.kind == "predictions" and not reading.one_hot:
        return _as_probabilities(loaded, named)
    _refuse_to_lack(source, terms, {column_key(label) for label in named})
    rows = raw.derive(con, loaded.rows, "ingest/flag_lists", relation="raw", **variables)
    blanks = rows[name := f"col_{one_hot.KEY}_blanks"]
    rows = rows.drop_columns([name, *{cell for _, cell in variables["columns"]}])
    if source.kind == "predictions" or terms.blank_is_none or blanks.null_count == len(blanks):
        return replace(loaded, rows=rows)
    if not says_no and len(rows) >= _FEW_ROWS:
        raise InputError(
            f"{source.shown}: the labels' columns ({listing(named.values(), 4)}) have empty cells, "
            "and never say no. An empty cell leaves a decision out, so no false alarm could be "
            "found. If it means no, set `multi_label: {blank: none}` in rubric.yaml."
        )
    rows = rows.select([name for name in rows.column_names if name != f"col_{UNDECIDED}"])
    return replace(loaded, rows=rows.append_column(f"col_{UNDECIDED}", blanks))


def _named_after_labels(source: Source, loaded: Loaded, terms: SetTerms) -> dict[str, str]:
    """None, where the file has a column of lists."""
    cells = columns.resolve(source, loaded)
    if "label" in cells or columns.names_label(source):
        return {}
    found = {x: cells[column_key(x)] for x in terms.labels if column_key(x) in cells}
    return {label: cell.column.removeprefix("col_") for label, cell in found.items()}


def _refuse_to_lack(source: Source, terms: SetTerms, present: set[str]) -> None:
    """A misspelled header would otherwise pass for a label that never occurs."""
    if len(set(map(column_key, terms.labels))) > len(present):
        absent = [f"`{label}`" for label in terms.labels if column_key(label) not in present]
        filling = "zeros" if source.kind == "predictions" else "empty cells, if nobody judged it"
        raise InputError(
            f"{source.shown}: it has a column for some labels, but none for {listing(absent)}. "
            f"Add a column of {filling}; or name each label's column under `one_hot` in "
            "sources.yaml."
        )


def _as_probabilities(loaded: Loaded, named: Mapping[str, str]) -> Loaded:
    renames = {f"col_{key}": f"col_p_{column_key(label)}" for label, key in named.items()}
    rows = loaded.rows.select([x for x in loaded.rows.column_names if x not in renames.values()])
    return replace(loaded, rows=rows.rename_columns([renames.get(x, x) for x in rows.column_names]))
