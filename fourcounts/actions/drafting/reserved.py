"""Settles the columns whose names mean something to fourcounts, such as `model` and `score`."""

from fourcounts.actions.drafting import codings
from fourcounts.actions.drafting.choices import Draft, Entry
from fourcounts.actions.drafting.survey import Column
from fourcounts.base.text import column_key
from fourcounts.ingest.lists import RANKED


def settle(draft: Draft, entry: Entry, free: list[Column]) -> None:
    """Gives a role to each column whose name means something to fourcounts, or sets it aside."""
    table, key = entry.table, entry.columns["item_id"]
    if table.tool:
        return
    in_sheet = table is draft.references.table
    ids_repeat = 0 < key.n_distinct < table.n_different_rows
    keys, used = draft.label_keys, {c.key for c in entry.columns.values()}
    shares = {f"p_{column_key(label)}" for label in draft.labels}
    for column in table.columns.values() if not in_sheet else free:
        if column.key in used or column.key in entry.columns or column.parts:
            continue
        is_answer = column.key == "model" and column.share_in(keys) >= codings.MOSTLY
        if column.key in ("model", "trial") and ids_repeat and not is_answer:
            entry.columns[column.key] = column
        elif not in_sheet and (
            column.key in ("model", "label", "score", "confidence", RANKED)
            or (
                column.key.startswith("p_")
                and (column.key not in shares or "score" in entry.columns)
            )
        ):
            entry.set_aside(column.key)
