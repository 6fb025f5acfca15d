"""Chooses the columns of the references that a list of items shows."""

from collections.abc import Sequence

from fourcounts.base.database import Connection
from fourcounts.base.text import column_key, listing
from fourcounts.cli.views.terminal import warn
from fourcounts.warehouse import item_columns
from fourcounts.warehouse.item_columns import Shown


def shown_columns(
    con: Connection, asked: Sequence[str], form: str, view: str = "reference_items"
) -> Shown:
    """Markdown is for sharing, so it gets only what was asked for, and not `show_columns`."""
    if not asked and form != "markdown":
        ((usual,),) = con.execute("SELECT show_columns FROM rubric").fetchall()
        known = item_columns.offered(con, view) if usual else {}
        asked = [name for name in usual or () if column_key(name) in known]
        if lacking := [f"`{name}`" for name in usual or () if name not in asked]:
            warn(f"rubric.yaml: the references lack {listing(lacking)}, of `show_columns`.")
    return Shown(con, item_columns.find(con, view, asked))
