"""Finds the reference columns that could be slices or sampling units."""

import operator
from collections.abc import Iterator
from itertools import islice

from fourcounts.actions.drafting import codings, evidence, words
from fourcounts.actions.drafting.choices import Draft, Flags
from fourcounts.actions.drafting.survey import Column
from fourcounts.base.text import count

_MOST_SLICES, _MOST_GROUPS, _LONGEST_GROUP, _MOST_UNITS = 6, 20, 60, 3
_LEAST_GROUP = 5  # items on average, below which a slice shows only noise


def add(draft: Draft, flags: Flags) -> None:
    table = draft.references.table
    taken = draft.used_columns
    parts = {name for column in taken for _, name in column.parts}
    taken |= {c for c in table.columns.values() if c.parts or c.name in parts}
    draft.weight = table.named(flags.weight, "--weight").name if flags.weight else None
    reserved = {"item_id", "label", "split", "unanswerable", "batch", *words.WEIGHTS}
    free = [
        c
        for c in table.columns.values()
        if c not in taken and c.key not in reserved and c.n_distinct > 1 and not c.has_fractions
    ]
    draft.unit = _rubric_name(draft, flags.unit, "--unit") if flags.unit else None
    units = [c for c in free if _could_be_unit(c, table.n_rows)]
    units.sort(key=lambda c: (not words.names_unit(c.key), -c.n_distinct))
    if not draft.unit:
        draft.likely_units = {c.name: _evidence(draft, c) for c in units[:_MOST_UNITS]}
    likely = [
        c
        for c in free
        if c.n_distinct <= min(_MOST_GROUPS, c.n_filled / _LEAST_GROUP)
        and c.longest <= _LONGEST_GROUP
        and c.name not in (draft.unit, draft.weight)
        and not words.names_id(c.key)
    ]
    given = [_rubric_name(draft, name, "--slice") for name in flags.slice]
    draft.slices = list(dict.fromkeys(given)) or list(
        islice(_describing(draft, likely), _MOST_SLICES)
    )


def _describing(draft: Draft, columns: list[Column]) -> Iterator[str]:
    """The columns that describe the items, and are neither answers nor made from answers."""
    table, roles = draft.references.table, draft.references.columns
    truth = table.keys(roles["label"])
    answers = {
        model.columns["label"]: codings.answers(table, model.columns["label"], model.coding)
        for model in draft.models
        if model.table is table and model.columns.get("label") in table.columns.values()
    }
    for column in table.columns.values() if columns else ():
        if column != roles["label"] and column not in answers and column.is_categorical:
            coding, share = codings.find(table, column, draft.labels)
            cells = codings.answers(table, column, coding) if share >= codings.MOSTLY else None
            if cells and (not column.is_generic or evidence.kappa(cells, truth) >= 0.3):
                answers[column] = cells
    for column in columns:
        cells, key = table.keys(column), roles["item_id"]
        is_named = words.names_model(column.key) or words.names_confidence(column.key)
        if column in answers or is_named or evidence.are_twins(cells, truth):
            continue
        is_made = not evidence.follows_from(truth, cells) and any(
            evidence.follows_from(zip(said, truth, strict=True), cells)
            or evidence.follows_from(map(operator.eq, said, truth), cells)
            for said in answers.values()
        )
        is_verdict = column.is_flag and words.names_verdict(column.key)
        repeats = 0 < key.n_distinct < table.n_rows
        varies = (
            repeats
            and table.read("varies_within_id", key=key.sql_name, column=column.sql_name)[0][
                "varies"
            ]
        )
        if not (is_made or is_verdict or varies):
            yield column.name


def _rubric_name(draft: Draft, name: str, flag: str) -> str:
    """A column that has a role goes by the role's name."""
    column = draft.references.table.named(name, flag)
    return next((role for role, c in draft.references.columns.items() if c == column), column.name)


def _could_be_unit(column: Column, n_rows: int) -> bool:
    if column.n_filled < n_rows or column.n_distinct > 0.95 * n_rows:
        return False
    if words.names_unit(column.key):
        return column.n_distinct >= 5 or words.names_id(column.key)
    return column.n_distinct > _MOST_GROUPS and not column.is_numeric


def _evidence(draft: Draft, column: Column) -> str:
    table, roles = draft.references.table, draft.references.columns
    (row,) = table.read(
        "unit_evidence",
        column=column.sql_name,
        key=roles["label"].sql_name,
        split=roles["split"].sql_name if "split" in roles else None,
    )
    text = (
        f"{table.n_rows:,} rows share {count(column.n_distinct, 'value')}, up to "
        f"{row['largest']:,} each; {row['n_uniform']:,} of the {row['n_groups']:,} that repeat "
        "keep to one label"
    )
    if row["n_across_splits"] and draft.n_test_rows:
        text += f"; {row['n_across_splits']:,} span splits, and no unit may reach into test"
    return text
