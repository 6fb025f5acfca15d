"""Finds the reference columns that could be slices or sampling units."""

from fourcounts.actions.drafting import words
from fourcounts.actions.drafting.choices import Draft, Flags
from fourcounts.actions.drafting.survey import Column
from fourcounts.base.text import count

_MOST_SLICES, _MOST_GROUPS, _LONGEST_GROUP, _MOST_UNITS = 6, 20, 60, 3
_LEAST_GROUP = 5  # items on average, below which a slice shows only noise


def add(draft: Draft, flags: Flags) -> None:
    table = draft.references.table
    entries = [draft.references, *(model for model in draft.models if model.table is table)]
    taken = [column for entry in entries for column in entry.columns.values()]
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
    keys = set(map(words.plain, draft.labels))
    is_generic = words.are_generic(draft.labels)
    likely = [
        c.name
        for c in free
        if c.n_distinct <= min(_MOST_GROUPS, c.n_filled / _LEAST_GROUP)
        and c.longest <= _LONGEST_GROUP
        and c.name != draft.unit
        and not words.names_id(c.key)
        and (is_generic or c.share_in(keys) < 0.5)
    ]
    given = [_rubric_name(draft, name, "--slice") for name in flags.slice]
    draft.slices = list(dict.fromkeys(given)) or likely[:_MOST_SLICES]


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
        "groups",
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
