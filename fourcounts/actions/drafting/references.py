"""Finds the right answers, their labels and their split."""

import re

from fourcounts.actions.drafting import ids, words
from fourcounts.actions.drafting.choices import Doubt, Draft, Entry, Flags
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, flag_of, fold, listing, natural_key, suggestion
from fourcounts.ingest.rows import SPLIT_SPELLINGS
from fourcounts.rubric.keys import MAX_LABELS


def start(table: Table, others: list[Table], flags: Flags) -> Draft:
    """A draft with no models yet. `others` are the other files, which hold predictions."""
    key = ids.reference_id(table, others, flags)
    label = _label_column(table, key, others, flags)
    if not 0 < label.n_distinct <= MAX_LABELS:
        raise InputError(
            f"{table.path}: `{label.name}` has {label.n_distinct:,} different values, and a rubric "
            f"takes 2 to {MAX_LABELS:,} labels. Name the right answers with --reference."
        )
    name = table.name if re.fullmatch(r"v[0-9]+", table.name) else "v1"
    draft = Draft(Entry(name, table, {"item_id": key, "label": label}), *_labels(label))
    draft.positive = words.evident_positive(draft.labels)
    _split(draft, flags)
    marks = table.get("unanswerable")
    if marks and marks != label and any(flag_of(text) is None for text, _ in marks.commonest):
        draft.references.set_aside("unanswerable")
        draft.warnings.append(f"`{marks.name}` is not used: it holds more than yes and no.")
    return draft


def positive(draft: Draft, word: str) -> str:
    for label in draft.labels:
        if words.plain(label) == words.plain(word):
            return label
    raise InputError(f"--positive: `{word}` is not a label. {suggestion(word, draft.labels)}")


def _label_column(table: Table, key: Column, others: list[Table], flags: Flags) -> Column:
    if flags.reference:
        return table.named(flags.reference, "--reference")
    given = [] if others else list(map(table.get, flags.predicted))
    taken = [key, *(c for c in given if c and words.truth_rank(c.key) < 2)]
    possible = [c for c in table.columns.values() if c not in taken and c.is_categorical]
    best = max((words.truth_rank(c.key) for c in possible), default=0)
    if best:
        likely = [c for c in possible if words.truth_rank(c.key) == best]
        # Beside `label`, a `category` with other values is a slice.
        if (label := table.get("label")) in likely and label:
            likely = [
                c for c in likely if c.key not in ("category", "class") or _echoes(c, [label])
            ]
    else:
        answers = [c for other in others for c in other.columns.values() if c.is_categorical]
        answers = answers or [
            c for c in table.columns.values() if words.names_prediction(c.key) or c in taken[1:]
        ]
        likely = [c for c in possible if not words.names_prediction(c.key) and _echoes(c, answers)]
    if len(likely) == 1:
        return likely[0]
    choices = [*likely, *(c for c in possible if c not in likely)] or list(table.columns.values())
    raise Doubt(table, "which column holds the right answers?", "reference", choices)


def _echoes(column: Column, answers: list[Column]) -> bool:
    keys = {words.plain(text) for text, _ in column.commonest}
    return any(answer.share_in(keys) >= 0.5 for answer in answers)


def _labels(column: Column) -> tuple[list[str], list[str]]:
    """The commonest spelling of each label, and of each way to say "cannot tell"."""
    spellings: dict[str, str] = {}
    for text, _ in column.commonest:
        spellings.setdefault(fold(text), text)
    found = [
        text
        for key, text in spellings.items()
        if words.plain(key) == key or words.plain(key) not in spellings
    ]
    found.sort(key=natural_key)
    labels = [text for text in found if column_key(text) not in words.UNANSWERABLE]
    if len(labels) < 2:
        return found, []
    return labels, [text for text in found if column_key(text) in words.UNANSWERABLE]


def _split(draft: Draft, flags: Flags) -> None:
    entry, table = draft.references, draft.references.table

    def splits(column: Column) -> set[str | None]:
        return {SPLIT_SPELLINGS.get(column_key(text)) for text, _ in column.commonest}

    free = [c for c in table.columns.values() if c not in entry.columns.values()]
    usable = [
        c for c in free if None not in splits(c) and c.n_filled >= entry.columns["label"].n_filled
    ]
    likely = [c for c in usable if c.key == "split"] or [
        c for c in usable if c.key in words.SPLIT_NAMES or len(splits(c)) > 1
    ]
    if flags.split_column:
        likely = [table.named(flags.split_column, "--split-column")]
    if len(likely) > 1:
        raise Doubt(table, "which column is the split?", "split_column", likely)
    if likely:
        entry.columns["split"] = likely[0]
        draft.n_test_rows = sum(
            n for text, n in likely[0].commonest if SPLIT_SPELLINGS.get(column_key(text)) == "test"
        )
    elif (column := table.get("split")) and column in free:
        entry.set_aside("split")
        draft.warnings.append(
            f"`{column.name}` is not used, so every item counts as dev. A split says dev, "
            "validation or test on every labelled row, and this one has: "
            f"{listing(text for text, _ in column.commonest)}"
            f"{', and empty cells' * (column.n_filled < table.n_rows)}."
        )
