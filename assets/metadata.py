"""What Dagster shows of each materialisation."""

import functools
from typing import Any

import dagster as dg

from fourcounts import publishing
from fourcounts.assets import headline
from fourcounts.assets.state import StoreState
from fourcounts.base.database import Row, rows
from fourcounts.base.metrics import SPLITS
from fourcounts.base.project import Project
from fourcounts.build.stage import WHOLE, Key
from fourcounts.store import retention
from fourcounts.store.manifest import Kind
from fourcounts.warehouse import catalog
from fourcounts.warehouse.attaching import attach

# The warehouse's tables that are assets of their own.
TABLES = ("scorecard", "metrics", "confusion", "class_counts")

_QUERIES = {
    "counts": "SELECT " + ", ".join(f"(SELECT count(*) FROM {name}) AS {name}" for name in TABLES),
    "cards": "FROM scorecard WHERE status = 'current'",
    "leaders": "SELECT DISTINCT reference_version, split, leader FROM rankings",
    "gates": "FROM gate_results WHERE status = 'current' ORDER BY gated_at",
}


def schema_of(table: str) -> dict[str, Any]:
    columns = [dg.TableColumn(c.name, c.type, c.about) for c in catalog.tables()[table].columns]
    return {"dagster/column_schema": dg.TableSchema(columns), "dagster/table_name": table}


class Metadata:
    """A stage with no method of its name gets only the number of its records."""

    def __init__(self, project: Project, state: StoreState) -> None:
        self._project, self._state, self._manifest = project, state, state.manifest

    def of(self, asset: str, key: Key = WHOLE) -> dict[str, Any]:
        if asset in TABLES:
            return schema_of(asset) | {"dagster/row_count": self._found["counts"][0][asset]}
        if describe := getattr(self, f"_of_{asset}", None):
            return dict(describe(key))
        return {"records": len(self._state.survey.records[asset])}

    def _of_rubric(self, _: Key) -> dict[str, Any]:
        terms = self._manifest.in_force
        return {"version": terms.rubric.version, "frozen": terms.frozen, "sha256": terms.sha256}

    def _of_input_files(self, _: Key) -> dict[str, Any]:
        files = self._manifest.files.values()
        n_rows = sum(part.n_rows for file in files for part in file.parts.values())
        return {"dagster/row_count": n_rows, "files": len(files)}

    def _of_reference_items(self, key: Key) -> dict[str, Any]:
        return self._parts("references", str(key.reference), "batches")

    def _of_predictions(self, key: Key) -> dict[str, Any]:
        revision = self._manifest.models[str(key.model)].revisions[-1].number
        return self._parts("predictions", str(key.model), "shards") | {"revision": revision}

    def _of_scores(self, key: Key) -> dict[str, Any]:
        card = self._cards.get((str(key.model), str(key.reference)))
        return headline.of_pair(card) if card else {}

    def _of_rankings(self, key: Key) -> dict[str, Any]:
        own = (row for row in self._found["leaders"] if row["reference_version"] == key.reference)
        return {f"{row['split']}_leader": row["leader"] for row in own}

    def _of_gate_results(self, _: Key) -> dict[str, Any]:
        return {"verdicts": {r["model_version"]: r["gate_verdict"] for r in self._found["gates"]}}

    def _of_warehouse(self, _: Key) -> dict[str, Any]:
        return {
            "dagster/row_count": sum(len(result.splits) for result in self._manifest.results),
            "headline": headline.of_all(self._cards),
            "path": dg.MetadataValue.path(self._project.warehouse),
            "state": self._state.digest,
        }

    def _of_report(self, _: Key) -> dict[str, Any]:
        return {"path": dg.MetadataValue.path(self._project.report)}

    def _of_publication(self, _: Key) -> dict[str, Any]:
        return {"targets": list(map(publishing.shown, publishing.targets(self._project).values()))}

    def _parts(self, kind: Kind, name: str, noun: str) -> dict[str, Any]:
        parts = retention.accepted(self._manifest, kind, name).values()
        return {
            "dagster/partition_row_count": sum(part.n_rows for part in parts),
            noun: len(parts),
            "deleted_files": len(retention.retained(self._manifest, kind, name)),
        }

    @functools.cached_property
    def _cards(self) -> dict[tuple[str, str], Row]:
        """The current scorecard of each pair, on its most held-out split."""
        found = sorted(self._found["cards"], key=lambda card: SPLITS.index(card["split"]))
        return {(card["model_version"], card["reference_version"]): card for card in found}

    @functools.cached_property
    def _found(self) -> dict[str, list[Row]]:
        """The rows of each query. They are read together, as connecting is the slow part."""
        if not self._state.is_published:
            return {name: [] for name in _QUERIES}
        with attach(self._project) as con:
            return {name: rows(con, query) for name, query in _QUERIES.items()}
