"""Stored outcomes as a matrix of models by items, and rows of figures as tables."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from fourcounts.base.database import Row
from fourcounts.scoring import plan
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import Manifest, Result
from fourcounts.store.store import Store

if TYPE_CHECKING:
    from fourcounts.irt.scale import Array


@dataclass(frozen=True)
class Matrix:
    results: list[Result]
    items: list[str]
    splits: list[str]
    weights: "Array"  # under the headline weighting
    responses: "Array"

    def on(self, items: Sequence[str]) -> "Array":
        """The responses to some items, which need not all be here."""
        import numpy as np

        position = {item: j for j, item in enumerate(self.items)}
        padded = np.pad(self.responses, ((0, 0), (0, 1)), constant_values=np.nan)
        return padded[:, [position.get(item, -1) for item in items]]


def full_runs(store: Store, reference: str) -> Matrix:
    results = [
        result for result in plan.current_results(store.manifest, reference) if result.object
    ]
    objects = [str(result.object) for result in results]
    return load(store, results, objects, store.objects.scan(objects, "outcomes"))


def distinct_models(manifest: Manifest, matrix: Matrix) -> Matrix:
    """Leaves out a tuned form whose model is there too: the two are no independent witnesses."""
    sources, names = plan.entrants(manifest), [result.model for result in matrix.results]
    kept = [i for i, m in enumerate(names) if sources[m] == m or sources[m] not in names]
    results = [matrix.results[i] for i in kept]
    return replace(matrix, results=results, responses=matrix.responses[kept])


def load(
    store: Store,
    results: list[Result],
    objects: list[str],
    outcomes: str,
    reads: Sequence[str] = (),
) -> Matrix:
    """In the query `outcomes`, each result's rows go by its name in `objects`.

    `reads` names the relations of the graph that the query reads.
    """
    import numpy as np

    if not results:
        return Matrix([], [], [], np.empty(0), np.empty((0, 0)))
    columns = {"position": "INTEGER", "object": "VARCHAR"}
    store.graph.load("respondents", columns, enumerate(objects))
    store.graph.provide("respondent_outcomes", outcomes, reads=reads)
    numbered = store.graph.relation("response_items")
    items = store.con.execute(f"FROM {numbered} ORDER BY position").fetchnumpy()
    cells = store.run("studies/irt/item_responses").fetchnumpy()
    responses = np.full((len(results), len(items["item_id"])), np.nan)
    responses[np.asarray(cells["model"]), np.asarray(cells["item"])] = cells["response"]
    weights = np.asarray(items["weight"], dtype=float)
    return Matrix(results, list(items["item_id"]), list(items["split"]), weights, responses)


def basis(manifest: Manifest, reference: str, batches: Iterable[str]) -> str:
    """Changes with what counts as right in some batches, and with what may be shown of them."""
    parts, terms = manifest.references[reference].batches, manifest.in_force
    objects = {name: parts[name].object for name in batches if name in parts}
    return fingerprint(objects, terms.sha256, terms.scores_test)


def inputs(study: str, manifest: Manifest, reference: str) -> object:
    if (request := manifest.study_requests.get(study, {}).get(reference)) is None:
        return None
    results = plan.current_results(manifest, reference)
    return request, [(r.model, r.verdict.fingerprint) for r in results]


def earlier(store: Store, study: str, reference: str, table: str) -> str | None:
    """A subquery over the table as the study last made it."""
    name = store.manifest.studies.get(study, {}).get(reference)
    return store.objects.scan([name], table) if name and store.objects.has(name, table) else None


def as_query(store: Store, name: str, columns: Mapping[str, str], rows: Iterable[Row]) -> str:
    """A figure that is absent, NaN or infinite becomes NULL."""

    def cell(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    values = ([cell(row.get(column)) for column in columns] for row in rows)
    store.graph.load(f"new_{name}", columns, values)
    return f"FROM new_{name}"


def typed(**names: str) -> dict[str, str]:
    """Columns from their names, which are listed under each SQL type."""
    return {name: kind for kind, listed in names.items() for name in listed.split()}
