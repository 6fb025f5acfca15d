"""Lets the engine score today's rows with the labels that they had before some edits."""

import contextlib
from collections.abc import Iterator

from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.validation.label_edits import TABLE


def can_undo(manifest: Manifest, reference: str, last_edit: int) -> bool:
    """Whether there are edits after that one, and the store has lost none of them."""
    edits = manifest.references[reference].edits_after(last_edit)
    return bool(edits) and all(each.object for each in edits)


@contextlib.contextmanager
def restored(store: Store, reference: str, last_edit: int) -> Iterator[None]:
    """Meanwhile the version reads as if no edit had come after `last_edit`. Commit nothing then.

    It leaves the table `undone_labels`, of the items that this affects.
    """
    version, graph, objects = store.manifest.references[reference], store.graph, store.objects
    numbers = [(str(each.object), each.number) for each in version.edits_after(last_edit)]
    load_rubric(graph, store.rubric)
    graph.load("edit_numbers", {"object": "VARCHAR", "edit": "INTEGER"}, numbers)
    graph.provide("stored_edits", objects.scan((name for name, _ in numbers), TABLE))
    graph.gather("undone_labels", graph.select("revisions/undoings"), is_first=True)
    today, earlier = version.batches, {}
    for key, part in today.items():
        name = fingerprint(part.object, numbers)
        query = graph.select(
            "revisions/unedited_rows",
            rows=objects.scan([part.object], "references"),
            has_undecided="undecided" in part.columns,
        )
        objects.show(name, "references", query)
        earlier[key] = part.model_copy(update={"object": name})
    pools, earlier_pools = version.pools, dict(version.pools)
    for split, design in version.designs.items():
        name = fingerprint(design, numbers)
        query = graph.select("revisions/unedited_design", rows=objects.scan([design], "design"))
        objects.show(name, "design", query)
        earlier_pools[split] = pools[split].model_copy(update={"design": name})
    version.batches, version.pools = earlier, earlier_pools
    try:
        yield
    finally:
        version.batches, version.pools = today, pools
