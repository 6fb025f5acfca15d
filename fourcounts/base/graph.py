"""Runs the SQL files in the order that their inputs give, and keeps no table past its inputs."""

import graphlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fourcounts import sql
from fourcounts.base.database import Connection


class Graph:
    """The relations of one connection.

    A relation is made when something first reads it. When a source or a definition changes, every
    table that was made from it is dropped, so none can be read stale.
    """

    def __init__(self, con: Connection) -> None:
        self.con = con
        self._shared: dict[str, Any] = {}
        self._models: dict[str, sql.Model] = {}
        self._unasked: set[str] = set()  # rendered from the shared variables alone
        self._made: set[str] = set()
        self._prepared: set[str] = set()
        self._gathered: set[str] = set()
        self._loaded: dict[str, object] = {}

    def query(self, file: str, /, **variables: Any) -> Connection:
        """Executes a file, for its rows."""
        return self.con.execute(self.select(file, **variables))

    def select(self, file: str, /, **variables: Any) -> str:
        """A file's text, once all that it reads is made."""
        model = sql.model(file, **self._shared | variables)
        self._make(model.inputs, model.refs)
        return model.text

    def relation(self, name: str) -> str:
        """Makes a relation, for SQL that Python writes. Returns its name."""
        self._make({name}, {name})
        return name

    def share(self, **variables: Any) -> bool:
        """Sets variables for every file, such as the weightings. Says whether any is new."""
        if self._shared | variables == self._shared:
            return False
        self._shared |= variables
        for name in sorted(self._unasked):
            self._replace(name, sql.model(sql.file_of(name), **self._shared))
        return True

    @property
    def shared(self) -> Mapping[str, Any]:
        return self._shared

    def prepare(self, file: str) -> None:
        """Executes a file of macros, if it has not been yet."""
        if file not in self._prepared:
            self.con.execute(sql.render(file))
            self._prepared.add(file)

    def define(self, file: str, /, *, alias: str | None = None, **variables: Any) -> None:
        """Gives a file the variables that are not shared. `alias` names a second copy of it."""
        name = alias or file.rpartition("/")[2]
        self._unasked.discard(name)
        self._replace(name, sql.model(file, **self._shared | variables))

    def provide(self, name: str, query: str, *, reads: Iterable[str] = ()) -> None:
        """A source that is a view: of stored objects, or of the relations that it `reads`."""
        self._unasked.discard(name)
        self._replace(name, sql.Model(query, refs=set(reads)))

    def load(self, name: str, columns: Mapping[str, str], values: Iterable[Sequence[Any]]) -> None:
        """A source of Python rows. `columns` maps names to SQL types."""
        # As parameters: PyArrow would import pandas to convert them.
        cells = [list(column) for column in zip(*values, strict=True)] or [[] for _ in columns]
        if self._loaded.get(name) == (content := repr((columns, cells))):
            return
        lists = ", ".join(f'unnest(?::{kind}[]) AS "{column}"' for column, kind in columns.items())
        self.con.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS SELECT {lists}", cells)
        self._gathered.add(name)
        self.changed(name)
        self._loaded[name] = content

    def gather(self, name: str, query: str, *, is_first: bool) -> None:
        """A source that collects the rows of several passes, and outlives what they read."""
        into = (
            f"CREATE OR REPLACE TEMP TABLE {name} AS" if is_first else f"INSERT INTO {name} BY NAME"
        )
        self.con.execute(f"{into} {query}")
        self._gathered.add(name)
        self.changed(name)

    def changed(self, name: str) -> None:
        """Drops the tables that were made from a relation."""
        self._loaded.pop(name, None)
        stale = {name}
        while readers := {n for n, m in self._models.items() if m.inputs & stale} - stale:
            stale |= readers
        for reader in (stale - {name}) & self._made:
            if self._models[reader].is_table:
                self._drop(reader)

    def _replace(self, name: str, model: sql.Model) -> None:
        if self._models.get(name) != model:
            if name in self._made:
                self._drop(name)
            self.changed(name)
            self._models[name] = model

    def _drop(self, name: str) -> None:
        kind = "TABLE" if self._models[name].is_table else "VIEW"
        self.con.execute(f"DROP {kind} IF EXISTS temp.main.{name}")
        self._made.remove(name)

    def _make(self, names: set[str], files: set[str]) -> None:
        needs: dict[str, list[str]] = {}
        waiting = [(name, name in files) for name in sorted(names)]
        while waiting:
            name, is_file = waiting.pop()
            if is_file and name not in self._models and name not in self._gathered:
                self._models[name] = sql.model(sql.file_of(name), **self._shared)
                self._unasked.add(name)
            model = self._models.get(name)
            if model and name not in needs and not (model.is_table and name in self._made):
                needs[name] = sorted(model.inputs)
                waiting += [(each, each in model.refs) for each in needs[name]]
        for name in graphlib.TopologicalSorter(needs).static_order():
            if name in needs and name not in self._made:
                kind = "TABLE" if self._models[name].is_table else "VIEW"
                self.con.execute(f"CREATE TEMP {kind} {name} AS {self._models[name].text}")
                self._made.add(name)
