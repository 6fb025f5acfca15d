"""Publishes the store as a new warehouse.duckdb, swapped in whole."""

from fourcounts.base.database import new_database
from fourcounts.base.files import replacing, signature
from fourcounts.base.project import Project
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import HistoryEntry, Manifest, Publication, Verdict, now
from fourcounts.store.objects import file_name
from fourcounts.store.store import Store, back_up_manifest, clear_leftovers
from fourcounts.warehouse import blank
from fourcounts.warehouse.build import Warehouse
from fourcounts.warehouse.holdings import Holdings


def is_intact(manifest: Manifest, project: Project) -> bool:
    """Whether the file is as it was published."""
    is_same = manifest.published.signature == signature(project.warehouse)
    return is_same and not project.warehouse_log.exists()


def is_behind(manifest: Manifest, project: Project) -> bool:
    """Whether the store has changed since it was last published."""
    return manifest.published.fingerprint != inputs_of(manifest, project)


def publish(store: Store, project: Project, holdings: Holdings) -> None:
    manifest = store.manifest
    store.progress("Publishing the warehouse")
    record_history(manifest)
    store.commit()
    with replacing(project.warehouse) as temporary:
        blank.write(store.con, temporary)
        with new_database(store.con, "warehouse", temporary):
            # Several tables and views read each object, and none is rewritten meanwhile.
            store.con.execute("SET parquet_metadata_cache = true")
            Warehouse(store, holdings, str(project.store), is_blank=True).make_all_with_comments()
            store.con.execute("RESET parquet_metadata_cache")
        # A client that wrote to the old file may have left a log, which the new one must not get.
        project.warehouse_log.unlink(missing_ok=True)
    manifest.published = Publication(
        fingerprint=inputs_of(manifest, project),
        signature=signature(project.warehouse),
        objects=_viewed_objects(manifest),
        previous_objects=manifest.published.objects,
    )
    store.commit()


def record_history(manifest: Manifest) -> None:
    number = max((entry.publication for entry in manifest.history), default=0) + 1
    scored_at = now()
    trimmed = {
        "verdict": Verdict(),
        "awaits_gate": False,
        "repeats": None,
        "batches": [],
        "reference_objects": [],
    }
    manifest.history += [
        HistoryEntry(
            publication=number,
            scored_at=scored_at,
            test_looks=manifest.test_looks(result),
            result=result.model_copy(update=trimmed),
        )
        for result in manifest.unpublished()
    ]


def _viewed_objects(manifest: Manifest) -> list[str]:
    """The files that the warehouse's views read."""
    batches = [p.object for v in manifest.references.values() for p in v.batches.values()]
    batches += [name for result in manifest.results for name in result.reference_objects]
    names = {file_name(name, "references") for name in batches}
    names |= {file_name(r.object, "outcomes") for r in manifest.results if r.object}
    for scored in (scored for series in manifest.series for scored in series.revisions):
        names |= {file_name(name, "references") for name in scored.reference_objects}
        names.add(file_name(scored.object, "outcomes"))
    return sorted(names)


def sweep(store: Store, project: Project, needed: set[str]) -> None:
    """Deletes the objects that are not `needed`, and what an interrupted run left behind."""
    published = store.manifest.published
    back_up_manifest(project)
    store.objects.keep_only(needed | {*published.objects, *published.previous_objects})
    clear_leftovers(project)


def inputs_of(manifest: Manifest, project: Project) -> str:
    unseen = {"published": True, "files": {"__all__": {"signature"}}}
    state = manifest.model_dump_json(exclude=unseen)  # type: ignore[arg-type]
    return fingerprint(state, str(project.store), code())
