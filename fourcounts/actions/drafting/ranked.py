"""Finds a model's ranked answers, where an item has one right label."""

from fourcounts.actions.drafting import codings, evidence, words
from fourcounts.actions.drafting.choices import Choice, Coding, Doubt, Draft, Entry, Flags
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.ingest import lists
from fourcounts.ingest.settings import PredictionReading

_NAMES = {"top", "topk", "ranked", "ranking", "rank", "best", "nbest"}


def columns(draft: Draft, table: Table, flags: Flags) -> list[Column]:
    """Lists of labels are rankings only if their name or the user says so."""
    given = [column for column in map(table.get, flags.ranked) if column]
    taken = draft.references.columns.values() if table is draft.references.table else ()
    free = [c for c in table.columns.values() if c not in (*given, *taken)]
    if flags.predicted:
        free = [c for c in free if c in map(table.get, flags.predicted) or c.key == lists.RANKED]
    for column in (c for c in free if not c.is_numeric and _has_lists(draft, c, flags)):
        if words.tokens(column.key) & _NAMES:
            given.append(column)
        elif _is_a_model(draft, table, column, flags) and not given:
            choices = [Choice("ranked answers, the best first", {"ranked": (column.name,)})]
            if not draft.declared and not flags.single_label:
                choices.append(Choice("all of them apply to the item", {"multi_label": (True,)}))
            question = f"`{column.name}` has multi-label cells. What do its lists mean?"
            raise Doubt(table, question, "ranked", choices)
    return given


def add(
    draft: Draft, entries: list[Entry], blank: Entry, ranked: list[Column], flags: Flags
) -> None:
    """A ranking belongs to the model whose answers come first in it, or is a model itself."""
    table, coding = blank.table, codings.given(flags)
    first = lists.first_key(_reading(coding))
    for column in ranked:
        firsts = [
            (key := text and first(text)) and words.plain(key) for text in table.cells(column)
        ]
        owners = (
            entry
            for entry in entries
            if "label" in entry.columns and lists.RANKED not in entry.columns
            if evidence.is_copy(
                codings.answers(table, entry.columns["label"], entry.coding), firsts
            )
        )
        if not (owner := next(owners, None)):
            name = (
                column.name
                if entries or ranked[1:] or table is draft.references.table
                else table.name
            )
            entries.append(owner := Entry(name, table, dict(blank.columns), coding))
        owner.columns[lists.RANKED] = column


def _is_a_model(draft: Draft, table: Table, column: Column, flags: Flags) -> bool:
    is_apart = table is not draft.references.table
    is_own = is_apart and (column.key in ("label", "labels") or len(table.columns) == 2)
    return is_own or bool(flags.predicted) or words.names_prediction(column.key)


def _has_lists(draft: Draft, column: Column, flags: Flags) -> bool:
    keys, rank = draft.label_keys, lists.ranking(_reading(codings.given(flags)))
    n_lists = sum(
        n
        for text, n in column.commonest
        if words.plain(text) not in keys and len(keys & set(map(words.plain, rank(text)))) > 1
    )
    return n_lists > 0 and n_lists >= codings.MOSTLY * sum(n for _, n in column.commonest)


def _reading(coding: Coding) -> PredictionReading:
    return PredictionReading.model_validate(
        {"aliases": coding.aliases, "extract": coding.extract or None}
    )
