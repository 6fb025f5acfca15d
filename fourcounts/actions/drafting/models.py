"""Finds each model's answers in a file."""

from dataclasses import dataclass

from fourcounts.actions.drafting import codings, evidence, ids, labels, ranked, recoding, words
from fourcounts.actions.drafting.choices import ROW, Coding, Doubt, Draft, Entry, Flags, option
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base.errors import InputError
from fourcounts.base.text import listing


@dataclass(frozen=True)
class Found:
    """What a file holds, before any of its numbers is given to a model."""

    blank: Entry  # with only the file's id
    free: list[Column]
    entries: list[Entry]
    doubtful: list[Column]  # these hold labels, and are not taken for answers
    unread: list[Column]  # these are named like answers, and hold no labels


@dataclass(frozen=True)
class _Candidate:
    column: Column
    coding: Coding
    is_copy: bool
    kappa: float


def find(draft: Draft, table: Table, flags: Flags, *, required: bool) -> Found:
    references = draft.references
    in_sheet = table is references.table
    key = references.columns["item_id"]
    if not in_sheet:
        key = ids.prediction_id(references.table, key, table, flags)
    taken = list(references.columns.values()) if in_sheet else [key]
    rankings = ranked.columns(draft, table, flags)
    taken += rankings
    parts = {name for column in table.columns.values() for _, name in column.parts}
    free = [c for c in table.columns.values() if c not in taken and c.name not in parts]
    named = dict.fromkeys(filter(None, map(table.get, flags.predicted)))
    given = [column for column in named if column not in rankings]
    if clash := [column for column in given if column in taken]:
        if required and in_sheet:
            raise InputError(
                f"{table.path}: `{clash[0].name}` is already the references' label, id or split. "
                "Give --predicted another column."
            )
        given = [column for column in given if column not in taken]
    blank = Entry(table.name, table, {"item_id": key})
    if not given and table.tool and (label := table.get("label")) and label in free:
        given = [label]
    search = _Search(draft, blank, free, flags)
    answers = [column for column in given if not search.is_score(column)]
    chosen, doubtful, unread = (
        (answers, [], []) if given or (named and rankings) else search.choose()
    )
    entries = [search.entry(column, is_alone=len(chosen) == 1) for column in chosen]
    for entry in entries:
        recoding.check(draft, entry, flags, is_named=True)
    ranked.add(draft, entries, blank, rankings, flags)
    _warn_of_shape(draft, blank, chosen)
    return Found(blank, free, entries, doubtful, unread)


class _Search:
    def __init__(self, draft: Draft, blank: Entry, free: list[Column], flags: Flags) -> None:
        self._draft, self._blank, self._table, self._free = draft, blank, blank.table, free
        self._wanted, self._flags = codings.given(flags), flags
        self._in_sheet = blank.table is draft.references.table
        self._right = labels.right_answers(draft, blank)
        self._truth = labels.only(self._right, draft.labels)
        references = draft.references.table
        truth = references.keys(draft.references.columns["label"])
        self._twins = [
            c
            for c in references.columns.values()
            if c.n_distinct == draft.references.columns["label"].n_distinct
            and c != draft.references.columns["label"]
            and not words.names_prediction(c.key)
            and evidence.are_twins(references.keys(c), truth)
        ]

    def _read(self, column: Column) -> tuple[Coding, float]:
        coding, share = codings.find(self._table, column, self._draft.labels, self._wanted)
        is_named = words.names_prediction(column.key) or column.name in self._flags.predicted
        is_telling = is_named or not column.is_generic
        if share < codings.MOSTLY and coding == Coding() and column.is_categorical and is_telling:
            twin = recoding.from_twin(self._draft, column, self._twins)
            return (twin, 1) if twin else (coding, share)
        return coding, share

    def is_score(self, column: Column) -> bool:
        return column.is_numeric and column.has_fractions and self._read(column)[1] < codings.MOSTLY

    def entry(self, column: Column, *, is_alone: bool) -> Entry:
        stem = self._table.name
        name = column.name.replace("*", "").strip("_") or stem if column.parts else column.name
        name = name if self._in_sheet else stem if is_alone else f"{stem}-{name}"
        columns = self._blank.columns | {"label": column}
        return Entry(name, self._table, columns, self._read(column)[0])

    def choose(self) -> tuple[list[Column], list[Column], list[Column]]:
        """The answers, the other columns that hold labels, and those only named like answers."""
        free = [c for c in self._free if not self._has_other_role(c)]
        holding = [found for column in free if (found := self._candidate(column))]
        columns = [found.column for found in holding]
        unread = [
            c
            for c in free
            if c not in columns and c.key != "model"
            if words.names_prediction(c.key) or (c.key == "label" and not self._in_sheet)
            if not self.is_score(c) and (c.is_categorical or not c.is_numeric)
        ]
        open_ = [
            found
            for found in holding
            if words.names_prediction(found.column.key)
            or not (words.names_person(found.column.key) or words.truth_rank(found.column.key) == 2)
        ]
        differing = [found for found in open_ if not found.is_copy]
        chosen = self._among(differing, has_unread=bool(unread))
        chosen += self._copies(open_, chosen, unread)
        chosen += [
            c for c in unread if words.names_model(c.key) and self._could_be_recoded(c, chosen)
        ]
        chosen = [c for c in free if c in chosen]
        copies = [found.column for found in open_ if found.is_copy and found.column not in chosen]
        if chosen and self._in_sheet and copies:
            self._warn(f"copies of the right answers, and so no models: {_names(copies)}.")
        doubtful = [
            found.column
            for found in holding
            if found.column not in chosen + copies * bool(chosen)
            and not words.names_verdict(found.column.key)
            and not (found.is_copy and chosen and words.truth_rank(found.column.key))
            and (found.kappa > 0 or not chosen or not words.names_flag(found.column.key))
        ]
        known = [*chosen, *doubtful, *copies, *unread, *self._twins]
        doubtful += [c for c in free if c not in known and self._could_be_recoded(c, chosen)]
        unread = [c for c in unread if c not in chosen]
        if chosen and (left := doubtful + [c for c in unread if c.is_categorical]):
            self._warn(
                f"not taken for a model's answers: {_names(left)}. To choose otherwise, use "
                "--predicted."
            )
        return chosen, doubtful, unread

    def _warn(self, message: str) -> None:
        self._draft.warnings.append(f"{self._table.path}: {message}")

    def _has_other_role(self, column: Column) -> bool:
        is_score = words.names_score(column.key) and not self._is_rating(column)
        is_number = column.is_numeric and (is_score or words.names_confidence(column.key))
        is_named = column.name in (self._flags.score, self._flags.confidence, self._flags.weight)
        return is_number or is_named or column.key in ("unanswerable", "trial", *words.WEIGHTS)

    def _is_rating(self, column: Column) -> bool:
        """A judge's score on the references' own scale is its answer."""
        truth, keys = self._draft.references.columns["label"], map(words.plain, self._draft.labels)
        is_flag = not column.has_fractions and words.names_score(truth.key)
        is_scale = len(self._draft.labels) > 2 and not column.lies_in(0, 1)
        return (is_flag or is_scale) and column.share_in(set(keys)) >= codings.MOSTLY

    def _candidate(self, column: Column) -> _Candidate | None:
        coding, share = self._read(column)
        # Where the references have one class, the other answers are the other classes.
        is_enough = len(self._draft.labels) == 1 and share > 0 and column.is_categorical
        if share < codings.MOSTLY and not is_enough:
            return None
        cells = codings.answers(self._table, column, coding)
        is_copy = evidence.is_copy(cells, self._truth)
        return _Candidate(column, coding, is_copy, evidence.kappa(cells, self._truth))

    def _among(self, candidates: list[_Candidate], *, has_unread: bool) -> list[Column]:
        """Labels such as cat and dog give a model away. Any flag or count holds 0 and 1."""
        named = [c.column for c in candidates if words.names_prediction(c.column.key)]
        rest = [c for c in candidates if c.column not in named]
        rest = [c for c in rest if not self._follows(c, candidates)]
        if not self._in_sheet:
            own = [c.column for c in rest if c.column.key == "label"]
            if named or own:
                return named or own
        plain = [c.column for c in rest if not c.column.is_generic]
        named += plain if self._in_sheet or len(plain) == 1 else []
        rest = [c for c in rest if c.column.is_generic and not words.names_flag(c.column.key)]
        if len(self._free) == 1 and not has_unread:
            return named + [c.column for c in rest]
        agreeing = [c for c in rest if c.kappa > 0]
        likely = [
            c.column
            for c in agreeing
            if words.hints_at_model(c.column.key)
            or self._is_cut_from_a_score(c.column)
            # A feature seldom shares three values or more with the labels, row by row.
            or (c.kappa >= 0.4 and len(self._draft.labels) > 2)
        ]
        has_scores = any(words.names_score(c.key) and c.has_fractions for c in self._free)
        if not (named or likely or has_unread or has_scores) and len(agreeing) == 1:
            return [c.column for c in agreeing if c.kappa >= 0.4]
        return named + likely

    def _follows(self, own: _Candidate, candidates: list[_Candidate]) -> bool:
        """Whether a column only says if another's answers are right."""
        if not (column := own.column).is_flag:
            return False
        return words.names_verdict(column.key) or any(
            evidence.follows_from(
                (a == b for a, b in zip(cells, self._right, strict=True)), self._table.keys(column)
            )
            for other in candidates
            if other.column != column
            and other.kappa > max(0, own.kappa)
            and (cells := codings.answers(self._table, other.column, other.coding))
        )

    def _is_cut_from_a_score(self, column: Column) -> bool:
        scores = (c for c in self._free if c.has_fractions and words.names_score(c.key))
        cells = self._table.keys(column)
        return any(evidence.cut_from(self._table.numbers(score), cells) for score in scores)

    def _copies(
        self, candidates: list[_Candidate], chosen: list[Column], unread: list[Column]
    ) -> list[Column]:
        """A copy of the right answers passes for a perfect model only where nothing else could."""
        copies = [found.column for found in candidates if found.is_copy]
        if not self._in_sheet and len(self._table.columns) == 2:
            return copies
        named = [c for c in copies if words.names_model(c.key)]
        hinted = [c for c in copies if words.names_prediction(c.key) or words.hints_at_model(c.key)]
        if hinted and chosen:
            question = (
                f"which columns hold models' answers? {_names(hinted)} repeats the right answers, "
                "and may be a copy of them."
            )
            raise Doubt(self._table, question, "predicted", [*chosen, *hinted])
        numbers = [c for c in self._free if c.has_fractions and c.lies_in(0, 1)]
        has_scores = not all(map(self._is_only_a_confidence, numbers))
        if numbers and not has_scores and not self._in_sheet:
            hinted = hinted or [c for c in copies if c.key == "label"]
        if named or (hinted and len(candidates) == 1 and not unread and not has_scores):
            named = named or hinted
            self._warn(
                f"{_names(named)} repeats the right answers. If it is a copy of them, name the "
                f"model's answers with {option('predicted', 'COLUMN')}."
            )
            return named
        return []

    def _is_only_a_confidence(self, column: Column) -> bool:
        """High whatever the label, so that it cannot be a model by itself."""
        first = words.plain(self._draft.labels[0])
        area = evidence.auc(*evidence.sides(self._table.numbers(column), self._truth, first))
        return area == 0.5 and column.lies_in(1 / max(2, len(self._draft.labels)), 1)

    def _could_be_recoded(self, column: Column, chosen: list[Column]) -> bool:
        """Whether a column looks like one more model, in a coding of its own."""
        if not 1 < column.n_distinct <= len(self._draft.labels) or words.names_verdict(column.key):
            return False
        cells = self._table.keys(column)
        return (
            not evidence.are_twins(cells, self._truth)
            and evidence.go_together(cells, self._truth)
            and not any(evidence.are_twins(cells, self._table.keys(other)) for other in chosen)
        )


def _names(columns: list[Column]) -> str:
    return listing(column.name for column in columns)


def _warn_of_shape(draft: Draft, blank: Entry, answers: list[Column]) -> None:
    table, key = blank.table, blank.columns["item_id"]
    if table.tool and table.get("call_failed") and answers and not answers[0].n_filled:
        draft.warnings.append(
            f"{table.path}: every call in it failed. If it is another file's errors, put both "
            "in one folder, and give that to --predictions."
        )
    is_one_run = not (table.get("model") or table.get("trial"))
    if table.path.is_dir() and is_one_run and 0 < 1.5 * key.n_distinct < table.n_rows:
        draft.warnings.append(
            f"{table.path}: its files repeat their ids, but a folder is one model. If each file "
            "is a model, name the files."
        )
    if key is ROW and table.get("trial"):
        draft.warnings.append("Each row counts as an item. If `trial` repeats items, give --id.")
