"""Finds columns that belong together, one for each label: probabilities, and one-hot labels."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from fourcounts import sql
from fourcounts.actions.drafting import words
from fourcounts.actions.drafting.evidence import Numbers
from fourcounts.actions.drafting.survey import Column, Table, described
from fourcounts.base.text import column_key, flag_of
from fourcounts.ingest import one_hot

_Pieces = tuple[str, ...]
_FEW_ROWS = 8  # in which unrelated flags may well be one-hot
_MOST_STEM_PIECES = 5
_MOSTLY = 0.8
_SHARE = re.compile(r"0?[.,]\d+|[01]([.,]0*)?|\d([.,]\d+)?e-\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Family:
    name: str  # such as prob_*
    members: dict[str, Column]  # by the part of the name that differs

    def likeliest(self, table: Table) -> list[str | None]:
        names = list(self.members)
        shares = np.nan_to_num(_matrix(table, self.members.values()), nan=-1)
        best = zip(shares.argmax(axis=1), shares.max(axis=1), strict=True)
        return [words.plain(names[i]) if share >= 0 else None for i, share in best]


def probabilities(table: Table, labels: Collection[str] = ()) -> list[Family]:
    """Columns that sum to 1 in each row, or else are named after exactly the `labels`."""
    keys = set(map(words.plain, labels))

    def fits(family: Family) -> bool:
        members = family.members.values()
        if not any(c.has_fractions for c in members) and not words.names_score(family.name):
            return False
        sums = _matrix(table, members).sum(axis=1)
        sums = sums[~np.isnan(sums)]
        slack = min(0.2, 0.011 + 0.005 * len(members))  # for rounding to two places
        is_whole = len(sums) > 0 and np.mean(abs(sums - 1) <= slack) >= 0.95
        return bool(is_whole) or set(map(words.plain, family.members)) == keys

    columns = [c for c in table.columns.values() if c.lies_in(-0.001, 1.001)]
    found = _families(table, [c for c in columns if c.has_fractions or _is_p(c)], labels, fits)
    # A class that is never likely has a column of zeros.
    return found or _families(table, columns, labels, fits)


def _is_p(column: Column) -> bool:
    return words.names_score(column.key) or column.n_distinct == 1


def with_one_hot(table: Table, labels: Collection[str] = ()) -> Table:
    """The table with a column of labels for each family of flags that has one yes in a row."""

    def fits(family: Family) -> bool:
        if any(map(words.truth_rank, family.members)):
            return False
        flags = [
            [bool(cell and flag_of(cell)) for cell in table.cells(column)]
            for column in family.members.values()
        ]
        sums = np.sum(flags, axis=0)
        return bool(sums.max() == 1 and sums.mean() >= 0.9)

    if table.tool or table.n_rows < _FEW_ROWS:
        return table
    flags = [c for c in table.columns.values() if c.is_flag and not words.names_score(c.key)]
    for family in _families(table, flags, labels, fits):
        key, relation = column_key(family.name), f"{table.relation}_"
        if key not in table.columns:
            # The flags' own 0.0 and 1.0 are no spelling of the labels 0 and 1.
            names = {re.sub(r"^(\d+)\.0$", r"\1", x): c.name for x, c in family.members.items()}
            query = one_hot.query(table.relation, key, names)
            table.graph.provide(relation, query, reads=[table.relation])
            column = Column(key, family.name, parts=tuple(names.items()))
            columns = table.columns | described(table.graph, relation, {key: column})
            table = replace(table, relation=relation, columns=columns)
    return table


def values_in(table: Table) -> list[str]:
    """Whatever could be a label."""
    columns = (c for c in table.columns.values() if c.is_categorical and not c.has_fractions)
    return [text for column in columns for text, _ in column.commonest]


def per_label(table: Table) -> list[Column]:
    """The columns that could say yes and no, or a probability, for one of several labels."""
    columns = (c for c in table.columns.values() if not c.parts)
    return [
        c for c in columns if c.is_flag or c.lies_in(-0.001, 1.001) or not c.n_filled or _slips(c)
    ]


def is_mostly_flags(column: Column) -> bool:
    return column.is_flag or _mostly(column, lambda text: flag_of(text) is not None)


def _slips(column: Column) -> bool:
    """A stray cell must not cost a label its column. The checks will name the cell."""
    if words.names_score(column.key) or words.pieces(column.name)[:1] == ("p",):
        return _mostly(column, lambda text: bool(_SHARE.fullmatch(text)))
    return not column.is_numeric and is_mostly_flags(column)  # and not a count that is often 0


def _mostly(column: Column, fits: Callable[[str], bool]) -> bool:
    n_fitting = sum(n for text, n in column.commonest if fits(text))
    return n_fitting > _MOSTLY * sum(n for _, n in column.commonest)


def as_column(family: Family) -> Column:
    """Stands for a family of yes and no, as an entry of sources.yaml names it."""
    parts = tuple((label, column.name) for label, column in family.members.items())
    return Column(column_key(family.name), family.name, parts=parts)


def with_lists(table: Table, family: Family) -> tuple[Table, Column]:
    """The table with a column that lists the labels to which a family says yes."""
    column, relation = replace(as_column(family), key=one_hot.KEY), f"{table.relation}_lists"
    variables = one_hot.variables(column.key, dict(column.parts))
    query = sql.render("ingest/flag_lists", relation=table.relation, **variables)
    table.graph.provide(relation, query, reads=[table.relation])
    columns = table.columns | described(table.graph, relation, {column.key: column})
    return replace(table, relation=relation, columns=columns), columns[column.key]


def apart(candidates: Iterable[Family], fits: Callable[[Family], bool] = bool) -> list[Family]:
    """Each that fits, and shares no column with one before it."""
    found, taken = [], set[str]()
    for family in candidates:
        keys = {column.key for column in family.members.values()}
        if taken.isdisjoint(keys) and fits(family):
            found.append(family)
            taken |= keys
    return found


def _families(
    table: Table, columns: list[Column], labels: Collection[str], fits: Callable[[Family], bool]
) -> list[Family]:
    return apart(by_stem(table, columns, labels), fits)


def by_stem(table: Table, columns: list[Column], labels: Collection[str]) -> list[Family]:
    """Every way to take some of the columns for a family, the likeliest first."""
    if len(columns) < 2:
        return []
    texts = {*values_in(table), *labels}
    # A name may have lost a label's punctuation, but **Spam**. is a reply, and no label.
    known = {words.pieces(t): t for t in sorted(texts) if re.fullmatch(r"-?\w(.*\w)?", t)}
    exact = {column_key(label): label for label in labels}
    stems: dict[tuple[_Pieces, _Pieces], dict[str, Column]] = defaultdict(dict)
    for column in columns:
        for before, own, after in _cuts(words.pieces(column.name)):
            # Labels such as C# and C++ differ in more than their pieces.
            label = exact.get(column.key.removeprefix("".join(f"{p}_" for p in before)))
            stems[before, after][label or known.get(own) or _spelled(own, column.name)] = column
    candidates: list[Family] = []
    for (before, after), members in stems.items():
        name = "_".join((*before, "*", *after))
        # A stem may take in strangers, as p_ does p_value.
        for keep in (set(labels).__contains__, texts.__contains__, str.isdigit, bool):
            kept = {own: column for own, column in members.items() if keep(own)}
            if len(kept) > 1 and Family(name, kept) not in candidates[-3:]:
                candidates.append(Family(name, kept))
    # The largest first; then that with most labels in its names; then that with the longest stem.
    candidates.sort(key=lambda f: (-len(f.members), len(f.members.keys() - texts), -len(f.name)))
    return candidates


def _spelled(pieces: _Pieces, name: str) -> str:
    """The pieces as the name has them."""
    found = re.search(r"[\W_]*".join(map(re.escape, pieces)), name, re.IGNORECASE)
    return found[0] if found else "_".join(pieces)


def _cuts(pieces: _Pieces) -> Iterator[tuple[_Pieces, _Pieces, _Pieces]]:
    """Each way to read a name as a label with a stem before it, after it, or nowhere."""
    yield (), pieces, ()
    for n in range(1, min(len(pieces), _MOST_STEM_PIECES + 1)):
        yield pieces[:n], pieces[n:], ()
        yield (), pieces[:-n], pieces[-n:]


def _matrix(table: Table, columns: Iterable[Column]) -> Numbers:
    return np.column_stack([table.numbers(column) for column in columns])
