"""Lets rows that were made again, and came out the same, keep the name that they had.

A new release reads every file again. Where that changes no row, all that was fitted to the rows, or
chosen from them, still holds.
"""

from fourcounts.store.store import Store


def settled_name(store: Store, new: str, old: str | None, table: str) -> str:
    """The name to use for the object that was just written as `new`."""
    objects, known = store.objects, store.manifest.same_rows
    if new not in known and old not in (None, new) and _are_same(store, new, str(old), table):
        known[new] = str(old)
    name = known.get(new, new)
    if not objects.has(name, table):
        objects.write(name, table, _rows(store, new, table))
    return name


def _rows(store: Store, name: str, table: str) -> str:
    return f"SELECT * EXCLUDE (object) FROM {store.objects.scan([name], table)}"


def _are_same(store: Store, one: str, other: str, table: str) -> bool:
    if not store.objects.has(other, table):
        return False
    a, b = (store.con.sql(_rows(store, name, table)) for name in (one, other))
    if (a.columns, a.types, a.shape) != (b.columns, b.types, b.shape):
        return False
    return not a.except_(b).limit(1).fetchall()
