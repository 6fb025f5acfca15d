"""Which of the published tables hold stale rows."""

from collections import defaultdict

from fourcounts import sql
from fourcounts.base.database import Connection

LATEST = "latest_"  # starts the names of the tables that repeat others' rows at one plain grain

_VERSIONED = """
    SELECT table_name, any_value(column_name) FILTER (column_name != 'status')
    FROM duckdb_columns
    WHERE schema_name = 'main' AND database_name = current_database()
        AND column_name IN ('status', 'reference_version', 'to_version')
        AND NOT starts_with(table_name, $1)
    GROUP BY table_name HAVING count(*) = 2 ORDER BY table_name
"""


def stale_tables(con: Connection) -> dict[str, set[str]]:
    """By reference version."""
    versioned = con.execute(_VERSIONED, [LATEST]).fetchall()
    query = sql.render("reading/stale_tables", stale_tables=versioned)
    found = defaultdict(set)
    for table, version in con.execute(query).fetchall():
        found[version].add(table)
    return found
