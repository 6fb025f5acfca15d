"""Reads a label from a column of yes and no for each label."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fourcounts import sql
from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.text import FLAGS, column_key, listing
from fourcounts.ingest.readers import Loaded, raw

KEY = "(one_hot)"  # of the column that is added


def variables(key: str, columns: Mapping[str, str]) -> dict[str, Any]:
    """For `ingest/one_hot.sql` to add the label as the column `key`. `columns` are by label."""
    return {
        "column": f"col_{key}",
        "columns": [(label, f"col_{column_key(name)}") for label, name in columns.items()],
        "words": [[text for text, flag in FLAGS.items() if flag is side] for side in (False, True)],
    }


def query(relation: str, key: str, columns: Mapping[str, str]) -> str:
    """The rows of `relation`, with their label."""
    return sql.render("ingest/one_hot", relation=relation, **variables(key, columns))


def add(con: Connection, loaded: Loaded, columns: Mapping[str, str], shown: str) -> Loaded:
    """Gives the rows the column `KEY`, if there are `columns` to make it from."""
    if not columns:
        return loaded
    refuse_absent(loaded, columns, shown)
    rows = raw.derive(con, loaded.rows, "ingest/one_hot", relation="raw", **variables(KEY, columns))
    return replace(loaded, rows=rows)


def refuse_absent(loaded: Loaded, columns: Mapping[str, str], shown: str) -> None:
    if absent := [name for name in columns.values() if column_key(name) not in loaded.columns]:
        raise InputError(
            f"{shown}: it lacks {listing(absent)}, which `one_hot` in sources.yaml names. "
            f"It has {listing(loaded.columns, 12)}."
        )
