"""Drafts a multi-label evaluation: its labels, and what an empty cell means."""

from dataclasses import replace

from fourcounts.actions.drafting import families, list_cells, words
from fourcounts.actions.drafting.choices import Choice, Doubt, Draft, Flags
from fourcounts.actions.drafting.families import Family
from fourcounts.actions.drafting.set_truth import Sets
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base import label_sets
from fourcounts.base.errors import InputError
from fourcounts.base.text import count, listing, means_no_label
from fourcounts.ingest import lists
from fourcounts.rubric.keys import MAX_LABELS


def with_column(table: Table, truth: Sets) -> tuple[Table, Column]:
    """The table with the right answers in one column."""
    if isinstance(truth.side, Family):
        return families.with_lists(table, truth.side)
    return table, truth.side


def start(draft: Draft, truth: Sets, flags: Flags) -> None:
    table, column = draft.references.table, draft.references.columns["label"]
    if rubric := draft.declared:
        draft.labels, draft.unanswerable = list(rubric.labels), list(rubric.unanswerable)
        draft.ignore = [*rubric.ignore, *flags.ignore]
        draft.sets = rubric.model_dump(exclude_defaults=True)["multi_label"]
        draft.sets |= {"separator": flags.separator} if flags.separator else {}
        draft.sets |= {"none": [*draft.sets.get("none", ()), *flags.none]} if flags.none else {}
        return
    separator = flags.separator or (truth.lists.separator if truth.lists else None)
    if column.parts:
        found = list_cells.Vocabulary([label for label, _ in column.parts], [], [], [])
        found.labels.extend(x for x in flags.label if x not in found.labels)
        _warn_of_other_flags(draft, column)
    else:
        texts = table.texts(column)
        _refuse_indicators(table, column, texts)
        found = list_cells.vocabulary(texts, separator, flags.label)
    others = set(map(words.plain, (*flags.none, *flags.ignore)))
    draft.labels = [label for label in found.labels if words.plain(label) not in others]
    draft.unanswerable = [x for x in found.unanswerable if words.plain(x) not in others]
    draft.ignore = list(flags.ignore)
    draft.sets = {"separator": separator} if separator else {}
    if none := [*flags.none, *(x for x in found.none if words.plain(x) not in others)]:
        draft.sets["none"] = none
    if truth.lists and not truth.lists.is_sure:
        raise _shape_doubt(draft, truth.lists)
    if not 2 <= len(draft.labels) <= MAX_LABELS:
        raise InputError(
            f"{table.path}: `{column.name}` lists {count(len(draft.labels), 'label')}, and a "
            f"rubric takes 2 to {MAX_LABELS:,}. Name the right answers with --reference, what lies "
            "between labels with --separator, or another label with --label."
        )


def settle_blanks(draft: Draft, flags: Flags) -> None:
    """An empty cell may be the empty set, or no judgment. Nothing in a file says which."""
    assert draft.sets is not None
    if draft.declared:
        draft.sets |= {"blank": flags.blank} if flags.blank else {}
        return
    known = set(map(words.plain, (*draft.labels, *draft.ignore, *draft.sets.get("none", ()))))
    places, markers = [], dict[str, str]()
    for entry in (draft.references, *draft.models):
        if column := entry.columns.get("label"):
            own = {x: n for x, n in _markers(column).items() if words.plain(x) not in known}
            markers |= {words.plain(text): text for text in own}
            if n := _n_empty(entry.table, column) + sum(own.values()):
                places.append(f"{n:,} in `{column.name}`")
    if places and not flags.blank:
        like = f", or {listing(markers.values(), 3)}," * bool(markers)
        question = f"what does an empty cell{like} mean? There are {listing(places, 4)}."
        raise Doubt(draft.references.table, question, "blank", _BLANKS)
    if flags.blank == "none":
        draft.sets["blank"] = "none"
        if markers:
            draft.sets["none"] = [*draft.sets.get("none", ()), *markers.values()]
    else:
        draft.ignore += markers.values()
        draft.abstain += markers.values()


_BLANKS = (
    Choice("no label applies", {"blank": ("none",)}),
    Choice(
        "not known: it is left out of the references, and a model abstains", {"blank": ("unknown",)}
    ),
)


def _markers(column: Column) -> dict[str, int]:
    return {text: n for text, n in column.commonest if means_no_label(text)}


def _n_empty(table: Table, column: Column) -> int:
    """A tool says itself which calls failed."""
    cells = [table.named(name, "") for _, name in column.parts] or [column]
    n_failed = failed.n_filled if table.tool and (failed := table.get("call_failed")) else 0
    return sum(table.n_rows - n_failed - cell.n_filled for cell in cells)


def _shape_doubt(draft: Draft, sign: list_cells.Lists) -> Doubt:
    """One answer settles the empty cells too."""
    table, column = draft.references.table, draft.references.columns["label"]
    several = f"several labels, of {listing(draft.labels, 4)}"
    choices = [Choice(several, {"multi_label": (True,)})]
    if _n_empty(table, column) or _markers(column):
        choices = [replace(c, text=f"{several}. An empty cell: {c.text}") for c in _BLANKS]
    choices.append(Choice("one label, like every other text", {"single_label": (True,)}))
    question = f"is `{sign.example[:60]}` in `{column.name}` a multi-label cell?"
    return Doubt(table, question, "multi_label", choices)


def _refuse_indicators(table: Table, column: Column, texts: list[str]) -> None:
    n_entries = len(label_sets.split(texts[0])) if texts else 0
    if n_entries > 2 and lists.are_indicators(texts, n_entries):
        raise InputError(
            f"{table.path}: `{column.name}` has a 0 or 1 for every label, as in `{texts[0][:60]}`, "
            "and does not say which label is where. Give each label a column of its own, or list "
            "the labels."
        )


def _warn_of_other_flags(draft: Draft, column: Column) -> None:
    table, parts = draft.references.table, {name for _, name in column.parts}
    left = [
        c.name
        for c in table.columns.values()
        if families.is_mostly_flags(c) and c.name not in parts and words.pieces(c.name)[1:] == ()
    ]
    if column.name == "*" and left:
        draft.warnings.append(
            f"{table.path}: not taken for labels: {listing(left)}. To choose otherwise, give a "
            "rubric that lists the labels."
        )
