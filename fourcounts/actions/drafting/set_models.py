"""Finds each model's sets of labels in a file: lists, columns of yes and no, or probabilities."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from fourcounts.actions.drafting import codings, families, ids, labels, list_cells, reserved, words
from fourcounts.actions.drafting.choices import Coding, Doubt, Draft, Entry, Flags, option
from fourcounts.actions.drafting.families import Family
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, flag_of, listing
from fourcounts.ingest import lists
from fourcounts.ingest.replies import answer_taker
from fourcounts.ingest.settings import PredictionReading
from fourcounts.rubric.label_sets import DEFAULT_THRESHOLD

_Answers = list[frozenset[str] | None]  # of the sampled rows


def add(draft: Draft, table: Table, flags: Flags, *, required: bool) -> None:
    for name in ("score", "positive"):
        if getattr(flags, name) and (name == "score" or not draft.declared):
            raise InputError(f"--{name} is for one label an item. Leave it out.")
    search = _Search(draft, table, flags)
    entries = search.entries()
    if not entries and required:
        raise search.doubt()
    for entry in entries:
        reserved.settle(draft, entry, search.free)
        _sort_other_answers(draft, entry)
        # Columns named after the labels would be read as the answers.
        for label in draft.labels if "label" not in entry.columns and not search.in_sheet else ():
            if (column := table.get(label)) and column not in entry.columns.values():
                entry.set_aside(column.key)
    draft.models += entries


def reader(draft: Draft, coding: Coding) -> Callable[[str], frozenset[str]]:
    """Gives a cell's labels, as the pipeline will read them."""
    keys = draft.sets or {}
    terms = lists.SetTerms(
        tuple(draft.labels), (), keys.get("separator"), tuple(keys.get("none", ()))
    )
    reading = PredictionReading(aliases=coding.aliases, extract=coding.extract or None)  # type: ignore[arg-type]
    members, take = lists.member_keys(reading, terms), answer_taker(reading.extract)
    return lambda text: frozenset(map(words.plain, members(take(text))))


class _Search:
    def __init__(self, draft: Draft, table: Table, flags: Flags) -> None:
        self._draft, self._table, self._flags = draft, table, flags
        references = draft.references
        self.in_sheet = table is references.table
        key = references.columns["item_id"]
        if not self.in_sheet:
            key = ids.prediction_id(references.table, key, table, flags)
        taken = list(references.columns.values()) if self.in_sheet else [key]
        parts = {name for column in taken for _, name in column.parts}
        self.free = [
            c for c in table.columns.values() if c not in taken and c.name not in parts
            if not c.parts
        ]  # fmt: skip
        self._blank = Entry(table.name, table, {"item_id": key})
        self._keys = draft.label_keys
        self._coding = codings.given(flags)
        read = reader(draft, references.coding)
        right = labels.right_answers(draft, self._blank)
        meanings = {text: read(text) for text in set(right) if text}
        self._right = [meanings.get(text or "") for text in right]

    def entries(self) -> list[Entry]:
        whole = self._families()
        matrices = [f for f in whole if _are_probabilities(f)]
        parts = {column for family in whole for column in family.members.values()}
        sides: list[Column | Family] = [f for f in whole if f not in matrices]
        asked = set(self._flags.predicted)
        given = [c for c in map(self._table.get, asked) if c and c in self.free]
        if not asked and self._table.tool and (label := self._table.get("label")):
            given = [label]
        if named := [f for f in whole if f.name in asked or {*f.members.values()} <= {*given}]:
            given = [c for c in given if c not in parts]
        if given or named:
            sides = [*(c for c in self.free if c in given), *(f for f in sides if f in named)]
        else:
            sides += [c for c in self.free if c not in parts and self._holds_answers(c)]
            sides = self._without_copies(sides, has_others=bool(matrices))
        entries = [self._entry(side, is_alone=len(sides) == 1) for side in sides]
        for matrix in matrices:
            owner = self._owner(matrix, entries, is_only=len(matrices) == 1)
            if not owner and (given or named) and matrix not in named:
                continue
            if not owner:
                owner = replace(self._blank, columns=dict(self._blank.columns))
                if entries or len(matrices) > 1:
                    owner.name = self._name(matrix.name, is_alone=False)
                entries.append(owner)
            self._give(owner, matrix)
        if (column := self._table.get(self._flags.confidence or "")) and len(entries) == 1:
            entries[0].columns["confidence"] = column
        return entries

    def doubt(self) -> InputError:
        if not self.free:
            return InputError(
                f"{self._table.path}: it has no model's answers. Give --predictions FILE."
            )
        question = (
            f"which column holds a model's answers ({listing(self._draft.labels, 4)})? Yes and no, "
            "or probabilities, need a column for every label."
        )
        likely = sorted(self.free, key=lambda column: not words.names_prediction(column.key))
        return Doubt(self._table, question, "predicted", likely)

    def _families(self) -> list[Family]:
        """Those with a column for every label."""
        columns = [c for c in families.per_label(self._table) if c in self.free]
        found = []
        for family in families.by_stem(self._table, columns, self._draft.labels):
            own = {words.plain(name): column for name, column in family.members.items()}
            if self._keys <= own.keys():
                members = {label: own[words.plain(label)] for label in self._draft.labels}
                found.append(replace(family, members=members))
            elif len(self._keys & own.keys()) > len(self._keys) / 2:
                lacking = [x for x in self._draft.labels if words.plain(x) not in own]
                self._warn(f"`{family.name}` is not used: it has no column for {listing(lacking)}.")
        return families.apart(found)

    def _holds_answers(self, column: Column) -> bool:
        is_named = words.names_prediction(column.key)
        if not is_named and (words.names_person(column.key) or words.truth_rank(column.key) == 2):
            return False
        is_own = not self.in_sheet and (column.key in ("label", "labels") or len(self.free) == 1)
        is_number = words.names_score(column.key) or words.names_confidence(column.key)
        if column.is_numeric and (is_number or not (is_named or is_own)):
            return False
        said = self._said(column)
        share = sum(n for key, n in said.items() if key in self._keys) / max(1, said.total())
        if is_named and share < codings.MOSTLY and said and not column.is_numeric:
            self._warn(f"not taken for a model's answers: {column.name}. See --predicted.")
        return share >= codings.MOSTLY or (
            (is_named or is_own) and column.n_filled > 0 and not said
        )

    def _said(self, column: Column) -> Counter[str]:
        read, said = reader(self._draft, self._coding), Counter[str]()
        for text, n in column.commonest:
            if (
                not (words.is_silent(text) or list_cells.means_none(text))
                or read(text) <= self._keys
            ):
                said.update(dict.fromkeys(read(text), n))
        return said

    def _answers(self, side: Column | Family) -> _Answers:
        if isinstance(side, Column):
            read, cells = reader(self._draft, self._coding), self._table.cells(side)
            meanings = {text: read(text) for text in set(cells) if text}
            return [meanings.get(text or "") for text in cells]
        keys = list(map(words.plain, side.members))
        rows = zip(*map(self._table.cells, side.members.values()), strict=True)
        return [
            frozenset(key for key, cell in zip(keys, row, strict=True) if cell and flag_of(cell))
            for row in rows
        ]

    def _without_copies(
        self, sides: list[Column | Family], *, has_others: bool
    ) -> list[Column | Family]:
        """A copy of the right answers passes for a perfect model only where nothing else could."""
        copies = []
        for side in sides:
            pairs = zip(self._answers(side), self._right, strict=True)
            if {(own or frozenset()) == right for own, right in pairs if right is not None} == {
                True
            }:
                copies.append(side)
        kept = [side for side in sides if side not in copies or words.names_model(side.name)]
        if not kept and not has_others and not self.in_sheet:
            kept = sides
        for side in copies:
            fate = "is scored all the same" if side in kept else "is taken for no model"
            self._warn(f"`{side.name}` repeats the right answers, and {fate}. See --predicted.")
        return kept

    def _entry(self, side: Column | Family, *, is_alone: bool) -> Entry:
        if isinstance(side, Family):
            column, coding = families.as_column(side), Coding()
        else:
            column, coding = side, self._coding
            if (said := self._said(side)) and self._keys.isdisjoint(said):
                raise InputError(
                    f"{self._table.path}: `{side.name}` says {listing(said, 3)}, and the labels "
                    f"are {listing(self._draft.labels, 4)}, so it has no valid answer at all. Give "
                    "--alias ANSWER=LABEL for each other spelling, --separator TEXT, or --extract "
                    "PATTERN for longer replies."
                )
        name = self._name(side.name, is_alone=is_alone)
        return Entry(name, self._table, self._blank.columns | {"label": column}, coding)

    def _name(self, column: str, *, is_alone: bool) -> str:
        stem, own = self._table.name, column.replace("*", "").strip("_")
        return own or stem if self.in_sheet else stem if is_alone or not own else f"{stem}-{own}"

    def _owner(self, matrix: Family, entries: list[Entry], *, is_only: bool) -> Entry | None:
        """The model whose name the probabilities share, or the only one if they have no name."""
        own = words.own_pieces(matrix.name)
        for entry in (entry for entry in entries if "label" in entry.columns):
            is_namesake = own == words.own_pieces(entry.columns["label"].name)
            if is_namesake or (is_only and len(entries) == 1 and not own):
                return entry
        return None

    def _give(self, entry: Entry, matrix: Family) -> None:
        entry.columns |= {f"p_{column_key(label)}": c for label, c in matrix.members.items()}
        declared = self._draft.declared
        if self._flags.threshold is not None:
            entry.columns.pop("label", None)
            entry.threshold = self._flags.threshold
        elif "label" not in entry.columns and not (declared and declared.threshold):
            self._warn(
                f"`{matrix.name}` gives each label from {DEFAULT_THRESHOLD}. For another, "
                f"give {option('threshold', 'X')}, or set `threshold` in the rubric."
            )

    def _warn(self, message: str) -> None:
        self._draft.warnings.append(f"{self._table.path}: {message}")


def _are_probabilities(family: Family) -> bool:
    has_fractions = any(column.has_fractions for column in family.members.values())
    return has_fractions or words.names_score(family.name)


def _sort_other_answers(draft: Draft, entry: Entry) -> None:
    """An answer that is no label is the empty set, a way to abstain, or else invalid."""
    assert draft.sets is not None
    column = entry.columns.get("label")
    if draft.declared or not column:
        return
    read, keys = reader(draft, entry.coding), draft.label_keys
    for text, n in column.commonest:
        strays = read(text) - keys
        if strays and list_cells.means_none(text):
            if words.plain(text) not in map(words.plain, draft.sets.get("none", ())):
                draft.sets["none"] = [*draft.sets.get("none", ()), text]
        elif strays and column_key(text) in words.ABSTAIN:
            if words.plain(text) not in map(words.plain, draft.abstain):
                draft.abstain.append(text)
        elif not words.is_silent(text) and not entry.coding.extract:
            for stray in strays:
                entry.strays[stray] = entry.strays.get(stray, 0) + n
