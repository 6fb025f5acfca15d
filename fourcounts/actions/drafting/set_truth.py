"""Finds the right answers, and whether they are one label an item or sets of labels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from fourcounts.actions.drafting import families, list_cells, truth, words
from fourcounts.actions.drafting.choices import ROW, Choice, Doubt, Flags
from fourcounts.actions.drafting.families import Family
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base import label_sets
from fourcounts.base.errors import InputError
from fourcounts.base.text import listing
from fourcounts.rubric.model import Rubric

_QUESTION = "which column holds the right answers?"


@dataclass(frozen=True)
class Sets:
    """Right answers that are sets: a column of lists, or a family of columns of yes and no."""

    side: Column | Family
    lists: list_cells.Lists | None = None  # what shows that a column has lists


def find(
    table: Table, key: Column, others: list[Table], flags: Flags, declared: Rubric | None
) -> Column | Sets:
    """A plain column holds one label an item."""
    if declared and flags.asks_for_sets and not declared.multi_label:
        raise InputError("The rubric has no `multi_label`. Set it there, in place of the option.")
    if flags.single_label and (flags.asks_for_sets or (declared and declared.multi_label)):
        raise InputError("--single-label contradicts the other options. Give one or the other.")
    if flags.single_label or (declared and not declared.multi_label):
        return truth.column(table, key, others, flags)
    search = _Search(table, key, others, flags, declared)
    return search.named() or search.by_name() or search.by_content()


class _Search:
    def __init__(
        self, table: Table, key: Column, others: list[Table], flags: Flags, declared: Rubric | None
    ) -> None:
        self._table, self._key, self._others, self._flags = table, key, others, flags
        self._labels = declared.labels if declared else []
        self._is_wanted = bool(declared) or flags.asks_for_sets
        given = [] if others else list(map(table.get, flags.predicted))
        self._columns = [c for c in table.columns.values() if c not in given and c.n_filled]

    def named(self) -> Column | Sets | None:
        name = self._flags.reference or ("label" if self._table.tool else None)
        if not name:
            return None
        column = self._table.get(name)
        if "*" in name and (not column or self._is_wanted):
            found = (f for f in self._families(is_echoed=False) if f.name == name)
            if family := next(found, None):
                return Sets(family)
        if not column and self._table.tool and not self._flags.reference:
            return None
        return self._as_found(self._table.named(name, "--reference"))

    def by_name(self) -> Sets | None:
        if self._labels and not self._table.get("label") and (whole := self._families()):
            return Sets(whole[0])
        ranks = {c: words.truth_rank(c.key) for c in self._columns if not c.parts}
        best = max(ranks.values(), default=0)
        named = [c for c, rank in ranks.items() if best and rank == best]
        lists = [c for c in named if self._lists(c)]
        if self._is_wanted and len(named) == 1 and not named[0].is_flag and not _is_slice(named[0]):
            lists = named
        elif not named or (self._is_wanted and not lists and all(map(_is_slice, named))):
            lists = [c for c in self._columns if not c.is_numeric and self._lists(c)]
            lists = [c for c in lists if self._is_echoed(c)]
            lists = [c for c in lists if not words.names_model(c.key)]
            lists = [c for c in lists if not _names_a_model(c)] or lists
            lists = [c for c in lists if words.hints_at_truth(c.key)] or lists
        elif lists:
            # As with single labels, a pipeline may call its answers `labels`.
            rivals = [c for c in self._columns if c not in lists and not _is_set_apart(c)]
            is_open = words.names_either_side(lists[0].key) and not self._others
            lists += [c for c in rivals if is_open and _share(c, _members(lists[0])) >= 0.5]
            lists += [c for c in named if c not in lists and not _is_slice(c)]
        if len(lists) > 1:
            raise Doubt(self._table, _QUESTION, "reference", lists)
        found = self._as_found(lists[0]) if lists else None
        return found if isinstance(found, Sets) else None

    def by_content(self) -> Column | Sets:
        try:
            column = truth.column(self._table, self._key, self._others, self._flags)
        except Doubt as doubt:
            return Sets(self._family_instead(doubt))
        if self._is_wanted and (column.parts or column.is_flag):
            wanted = {name for _, name in column.parts} or {column.name}
            for family in self._families() or self._families(is_echoed=False):
                if wanted <= {member.name for member in family.members.values()}:
                    return Sets(family)
        return self._as_found(column)

    def _as_found(self, column: Column) -> Column | Sets:
        lists = None if column.parts else self._lists(column)
        if self._is_wanted:
            return Sets(column, lists and replace(lists, is_sure=True))
        return Sets(column, lists) if lists else column

    def _lists(self, column: Column) -> list_cells.Lists | None:
        if column == self._key and self._key is not ROW and words.names_id(column.key):
            return None
        counts, singles = dict(column.commonest), self._flags.label
        beside = (
            [text for text, _ in other.commonest]
            for table in self._others or [self._table]
            for other in table.columns.values()
            if not other.is_numeric
        )
        return list_cells.find(counts, singles) or list_cells.parted_in(beside, counts, singles)

    def _is_echoed(self, column: Column) -> bool:
        """Whether some model could be answering with its labels."""
        members = _members(column)
        tables = self._others or [self._table]
        groups = (g for t in tables for g in families.by_stem(t, families.per_label(t), members))
        return any(
            _share(other, members) >= 0.5
            for table in tables
            for other in table.columns.values()
            if other.key != column.key or (table is not self._table and _is_alone(table, other))
        ) or any(members <= set(map(words.plain, group.members)) for group in groups)

    def _family_instead(self, doubt: Doubt) -> Family:
        """Columns of yes and no look like so many rivals, where they are one set of labels."""
        found = self._families() or (self._families(is_echoed=False) if self._is_wanted else [])
        if doubt.key != "reference" or not found:
            raise doubt
        hinted = [family for family in found if _names_truth(family)]
        first = self._table.get(str(doubt.choices[0].options["reference"][0]))
        is_likeliest = first and (first.is_flag or self._is_wanted)
        if len(hinted) == 1 or (len(found) == 1 and is_likeliest):
            return (hinted or found)[0]
        offers = [
            Choice(f"a column for each of {listing(f.members, 4)}", {"reference": (f.name,)})
            for f in found
        ]
        raise Doubt(self._table, _QUESTION, "reference", [*offers, *doubt.choices])

    def _families(self, *, is_echoed: bool = True) -> list[Family]:
        """Those that could be the right answers, with the labels that the models know."""
        table, found = self._table, []
        flags = [c for c in families.per_label(table) if not c.has_fractions]
        labels = set(map(words.plain, self._labels))
        for family in families.by_stem(table, flags, self._labels):
            members = {
                own: column
                for own, column in family.members.items()
                if family.name != "*" or not _is_set_apart(column) or words.plain(own) in labels
            }
            if labels:
                members = {own: c for own, c in members.items() if words.plain(own) in labels}
            elif echoed := self._echoed(replace(family, members=members)):
                members = {own: c for own, c in members.items() if words.plain(own) in echoed}
            elif is_echoed:
                continue
            is_a_model = words.names_model(family.name) or words.names_score(family.name)
            if len(members) >= max(2, len(labels)) and not is_a_model:
                found.append(replace(family, members=members))
        found.sort(key=lambda f: (not _names_truth(f), -len(f.members), f.name == "*"))
        return families.apart(found)

    def _echoed(self, family: Family) -> set[str]:
        """The family's labels, as far as some model has a column for each, or else lists them."""
        own, best = set(map(words.plain, family.members)), set[str]()
        for table in self._others or [self._table]:
            for other in families.by_stem(table, families.per_label(table), family.members):
                if table is not self._table or other.name != family.name:
                    best = max(best, own & set(map(words.plain, other.members)), key=len)
            if any(_share(c, own) >= 0.5 and not c.is_flag for c in table.columns.values()):
                return own
        # Under a stem, a column that no model has is still a label.
        return set() if len(best) < 2 else best if family.name == "*" else own


def _names_truth(family: Family) -> bool:
    return family.name != "*" and bool(words.truth_rank(family.name))


def _is_slice(column: Column) -> bool:
    """Named like the right answers, but as often a group of the items."""
    return column.key in ("category", "class")


def _names_a_model(column: Column) -> bool:
    return words.names_prediction(column.key) or words.hints_at_model(column.key)


def _is_alone(table: Table, column: Column) -> bool:
    """Two files often share a slice, but then the model's answers lie beside it."""
    others = (c for c in table.columns.values() if c != column and not c.has_fractions)
    return not any(c.is_categorical and not table.is_unique(c) for c in others)


def _is_set_apart(column: Column) -> bool:
    """Whether its name gives a column some other role."""
    is_reserved = column.key in ("unanswerable", "trial", *words.WEIGHTS, *words.SPLIT_NAMES)
    tests = (words.names_prediction, words.names_person, words.names_verdict, words.names_score)
    is_version = not column.is_flag and words.hints_at_model(column.key)
    return is_reserved or is_version or any(test(column.key) for test in tests)


def _entries(text: str) -> Iterable[str]:
    return (words.plain(x) for x in label_sets.split(text) if not list_cells.means_none(x))


def _members(column: Column) -> set[str]:
    return {entry for text, _ in column.commonest for entry in _entries(text)}


def _share(column: Column, labels: set[str]) -> float:
    """Of the entries in a column's commonest cells, those that are among the labels."""
    said = [(entry in labels, n) for text, n in column.commonest for entry in _entries(text)]
    return sum(n for is_label, n in said if is_label) / max(1, sum(n for _, n in said))
