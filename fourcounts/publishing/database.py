"""Publishes into a schema, in one transaction.

Rows are deleted and inserted, and no table is dropped or truncated. So users' views and grants
last, and a reader neither waits nor sees a table empty.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.base.text import listing
from fourcounts.ingest.settings import Target
from fourcounts.publishing.contents import Contents
from fourcounts.remote.calls import Call
from fourcounts.remote.databases import execute, transaction
from fourcounts.sql import identifier
from fourcounts.warehouse.catalog import Column, Table

DEFAULT_SCHEMA = "fourcounts"
LEDGER = Table(
    "fourcounts_publication",
    "The tables of this schema that fourcounts writes, as it last published them.",
    is_view=False,
    grain=["table_name"],
    columns=[
        Column("table_name", "VARCHAR", "The table."),
        Column("n_rows", "BIGINT", "Its rows."),
        Column("publication", "VARCHAR", "A fingerprint of what was published."),
        Column("published_at", "TIMESTAMP", "When, in UTC."),
        Column("evaluation", "VARCHAR", "The rubric's name."),
    ],
)

_CHUNK_ROWS = 10_000
_LONGEST_NAME = 63  # bytes, at which PostgreSQL would cut it
_NUL = re.compile(r"(\\\\)|\\u0000")


def holds(project: Project, target: Target, publication: str, call: Call) -> bool:
    with transaction(call, project, target.database or "", writes=False) as connection:
        schema = _Schema(connection, target)
        ledger = schema.ledger()
        return {*ledger.values()} == {publication} and ledger.keys() <= schema.columns.keys()


def write(project: Project, target: Target, contents: Contents, call: Call) -> None:
    with transaction(call, project, target.database or "", writes=True) as connection:
        schema = _Schema(connection, target, writes=True)
        remedy = f"set `evaluation` to NULL in {LEDGER.name}"
        for owner in schema.ledger("evaluation").values():
            contents.refuse_another(owner, remedy)
        own = schema.ledger().keys() & schema.columns.keys()
        if taken := [t.name for t in contents.tables if t.name in schema.columns.keys() - own]:
            raise InputError(
                f"it already has {listing(taken, 3)}, which fourcounts did not make. "
                "Name another `schema`, or rename what is there."
            )
        # Where a change of columns ends the transaction, as in MySQL, the ledger says what is ours.
        counts = dict.fromkeys([*own, *(table.name for table in contents.tables)], 0)
        schema.shape(LEDGER)
        schema.insert(LEDGER, [(name, 0, None, None, None) for name in counts.keys() - own])
        for table in contents.tables:
            call.tick()
            schema.shape(table)
        for name in (LEDGER.name, *counts):  # including any that is no longer asked for
            call.tick()
            execute(connection, f"DELETE FROM {schema.name_of(name)}")
        for table in contents.tables:
            for n_rows in schema.fill(table, contents):
                counts[table.name] += n_rows
                call.tick()
        stamp = contents.publication, contents.time, contents.evaluation
        schema.insert(LEDGER, [(name, n_rows, *stamp) for name, n_rows in counts.items()])
        call.tick()
        connection.commit()


class _Schema:
    def __init__(self, connection: Any, target: Target, *, writes: bool = False) -> None:
        import sqlalchemy as sa

        self._connection, self._dialect = connection, connection.dialect
        self._is_postgres = self._dialect.name == "postgresql"
        has_schemas = self._dialect.name != "sqlite"
        self._name = (target.schema_name or DEFAULT_SCHEMA) if has_schemas else None
        if writes and self._is_postgres:  # two writers would each keep the other's rows
            lock = sa.text("SELECT 1 FROM pg_advisory_xact_lock(hashtext(:name))")
            connection.execute(lock, {"name": f"fourcounts {self._name}"})
        self._inspector = sa.inspect(connection)
        if self._name and writes and not self._inspector.has_schema(self._name):
            connection.execute(sa.schema.CreateSchema(self._name))
        found = self._inspector.get_multi_columns(self._name, kind=sa.engine.ObjectKind.ANY)
        # By table, each column's comment.
        self.columns = {
            table: {column["name"]: column.get("comment") for column in columns}
            for (_, table), columns in found.items()
        }

    def ledger(self, column: str = "publication") -> dict[str, str]:
        if column not in self.columns.get(LEDGER.name, ()):
            return {}
        query = f"SELECT table_name, {column} FROM {self.name_of(LEDGER.name)}"
        return dict(map(tuple, execute(self._connection, query)))

    def name_of(self, table: str) -> str:
        quote = self._dialect.identifier_preparer.quote_identifier
        name = ".".join(map(quote, filter(None, (self._name, table))))
        return name.replace("%%", "%")  # it is run without parameters

    def shape(self, table: Table) -> None:
        """Makes the table, or adds the columns and comments that it lacks."""
        import sqlalchemy as sa

        theirs, known = self._table(table), self.columns.get(table.name)
        if known is None:
            theirs.create(self._connection)
            return
        for column in theirs.columns:
            if column.name not in known:
                spec = str(sa.schema.CreateColumn(column).compile(dialect=self._dialect))
                change = f"ALTER TABLE {self.name_of(table.name)} ADD {spec.replace('%%', '%')}"
                execute(self._connection, change)
            if self._dialect.supports_comments and known.get(column.name) != column.comment:
                self._connection.execute(sa.schema.SetColumnComment(column))
        if self._dialect.supports_comments:
            about = self._inspector.get_table_comment(table.name, self._name)["text"]
            if about != table.about:
                self._connection.execute(sa.schema.SetTableComment(theirs))

    def insert(self, table: Table, rows: list[Any]) -> None:
        theirs = self._table(table)
        if rows:
            names = theirs.columns.keys()
            values = [dict(zip(names, row, strict=True)) for row in rows]
            self._connection.execute(theirs.insert(), values)

    def fill(self, table: Table, contents: Contents) -> Iterator[int]:
        """Yields the number of rows in each chunk. PostgreSQL takes one as a single JSON value."""
        import sqlalchemy as sa

        cells = ", ".join(f"{self._cell(c)} AS {identifier(_short(c).name)}" for c in table.columns)
        query = f"SELECT {cells} FROM {identifier(table.name)}"
        result = contents.con.execute(
            f"SELECT to_json(whole_row) FROM ({query}) whole_row" if self._is_postgres else query
        )
        name = self.name_of(table.name).replace(":", r"\:")
        load = f"INSERT INTO {name} SELECT * FROM json_populate_recordset(NULL::{name}, :rows)"
        while rows := result.fetchmany(_CHUNK_ROWS):
            if self._is_postgres:  # whose text cannot hold the character 0
                text = "[" + ",".join(row for (row,) in rows) + "]"
                text = _NUL.sub(lambda match: match[1] or r"\ufffd", text)
                self._connection.execute(sa.text(load), {"rows": text})
            else:
                self.insert(table, rows)
            yield len(rows)

    def _cell(self, column: Column) -> str:
        name = identifier(column.name)
        if self._is_postgres:  # JSON has no number for an infinite threshold
            return f"{name}::VARCHAR" if column.type == "DOUBLE" else name
        return f"to_json({name})" if column.type.endswith(("]", ")")) else name

    def _table(self, table: Table) -> Any:
        import sqlalchemy as sa

        columns = (
            sa.Column(c.name, self._type(c.type), comment=c.about)
            for c in map(_short, table.columns)
        )
        return sa.Table(table.name, sa.MetaData(), *columns, schema=self._name, comment=table.about)

    def _type(self, name: str) -> Any:
        import sqlalchemy as sa
        from sqlalchemy.dialects import postgresql

        if self._is_postgres and name.endswith(("[]", ")")):
            return sa.ARRAY(self._type(name[:-2])) if name.endswith("[]") else postgresql.JSONB
        whole = {"SMALLINT": sa.SmallInteger, "INTEGER": sa.Integer, "BIGINT": sa.BigInteger}
        others = {"DOUBLE": sa.Double, "BOOLEAN": sa.Boolean, "TIMESTAMP": sa.DateTime}
        return (whole | others).get(name, sa.Text)


def _short(column: Column) -> Column:
    return replace(column, name=column.name.encode()[:_LONGEST_NAME].decode(errors="ignore"))
