"""The file that every warehouse starts as: its tables, described and empty.

DuckDB takes a statement for each column's comment, which is most of the time that a small
warehouse takes to publish. So the file is made once, and cached.
"""

from pathlib import Path

import duckdb

from fourcounts import cache, sql
from fourcounts.base.database import STORAGE_VERSION, Connection, new_database
from fourcounts.warehouse import catalog


def write(con: Connection, path: Path) -> None:
    tables = [table for table in catalog.tables().values() if not table.is_view]
    statements = sql.render("statements/create_tables", targets=tables) + sql.render(
        "statements/comment_on_tables", database="warehouse", targets=tables
    )
    key = f"{duckdb.__version__} {STORAGE_VERSION} {statements}"
    if kept := cache.read("warehouse", key):
        path.write_bytes(kept)
        return
    with new_database(con, "warehouse", path):
        con.execute(statements)
    cache.write("warehouse", key, path.read_bytes())
