"""Fills the attached database `warehouse` from the store."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from fourcounts import sql
from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL, OUTCOMES
from fourcounts.store import held_back
from fourcounts.store.fingerprints import code
from fourcounts.store.store import Store
from fourcounts.warehouse import catalog, hiding, records, revision_records
from fourcounts.warehouse.catalog import Column, Table
from fourcounts.warehouse.holdings import Holdings, status
from fourcounts.warehouse.staleness import LATEST

_RESULT_COLUMNS = {
    **dict.fromkeys(("object", "model_version", "reference_version", "rubric_version"), "VARCHAR"),
    **dict.fromkeys(("revision", "earlier_freezes", "test_looks", "n_unmatched"), "BIGINT"),
    **dict.fromkeys(("threshold", "abstain_below"), "DOUBLE"),
    "objective": "VARCHAR",
    "frozen": "BOOLEAN",
    "status": "VARCHAR",
}
_HISTORY_COLUMNS = _RESULT_COLUMNS | {
    **dict.fromkeys(("rubric_sha256", "references_sha256", "predictions_sha256"), "VARCHAR"),
    "publication": "INTEGER",
    "scored_at": "TIMESTAMP",
}
_PART_COLUMNS = {
    **dict.fromkeys(("kind", "owner", "name", "object", "path"), "VARCHAR"),
    "revision": "INTEGER",
}
_IMPACT_COLUMNS = dict.fromkeys(
    ("object", "model_version", "from_version", "to_version", "rubric_version", "status"), "VARCHAR"
)
_PINNED_COLUMNS = {"model_version": "VARCHAR", "revision": "BIGINT"}

Scans = dict[str, str | None]  # by the name of the source; None where there is no object


class Warehouse:
    """Makes each table when it is first asked for, after those that it reads.

    `location` is the store's path, which readers compare to tell that the folder has moved.
    `is_blank` says that the database is attached already, with the empty tables of `blank.py`.
    Otherwise a new one is made in memory.
    """

    def __init__(
        self, store: Store, holdings: Holdings, location: str = "", *, is_blank: bool = False
    ) -> None:
        self._store, self._holdings, self._is_blank = store, holdings, is_blank
        self._results = records.results(store.manifest, holdings)
        self._revisions = revision_records.scores(store.manifest, holdings)
        # An earlier revision that is damaged stops only what asks for it by name.
        self._parts = [
            part
            for part in records.parts(store.manifest)
            if part["kind"] != "earlier" or store.objects.has(part["object"], "predictions")
        ]
        self._made: dict[str, Table] = {}
        self._load("result_rows", _RESULT_COLUMNS, self._results)
        self._load("part_rows", _PART_COLUMNS, self._parts)
        self._load("revision_rows", revision_records.SCORE_COLUMNS, self._revisions)
        if not is_blank:
            store.con.execute("ATTACH ':memory:' AS warehouse")
        store.con.execute("USE warehouse")
        store.run("statements/create_internal", location=location, name=code())

    def make_all(self) -> list[Table]:
        return [self.make(name) for name in catalog.tables()]

    def make_all_with_comments(self) -> None:
        bare = [table for table in self.make_all() if table.is_view or not self._is_blank]
        self._store.run("statements/comment_on_tables", database="warehouse", targets=bare)

    def make(self, name: str) -> Table:
        """Returns the table as it was made: a view also has users' own columns."""
        if name not in self._made:
            self._made[name] = self._make(catalog.tables()[name])
        return self._made[name]

    def _make(self, table: Table) -> Table:
        if table.is_view:
            return self._view(table)
        if table.name in self._records:
            rows = self._records[table.name]
            if rows:
                self._load("record_rows", {c.name: c.type for c in table.columns}, rows)
            return self._fill(table, "SELECT * FROM record_rows" if rows else None)
        if table.name in self._holdings.tables:
            return self._fill(table, self._with_status(table))
        return self._results_table(table)

    def _results_table(self, table: Table) -> Table:
        manifest, results = self._store.manifest, self._results
        match table.name:
            case "scorecard":
                scans = self._scan(results, "scorecard", "stored_results")
                return self._from_file(table, scans | self._scan(results, "metrics"))
            case "history":
                rows = records.history(manifest)
                self._load("history_rows", _HISTORY_COLUMNS, rows)
                return self._from_file(table, self._scan(rows, "scorecard", "stored_results"))
            case "revision_scores":
                rubric = self._store.rubric
                metric, class_ = rubric.figure(rubric.ranking_metric)
                scans = self._scan(self._revisions, "scorecard", "stored_results")
                scans |= self._scan(self._revisions, "metrics")
                return self._from_file(table, scans, metric=metric, class_name=class_ or ALL)
            case "label_edits":
                if rows := revision_records.edits(manifest):
                    self._load("edit_rows", revision_records.EDIT_COLUMNS, rows)
                scores_test = manifest.in_force.scores_test
                hides = rows and not scores_test
                tested = hides and held_back.ids_in_test(self._store.objects, manifest)
                scans = self._scan(rows, table.name)
                return self._from_file(table, scans, scores_test=scores_test, tested=tested)
            case "thresholds":
                if not any(result["objective"] for result in results):
                    return self._fill(table, None)
                self._load("pinned_rows", _PINNED_COLUMNS, records.pinned(manifest))
                return self._from_file(table, {})
            case name if name.startswith(LATEST):
                return self._from_file(table, {}, names=catalog.LABEL_FIGURES)
            case "reference_impact":
                if rows := records.impacts(manifest, self._holdings):
                    self._load("impact_rows", _IMPACT_COLUMNS, rows)
                return self._from_file(table, self._scan(rows, table.name))
        return self._from_file(table, self._scan(results, table.name, "stored_results"), "results")

    def _view(self, table: Table) -> Table:
        store, results = self._store, self._results
        match table.name:
            case "outcomes" | "revision_outcomes":
                own = results if table.name == "outcomes" else self._revisions
                joined = [{"object": name} for row in own for name in row["reference_objects"]]
                scans = self._scan(joined, "references")
                table = self._with_extras(table, scans, "references")
                scans |= {} if own is results else self._scan(own, "outcomes")
                return self._from_file(table, scans)
            case "failures":
                table = replace(table, columns=[*table.columns, *_extras(self.make("outcomes"))])
                excludes = store.rubric.missing == "exclude"
                return self._from_file(
                    table, {}, outcomes=OUTCOMES, exclude_missing=excludes, with_earlier=False
                )
            case "unit_scores":
                return self._from_file(table, {}, outcomes=OUTCOMES)
            case "reference_items" | "predictions" | "revision_predictions":
                kind = "references" if table.name == "reference_items" else "predictions"
                with_earlier = table.name == "revision_predictions"
                kinds = (kind, *["earlier"] * with_earlier)
                scans = self._scan([part for part in self._parts if part["kind"] in kinds], kind)
                table = self._with_extras(table, scans, kind)
                hide = hiding.of_predictions if kind == "predictions" else hiding.of_references
                hidden = hide(store, [column.name for column in _extras(table)])
                return self._from_file(
                    table,
                    scans,
                    table.name.removeprefix("revision_"),
                    hidden=hidden,
                    scores_test=store.manifest.in_force.scores_test,
                    with_earlier=with_earlier,
                )
        return self._from_file(table, {})

    @functools.cached_property
    def _records(self) -> dict[str, list[Row]]:
        return records.tables(self._store.manifest, self._holdings)

    @functools.cached_property
    def _has_outcomes(self) -> bool:
        """Makes the view `internal.outcomes`, if anything was scored."""
        (stored,) = self._scan(self._results, "outcomes").values()
        if stored:
            query = sql.render("warehouse/named_outcomes")
            self._store.run("statements/create_internal_outcomes", stored=stored, query=query)
        return bool(stored)

    def _with_status(self, table: Table) -> str | None:
        objects, scan = self._holdings.tables[table.name], self._store.objects.scan
        queries = [
            f"SELECT *, '{status(is_current)}' AS status FROM {scan(names, table.name)}"
            for is_current in (True, False)
            if (names := [name for name in objects if objects[name] == is_current])
        ]
        if not queries:
            return None
        # What an earlier release stored may lack a column.
        absent = ", ".join(f"NULL AS {sql.identifier(c.name)}" for c in table.columns)
        return sql.union(*queries, f"SELECT {absent} LIMIT 0")

    def _with_extras(self, table: Table, scans: Scans, kind: str) -> Table:
        """Adds the columns that a user's files have beyond the contract's."""
        (scan,) = scans.values()
        found = self._store.con.execute(f"DESCRIBE {scan}").fetchall() if scan else []
        about = f"A column of the {kind} file, as text."
        extras = [Column(n, "VARCHAR", about) for n, *_ in found if n.startswith(("ref_", "pred_"))]
        return replace(table, columns=[*table.columns, *extras])

    def _scan(self, rows: list[Row], table: str, source: str | None = None) -> Scans:
        scan = self._store.objects.scan((row["object"] for row in rows), table) if rows else None
        return {source or f"stored_{table}": scan}

    def _load(self, name: str, columns: dict[str, str], rows: Iterable[Row]) -> None:
        self._store.graph.load(name, columns, [[row[column] for column in columns] for row in rows])

    def _from_file(self, table: Table, scans: Scans, file: str = "", /, **variables: Any) -> Table:
        """Fills it from `sql/warehouse/published_<file>.sql`, unless there is nothing stored."""
        if not all(scans.values()):
            return self._fill(table, None)
        model = sql.model(f"warehouse/published_{file or table.name}", **variables)
        if "internal.outcomes" in model.sources and not self._has_outcomes:
            return self._fill(table, None)
        for name in sorted(model.sources & catalog.tables().keys()):
            self.make(name)
        return self._fill(table, model.text, scans)

    def _fill(self, table: Table, query: str | None, scans: Scans | None = None) -> Table:
        run = self._store.run
        if not table.is_view and not self._is_blank:
            run("statements/create_tables", targets=[table])
        if table.is_view or query:
            run("statements/fill_table", target=table, query=query, stored_scans=scans or {})
        return table


def _extras(table: Table) -> list[Column]:
    return table.columns[len(catalog.tables()[table.name].columns) :]
