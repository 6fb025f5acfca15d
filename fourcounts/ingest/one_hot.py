"""Reads a label from a column of yes and no for each label."""

from collections.abc import Mapping
from dataclasses import replace

from fourcounts import sql
from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.text import FLAGS, column_key, listing
from fourcounts.ingest.readers import Loaded

KEY = "(one_hot)"  # of the column that is added


def query(relation: str, key: str, columns: Mapping[str, str]) -> str:
    """The rows of `relation`, with their label as the column `key`. `columns` are by label."""
    return sql.render(
        "ingest/one_hot",
        relation=relation,
        column=f"col_{key}",
        columns=[(label, f"col_{column_key(name)}") for label, name in columns.items()],
        words=[[text for text, flag in FLAGS.items() if flag is side] for side in (False, True)],
    )


def add(con: Connection, loaded: Loaded, columns: Mapping[str, str], shown: str) -> Loaded:
    """Gives `raw` the column `KEY`, if there are `columns` to make it from."""
    if not columns:
        return loaded
    if absent := [name for name in columns.values() if column_key(name) not in loaded.columns]:
        raise InputError(
            f"{shown}: it lacks {listing(absent)}, which `one_hot` in sources.yaml names. "
            f"It has {listing(loaded.columns, 12)}."
        )
    con.execute(f"CREATE OR REPLACE TEMP TABLE raw AS {query('raw', KEY, columns)}")
    return replace(loaded, columns=[*loaded.columns, KEY])
