"""Publishes the store as a new warehouse.duckdb, swapped in whole."""

import contextlib

import duckdb

from fourcounts.base.files import replacing, signature
from fourcounts.base.project import Project
from fourcounts.deciding import standings
from fourcounts.scoring import plan
from fourcounts.scoring.results import TABLES
from fourcounts.sql import literal
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import HistoryEntry, Manifest, Publication, Verdict, now
from fourcounts.store.objects import file_name
from fourcounts.store.store import Store, back_up_manifest, clear_leftovers
from fourcounts.studies import registry
from fourcounts.warehouse.build import build


def is_pending(manifest: Manifest, project: Project) -> bool:
    was_touched = manifest.published.signature != signature(project.warehouse)
    return was_touched or project.warehouse_log.exists() or is_behind(manifest, project)


def is_behind(manifest: Manifest, project: Project) -> bool:
    """Whether the store has changed since it was last published."""
    return manifest.published.fingerprint != _fingerprint(manifest, project)


def publish(store: Store, project: Project) -> None:
    manifest = store.manifest
    store.progress("Publishing the warehouse")
    plan.drop_retired(manifest)
    record_history(manifest)
    store.commit()
    with replacing(project.warehouse) as temporary:
        # The oldest storage format, so that DuckDB 1.x clients can open the file.
        # No log: it would wait for the disk after each comment, and a crash discards the file.
        options = "TYPE duckdb, STORAGE_VERSION 'v1.0.0', RECOVERY_MODE 'no_wal_writes'"
        store.con.execute(f"ATTACH {literal(str(temporary))} AS warehouse ({options})")
        try:
            # Several tables and views read each object, and none is rewritten meanwhile.
            store.con.execute("SET parquet_metadata_cache = true")
            build(store, plan.current_inputs(manifest), str(project.store))
            store.con.execute("CHECKPOINT warehouse")  # a full disk must fail here, not unheard
        finally:
            with contextlib.suppress(duckdb.Error):
                store.con.execute("RESET parquet_metadata_cache; USE memory; DETACH warehouse")
        # A client that wrote to the old file may have left a log, which the new one must not get.
        project.warehouse_log.unlink(missing_ok=True)
    manifest.published = Publication(
        fingerprint=_fingerprint(manifest, project),
        signature=signature(project.warehouse),
        objects=_viewed_objects(manifest),
        previous_objects=manifest.published.objects,
    )
    store.commit()
    sweep(store, project)


def record_history(manifest: Manifest) -> None:
    number = max((entry.publication for entry in manifest.history), default=0) + 1
    scored_at = now()
    trimmed = {"verdict": Verdict(), "awaits_gate": False, "batches": [], "reference_objects": []}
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
    return sorted(names)


def sweep(store: Store, project: Project) -> None:
    """Deletes what the manifest no longer names, and what an interrupted run left behind."""
    published = store.manifest.published
    back_up_manifest(project)
    viewed = {*published.objects, *published.previous_objects}
    store.objects.keep_only(needed_objects(store.manifest) | viewed)
    clear_leftovers(project)


def needed_objects(manifest: Manifest) -> set[str]:
    keep = set(_viewed_objects(manifest))
    keep |= {file_name(p.object, f.kind) for f in manifest.files.values() for p in f.parts.values()}
    keep |= {
        file_name(part.object, "predictions")
        for model in manifest.models.values()
        for revision in model.revisions
        for part in revision.shards.values()
    }
    keep |= {file_name(r.object, table) for r in manifest.results if r.object for table in TABLES}
    keep |= {file_name(e.result.object, "scorecard") for e in manifest.history if e.result.object}
    keep |= {file_name(o, table) for o in manifest.standings.values() for table in standings.TABLES}
    keep |= {
        file_name(p.object, "references")
        for v in manifest.references.values()
        for p in v.as_read.values()
    }
    keep |= {
        file_name(p.object, "annotations")
        for parts in manifest.annotations.values()
        for p in parts.values()
    }
    keep |= {
        file_name(o, table)
        for table, objects in registry.stored_tables(manifest).items()
        for o in objects
    }
    for step in manifest.steps.values():
        keep.add(file_name(step.changes, "reference_changes"))
        keep |= {file_name(name, "reference_impact") for name in step.impacts.values()}
    return keep


def _fingerprint(manifest: Manifest, project: Project) -> str:
    unseen = {"published": True, "files": {"__all__": {"signature"}}}
    state = manifest.model_dump_json(exclude=unseen)  # type: ignore[arg-type]
    return fingerprint(state, str(project.store), code())
