"""Small tables for `fourcounts.score` and for folders."""

import polars as pl


def frame(**columns):
    """Rows are numbered as items, unless `item_id` is given."""
    table = pl.DataFrame(columns, strict=False)
    return table if "item_id" in columns else table.with_row_index("item_id").cast({"item_id": str})


def where(table, **values):
    return table.filter(**values).to_dicts()
