"""Records the labels that changed in place, before the rows that held them are replaced."""

from collections.abc import Mapping

from fourcounts.staging.views import BUILT_IN, load_references
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import LabelEdits, Part, now
from fourcounts.store.store import Store

TABLE = "label_edits"


def record(store: Store, name: str, batches: Mapping[str, Part]) -> None:
    """`batches` have passed their checks, and are about to become the version's."""
    manifest = store.manifest
    version = manifest.references[name]
    old, new = _but(version.batches, batches), _but(batches, version.batches)
    old = {key: part for key, part in old.items() if store.objects.has(part.object, "references")}
    if not old or not new:
        return
    load_references(store, old, view="earlier_rows", dedupe=version.has_duplicates)
    has_duplicates = version.verdict.failed("no_duplicate_rows")
    load_references(store, new, view="later_rows", dedupe=has_duplicates)
    edited = store.graph.relation("edited_labels")
    ((n_items,),) = store.con.execute(f"SELECT count(*) FROM {edited}").fetchall()
    if n_items:
        manifest.last_edit += 1
        target = fingerprint(TABLE, name, manifest.last_edit, old, new)
        store.objects.write(target, TABLE, f"FROM {edited}")
        edits = LabelEdits(number=manifest.last_edit, read_at=now(), n_items=n_items, object=target)
        edits.have_moved = 2 * _n_moved(store, old, new) > max(n_items, 2)
        version.edits.append(edits)


def _n_moved(store: Store, old: Mapping[str, Part], new: Mapping[str, Part]) -> int:
    before, after = ({key for p in parts.values() for key in p.columns} for parts in (old, new))
    if not (names := [f"ref_{key}" for key in sorted(before & after - BUILT_IN.keys())]):
        return 0
    ((n_items,),) = store.run("revisions/moved_items", column_names=names).fetchall()
    return int(n_items)


def _but(batches: Mapping[str, Part], others: Mapping[str, Part]) -> dict[str, Part]:
    objects = {part.object for part in others.values()}
    return {key: part for key, part in batches.items() if part.object not in objects}
