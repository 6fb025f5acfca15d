"""Whether the models, taken together, score lower on the harder of two groups."""

from fourcounts.base.quantiles import critical_t
from fourcounts.base.text import column_key
from fourcounts.rubric.model import Rubric
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.studies import panels

MOST_SLICE_VALUES = 6
MOST_WEIGHTED_GROUPS = 20


def inputs(manifest: Manifest, reference: str) -> list[str] | None:
    if not _groupings(manifest.in_force.rubric):
        return None
    return sorted(panels.models(manifest, reference)) or None


def compute(store: Store, reference: str) -> dict[str, str]:
    rubric, manifest, graph = store.rubric, store.manifest, store.graph
    models = panels.models(manifest, reference)
    panels.load_version(store, reference)
    names = rubric.difficulty.group_names if rubric.difficulty else []
    columns = {"position": "INTEGER", "name": "VARCHAR"}
    graph.load("declared_groups", columns, enumerate(names))
    objects = (part.object for part in manifest.references[reference].batches.values())
    graph.provide("panel_references", f"FROM {store.objects.scan(objects, 'references')}")
    panels.load_outcomes(store, models)
    graph.define(
        "studies/groups/item_groups",
        groupings=_groupings(rubric),
        is_declared=bool(rubric.difficulty),
    )
    shared = sorted(set.intersection(*map(set, models.values())))
    graph.define("studies/groups/group_hits", batches=shared)
    _load_quantiles(store)
    return {"difficulty_validation": graph.select("studies/groups/new_difficulty_validation")}


def _groupings(rubric: Rubric) -> list[tuple[str, str, int]]:
    """Each one's name, its column in SQL, and how many groups it may have."""
    if difficulty := rubric.difficulty:
        return [(difficulty.column, f"ref_{column_key(difficulty.column)}", len(difficulty.groups))]
    found = {
        column_key(name): (name, f"slice_{i}", MOST_SLICE_VALUES)
        for i, name in enumerate(rubric.slices)
    }
    for i, weighting in enumerate(rubric.all_weightings.values()):
        if weighting.by:
            found[column_key(weighting.by)] = (weighting.by, f"group_{i}", MOST_WEIGHTED_GROUPS)
    return list(found.values())


def _load_quantiles(store: Store) -> None:
    """Student's quantiles by Bonferroni's rule, which SQL has only for a single comparison."""
    contrasts = store.graph.relation("group_contrasts")
    needed = store.con.execute(f"SELECT DISTINCT degrees, n_comparisons FROM {contrasts}")
    store.graph.load(
        "contrast_quantiles",
        {"degrees": "BIGINT", "n_comparisons": "BIGINT", "quantile": "DOUBLE"},
        [(d, n, critical_t(d, 0.05 / n)) for d, n in needed.fetchall() if d > 0],
    )
