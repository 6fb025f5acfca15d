"""Fills the attached database `warehouse` from the store."""

from collections.abc import Iterable
from typing import Any

from fourcounts import sql
from fourcounts.base.database import Row
from fourcounts.base.metrics import OUTCOMES
from fourcounts.scoring.results import TABLES
from fourcounts.store.fingerprints import code
from fourcounts.store.store import Store
from fourcounts.warehouse import catalog, hiding, records
from fourcounts.warehouse.catalog import Column, Table
from fourcounts.warehouse.holdings import Holdings, status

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


def build(store: Store, holdings: Holdings, location: str = "") -> None:
    """`location` is the store's path, which readers compare to tell that the folder has moved."""
    manifest = store.manifest
    results, parts = records.results(manifest, holdings), records.parts(manifest)
    _load(store, "result_rows", _RESULT_COLUMNS, results)
    _load(store, "part_rows", _PART_COLUMNS, parts)
    store.con.execute("USE warehouse")
    store.run("warehouse/internal", location=location, name=code())

    for name, rows in records.tables(manifest, holdings).items():
        _load(store, "record_rows", {c.name: c.type for c in catalog.tables()[name].columns}, rows)
        _create(store, name, "SELECT * FROM record_rows")
    for name in (table for table in TABLES if table != "outcomes"):
        query = _query(store, "results", results, name, versions="result_rows")
        if name == "scorecard" and query:
            query = _query(store, "scorecard", results, "metrics", query=query)
        _create(store, name, query)
    for name, objects in holdings.tables.items():
        _create(store, name, _with_status(store, name, objects))
    pinned = {"model_version": "VARCHAR", "revision": "BIGINT"}
    _load(store, "pinned_rows", pinned, records.pinned(manifest))
    _create(store, "thresholds", sql.render("warehouse/thresholds"))
    history = records.history(manifest)
    _load(store, "history_rows", _HISTORY_COLUMNS, history)
    _create(
        store, "history", _query(store, "results", history, "scorecard", versions="history_rows")
    )
    _create_impacts(store, holdings)
    _create_views(store, results, parts)
    _create(store, "items_to_predict", sql.render("warehouse/items_to_predict"))


def _with_status(store: Store, table: str, objects: dict[str, bool]) -> str | None:
    queries = [
        f"SELECT *, '{status(is_current)}' AS status FROM {store.objects.scan(names, table)}"
        for is_current in (True, False)
        if (names := [name for name in objects if objects[name] == is_current])
    ]
    if not queries:
        return None
    # What an earlier release stored may lack a column.
    absent = ", ".join(f"NULL AS {sql.identifier(c.name)}" for c in catalog.tables()[table].columns)
    return sql.union(*queries, f"SELECT {absent} LIMIT 0")


def _create_impacts(store: Store, holdings: Holdings) -> None:
    impacts = records.impacts(store.manifest, holdings)
    names = ("object", "model_version", "from_version", "to_version", "rubric_version", "status")
    _load(store, "impact_rows", dict.fromkeys(names, "VARCHAR"), impacts)
    _create(
        store, "reference_impact", _query(store, "reference_impact", impacts, "reference_impact")
    )


def _create_views(store: Store, results: list[Row], parts: list[Row]) -> None:
    joined = [name for result in results for name in result["reference_objects"]]
    shared: dict[str, Any] = {
        "outcomes": OUTCOMES,
        "references": store.objects.scan(joined, "references") if joined else None,
        "exclude_missing": store.rubric.missing == "exclude",
    }
    extras = _extras(store, joined, "references")
    _create(store, "outcomes", _query(store, "outcomes", results, "outcomes", **shared), extras)
    _create(store, "failures", sql.render("warehouse/failures", **shared), extras)
    _create(store, "unit_scores", _query(store, "unit_scores", results, "outcomes", **shared))
    scores_test = store.manifest.in_force.scores_test
    for name, kind, hide in (
        ("reference_items", "references", hiding.of_references),
        ("predictions", "predictions", hiding.of_predictions),
    ):
        own = [part for part in parts if part["kind"] == kind]
        extras = _extras(store, [part["object"] for part in own], kind)
        hidden = hide(store, [column.name for column in extras])
        query = _query(store, name, own, kind, scores_test=scores_test, hidden=hidden)
        _create(store, name, query, extras)


def _query(store: Store, name: str, rows: list[Row], table: str, /, **context: Any) -> str | None:
    """`sql/warehouse/<name>.sql` over the rows' stored objects, if there are any."""
    if not rows:
        return None
    stored = store.objects.scan((row["object"] for row in rows), table)
    return sql.render(f"warehouse/{name}", stored=stored, **context)


def _extras(store: Store, objects: list[str], kind: str) -> list[Column]:
    """The columns that a user's files have beyond the contract's."""
    if not objects:
        return []
    found = store.con.execute(f"DESCRIBE {store.objects.scan(objects, kind)}").fetchall()
    about = f"A column of the {kind} file, as text."
    return [Column(n, "VARCHAR", about) for n, *_ in found if n.startswith(("ref_", "pred_"))]


def _load(store: Store, name: str, columns: dict[str, str], rows: Iterable[Row]) -> None:
    store.graph.load(name, columns, [[row[column] for column in columns] for row in rows])


def _create(store: Store, name: str, query: str | None, extras: Iterable[Column] = ()) -> None:
    table: Table = catalog.tables()[name]
    store.run(
        "warehouse/create", target=table, target_columns=[*table.columns, *extras], query=query
    )
