"""Drafts an evaluation in which no item has a label yet.

One label stands in for the right answers, so that all else is found as it always is.
"""

from dataclasses import replace

from fourcounts.actions.drafting import codings, ids, words
from fourcounts.actions.drafting.choices import ROW, Doubt, Draft, Flags
from fourcounts.actions.drafting.survey import Column, Table, described, select_from
from fourcounts.base.errors import InputError

_OF_A_RUN = ("model", "trial", "call_failed", "label", "reason", "reasoning", "rationale")
_MOST_LABELS = 200  # past which a column that nobody named is more likely a reply's text


def empty_label(table: Table, flags: Flags) -> Column | None:
    """The references' column for the right answers, where it has none."""
    named = [c for c in table.columns.values() if words.truth_rank(c.key)]
    named = [table.named(flags.reference, "--reference")] if flags.reference else named
    return named[0] if named and not any(c.n_filled for c in named) else None


def with_stand_in(
    items: Table | None, predictions: list[Table], flags: Flags
) -> tuple[Table, Flags]:
    """The references as they will be, but with labels. Without `items`, they are a model's rows."""
    if flags.asks_for_sets or flags.ranked:
        raise InputError("A pool with no labels takes one label an item. Label a few rows first.")
    answers = {table: _answers(table, flags) for table in predictions}
    first = max(predictions, key=lambda table: (bool(answers[table]), table.n_rows))
    source = items or first
    key = ids.reference_id(source, [t for t in predictions if t is not source], flags)
    if key is ROW:
        raise InputError(f"{source.path}: labels come back by an item's id. Add a column of ids.")
    labels = _labels([column for own in answers.values() for column in own], first, flags)
    label = (items and empty_label(items, flags)) or Column("label", "label")
    kept = [
        c
        for c in source.columns.values()
        if c not in (key, label) and (items or not _is_of_a_model(c, answers[source], flags))
    ]
    columns = {c.key: Column(c.key, c.name) for c in (key, label, *kept)}
    query = select_from(
        graph := source.graph,
        source.relation,
        "stand_in_labels",
        key=key.sql_name,
        stand_in=labels[0],
        label_column=label.sql_name,
        column_names=[c.sql_name for c in kept],
    )
    graph.gather("stand_in", query, is_first=True)
    n_rows = len(graph.con.table("stand_in"))
    table = replace(
        source,
        relation="stand_in",
        columns=described(graph, "stand_in", columns),
        options=source.options if items else {},
        tool=None,
        n_rows=n_rows,
        n_different_rows=n_rows,
    )
    predicted = flags.predicted or tuple({c.name: 0 for own in answers.values() for c in own})
    return table, replace(
        flags, id=key.name, reference=label.name, predicted=predicted, label=labels
    )


def finish(draft: Draft, *, has_file: bool) -> None:
    """Takes out what only the stand-in suggested. With no file of references, it makes the rows."""
    draft.is_unlabelled, draft.offered_buckets = True, None
    table, columns = draft.references.table, draft.references.columns
    if not has_file:
        query = select_from(
            table.graph,
            table.relation,
            "blank_pool",
            titles=[(column.sql_name, column.name) for column in table.columns.values()],
            key=columns["item_id"].sql_name,
            label_column=columns["label"].sql_name,
        )
        draft.pool_rows = table.graph.con.sql(query).pl()
        draft.references.name = "v1"


def _is_of_a_model(column: Column, answers: list[Column], flags: Flags) -> bool:
    if column in answers or column.name in (flags.score, flags.confidence, *flags.predicted):
        return True
    return column.name not in flags.columns and _sounds_like_a_model(column)


def _sounds_like_a_model(column: Column) -> bool:
    tests = (words.names_prediction, words.names_score, words.names_confidence)
    return column.key in _OF_A_RUN or any(test(column.key) for test in tests)


def _answers(table: Table, flags: Flags) -> list[Column]:
    """None, where the file has only scores or probabilities."""
    if named := [c for c in map(table.get, flags.predicted) if c]:
        return [c for c in named if not c.has_fractions]
    possible = [
        c
        for c in table.columns.values()
        if c.is_categorical and not c.has_fractions and c.key not in ("model", "trial", *words.IDS)
    ]
    found = [
        c
        for c in possible
        if c.n_distinct <= min(_MOST_LABELS, max(2, c.n_filled / 2))
        if words.names_prediction(c.key) or c.key in ("label", "verdict", "answer")
    ]
    if not found and len(table.columns) == 2:
        found = possible
    if not found and not any(
        c.has_fractions and _sounds_like_a_model(c) for c in table.columns.values()
    ):
        others = [c for c in table.columns.values() if not (c.is_numeric or c.key in words.IDS)]
        question = "which column holds a model's answers?"
        raise Doubt(table, question, "predicted", dict.fromkeys(possible + others))
    return found


def _labels(answers: list[Column], first: Table, flags: Flags) -> tuple[str, ...]:
    """Those that were named; or else all that the models give, and that probabilities are for."""
    read = codings.reader(codings.given(flags))
    keys = ((text, read(text)) for column in answers for text, _ in column.commonest)
    said = [
        t if key == words.plain(t) else key for t, key in keys if key and not words.is_silent(key)
    ]
    stated = [c.name[2:] for c in first.columns.values() if c.key.startswith("p_")]
    found = (*flags.label, *(said or stated) * (len(flags.label) < 2))
    is_text = (
        any(not column.is_categorical for column in answers) and len(set(found)) > _MOST_LABELS
    )
    if is_text or len(set(map(words.plain, found))) < 2:
        raise InputError(
            f"{first.path}: it does not show what the labels are. Name each with --label."
        )
    return tuple(dict.fromkeys(found))
