"""Finds the columns that join predictions to references."""

from fourcounts.actions.drafting import evidence, words
from fourcounts.actions.drafting.choices import ROW, Doubt, Flags
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base.errors import InputError

LONGEST_ID = 64  # past which a column is more likely the item's text
_GROUP_ROWS = 5  # for each value, from which a column may name groups of items


def reference_id(table: Table, others: list[Table], flags: Flags) -> Column:
    """`others` are the other files, which hold predictions."""
    if flags.id == ROW.name:
        if others:
            raise InputError(
                "--id '(row)' needs references and predictions in one file, since two files' rows "
                "may not be in the same order. Name a column that both have."
            )
        return ROW
    if flags.id:
        return table.named(flags.id, "--id")
    named = next(filter(None, map(table.get, words.IDS)), None)
    spoken_for = [table.get(name) for name in (flags.reference or "", *flags.predicted)]
    unique = [c for c in table.columns.values() if table.is_unique(c) and c not in spoken_for]
    if not others:
        return _within_a_sheet(table, named, unique)
    if named and (named.key == "item_id" or all(_partners(table, named, o) for o in others)):
        return named
    shared = [c for c in unique if all(_partners(table, c, other) for other in others)]
    # The pipeline counts a repeated item once, and refuses it if its rows disagree.
    nearly = [c for c in table.columns.values() if _is_nearly_unique(table, c)]
    shared = shared or [c for c in nearly if all(_partners(table, c, other) for other in others)]
    likely = [c for c in shared if not words.names_counter(c.key)]
    likely = [c for c in likely if c.longest <= LONGEST_ID] or likely
    likely = [c for c in likely if words.names_id(c.key)] or likely
    if len(likely) == 1:
        return likely[0]
    if named and not shared:
        return named  # so that the question is about the file that lacks its ids
    question = "which column is the id that the predictions share? Row order is not trusted."
    raise Doubt(table, question, "id", shared or unique or table.columns.values())


def _is_nearly_unique(table: Table, column: Column) -> bool:
    return column.n_distinct >= 0.9 * table.n_rows and not column.has_fractions


def _within_a_sheet(table: Table, named: Column | None, unique: list[Column]) -> Column:
    """Any column that tells the rows apart gives the same figures."""
    if named is None or _is_a_group(table, named):
        short = [c for c in unique if c.longest <= LONGEST_ID and not c.is_categorical]
        short = [
            c for c in short if not (words.names_prediction(c.key) or words.names_score(c.key))
        ]
        likely = [c for c in unique if words.names_id(c.key)] or short
        if (model := table.get("model")) and model.n_distinct > 1 and _is_long(table, model):
            # A row for each item and model repeats the id.
            possible = [c for c in table.columns.values() if c.n_filled == table.n_rows]
            raise Doubt(table, "which column is the item's id?", "id", [*possible, ROW])
        return likely[0] if likely else ROW
    repeats_by_design = table.get("model") or table.get("trial")
    is_sound = named.n_distinct == table.n_different_rows or repeats_by_design
    if named.n_filled == table.n_rows and is_sound:
        return named
    question = f"`{named.name}` is empty or repeated in some rows. Which column is the item's id?"
    raise Doubt(table, question, "id", [named, *unique, ROW])


def _is_a_group(table: Table, column: Column) -> bool:
    """As a fold is. An item's rows would have something in common, if only the right answer."""
    if column.key == "item_id" or not 0 < _GROUP_ROWS * column.n_distinct <= table.n_rows:
        return False
    cells = table.keys(column)
    others = (c for c in table.columns.values() if c != column and c.is_categorical)
    found = (evidence.pairs(cells, table.keys(c)) for c in others if c.n_distinct > 1)
    return not table.get("trial") and all(len(p) >= 1.5 * len({a for a, _ in p}) for p in found)


def _is_long(table: Table, model: Column) -> bool:
    """Whether the `model` column names who answered, where it could also hold the answers."""
    keys = {words.plain(text) for text, _ in model.commonest}
    return all(c is model or c.share_in(keys) < 0.5 for c in table.columns.values())


def prediction_id(references: Table, key: Column, table: Table, flags: Flags) -> Column:
    if given := next(filter(None, map(table.get, flags.prediction_id)), None):
        return given
    partners = _partners(references, key, table)
    for name in ("item_id", flags.id):
        if name and (column := table.get(name)) and (column in partners or not partners):
            return column
    likely = [c for c in partners if not words.names_counter(c.key)]
    likely = [c for c in likely if words.names_id(c.key) or c.key == key.key] or likely
    if len(likely) == 1:
        return likely[0]
    example = f" (such as {key.commonest[0][0][:40]})" if key.commonest else ""
    question = f"which column holds the ids of the references' `{key.name}`{example}?"
    raise Doubt(table, question, "prediction_id", partners or table.columns.values())


def _partners(references: Table, key: Column, table: Table) -> list[Column]:
    """The columns of `table` that hold the ids in `key`."""
    found = []
    for column in table.columns.values():
        if _is_nearly_unique(table, column) or words.names_id(column.key) or column.key == key.key:
            (row,) = table.read(
                "shared_ids",
                references,
                key=key.sql_name,
                column=column.sql_name,
            )
            if 2 * row["n_shared"] >= max(1, min(key.n_distinct, column.n_distinct)):
                found.append(column)
    return found
