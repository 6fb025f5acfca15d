"""The columns of the references that a user wants to see beside each item, such as its text."""

from collections.abc import Sequence
from dataclasses import dataclass

from fourcounts import sql
from fourcounts.base.database import Connection, Row, rows
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, suggestion

_BUILT_IN = ("raw_prediction", "batch")


def offered(con: Connection, view: str) -> dict[str, str]:
    """A view's columns that may be asked for, by key: with their prefix, and without."""
    names = [name for name, *_ in con.execute(f"DESCRIBE {view}").fetchall()]
    own = [name for name in names if name.startswith("ref_") or name in _BUILT_IN]
    return {column_key(name.removeprefix("ref_")): name for name in own} | {
        column_key(name): name for name in own
    }


def find(con: Connection, view: str, asked: Sequence[str]) -> list[str]:
    by_key = offered(con, view) if asked else {}
    for name in asked:
        if column_key(name) not in by_key:
            choices = dict.fromkeys(name.removeprefix("ref_") for name in by_key.values())
            raise InputError(f"The items have no column `{name}`. {suggestion(name, choices)}")
    return list(dict.fromkeys(by_key[column_key(name)] for name in asked))


@dataclass(frozen=True)
class Shown:
    con: Connection
    names: list[str]  # as the views have them

    def added_to(self, items: Sequence[Row], reference: str) -> list[Row]:
        """The view leaves out what could give away a label that is held back."""
        if not self.names:
            return list(items)
        query = sql.render("reading/item_texts", names=self.names, reference=reference)
        found = rows(self.con, query, [item["item_id"] for item in items])
        texts = {row.pop("item_id"): row for row in found}
        return [item | texts.get(item["item_id"], dict.fromkeys(self.names)) for item in items]
