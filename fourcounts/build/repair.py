"""Makes damaged or missing objects again, from the input files, other objects or the warehouse."""

import contextlib
from collections.abc import Iterator

import duckdb

from fourcounts.base.errors import InputError
from fourcounts.base.files import sha256_of
from fourcounts.base.project import Project
from fourcounts.base.text import count, listing
from fourcounts.deciding import standings
from fourcounts.ingest import columns, rows
from fourcounts.ingest.discovery import discover
from fourcounts.scoring import plan, results
from fourcounts.sql import literal, render
from fourcounts.store.manifest import Kind, Manifest, Part
from fourcounts.store.objects import file_name
from fourcounts.store.store import Store
from fourcounts.studies import changes, registry
from fourcounts.validation import features
from fourcounts.warehouse.publish import needed_objects


def heal(store: Store, project: Project) -> list[str]:
    """Returns what to tell the user. An object that stays damaged stops only what reads it."""
    manifest = store.manifest
    damaged = store.objects.damaged(needed_objects(manifest))
    if not damaged:
        return []
    store.progress(f"Repairing {count(len(damaged), 'file')} of the store")
    _read_again(store, project, damaged)
    lost = _lost_inputs(store, project)
    try:
        withdrawn = _derive_again(store, damaged)
    except InputError as error:
        raise InputError("\n".join(lost or [str(error)])) from None
    _copy_from_history(store, project)
    lost += _lost_history(store, project)
    repaired = sorted(damaged - store.objects.damaged(damaged))
    if repaired:
        lost.insert(0, f"Made damaged or missing files of the store again: {listing(repaired, 3)}.")
    return lost + withdrawn


def _parts(manifest: Manifest) -> Iterator[tuple[Kind, str, Part]]:
    """Each stored input, with the version or revision that it belongs to."""
    for name, version in manifest.references.items():
        yield from (("references", name, part) for part in version.as_read.values())
    for name, model in manifest.models.items():
        for revision in model.revisions:
            owner = f"{name}@{revision.number}"
            yield from (("predictions", owner, part) for part in revision.shards.values())
    for file in manifest.files.values():
        yield from ((file.kind, name, part) for name, part in file.parts.items())


def _read_again(store: Store, project: Project, damaged: set[str]) -> None:
    """The same bytes, read in the same way, are stored under the same name."""
    wanted = {
        (part.path, part.sha256)
        for kind, _, part in _parts(store.manifest)
        if file_name(part.object, kind) in damaged
    }
    paths = {path for path, _ in wanted}
    for source in discover(project) if wanted else []:
        if source.problem or not source.path or source.shown not in paths:
            continue
        sha256 = sha256_of(source.path)
        if sha256 and (source.shown, sha256) in wanted:
            loaded = rows.load(store, source)
            if not columns.absent(store, source, loaded):
                rows.store_rows(store, source, loaded, sha256)
            store.con.execute("DROP TABLE IF EXISTS raw")


def _derive_again(store: Store, damaged: set[str]) -> list[str]:
    """Takes what is damaged off the record, which leaves it due like any other work."""
    manifest = store.manifest
    broken = {name.partition(".")[0] for name in damaged}
    pairs = {(r.model, r.reference) for r in manifest.results if r.object in broken}
    ranked = {name for name, target in manifest.standings.items() if target in broken}
    compared = {n for n, s in manifest.steps.items() if broken & {s.changes, *s.impacts.values()}}
    for objects in manifest.studies.values():
        for name in [name for name, target in objects.items() if target in broken]:
            del objects[name]
    regrouped = [
        n
        for n, v in manifest.references.items()
        if v.ungrouped and broken & {p.object for p in v.batches.values()}
    ]
    for name in regrouped:
        features.with_groups(store, name, manifest.references[name].ungrouped, again=True)
    manifest.results = [r for r in manifest.results if r.object not in broken]
    manifest.standings = {n: o for n, o in manifest.standings.items() if n not in ranked}
    manifest.steps = {n: step for n, step in manifest.steps.items() if n not in compared}
    due = [pair for pair in plan.pending(manifest) if pair.key in pairs] if pairs else []
    results.score(store, due)
    if ranked:
        standings.update(store, [name for name in standings.pending(manifest) if name in ranked])
    for study in registry.pending(manifest):
        registry.update(store, study)
    if compared:
        changes.update(store)
    store.commit()
    return [
        f"The stale result of {model} on {reference} was damaged. It is left out until its inputs "
        "pass their checks. `history` has its figures."
        for model, reference in sorted(pairs - {pair.key for pair in due})
    ]


def _copy_from_history(store: Store, project: Project) -> None:
    """A superseded scorecard cannot be scored again, but the last warehouse has its rows."""
    for entry in store.manifest.history:
        result = entry.result
        if result.object and store.objects.damaged([file_name(result.object, "scorecard")]):
            with contextlib.suppress(duckdb.Error):  # it is then reported as lost
                path = literal(str(project.warehouse))
                store.con.execute(f"ATTACH IF NOT EXISTS {path} AS last (TYPE duckdb, READ_ONLY)")
                key = [entry.publication, result.model, result.reference]
                store.con.execute(render("warehouse/published_scorecard"), key)
                if store.con.execute("FROM published_scorecard").fetchall():
                    store.objects.write(result.object, "scorecard", "FROM published_scorecard")
    store.con.execute("DETACH DATABASE IF EXISTS last")
    store.objects.sync()


def _lost_inputs(store: Store, project: Project) -> list[str]:
    messages: dict[str, str] = {}
    for kind, owner, part in _parts(store.manifest):
        name = file_name(part.object, kind)
        if name not in messages and store.objects.damaged([name]):
            messages[name] = (
                f"{project.store / 'objects' / name} is damaged or missing. It held {part.path} "
                f"as read for `{owner}`, and that file has since changed or gone. Restore either "
                f"from a backup, or remove `{owner}` with `fourcounts forget`."
            )
    return list(messages.values())


def _lost_history(store: Store, project: Project) -> list[str]:
    stored = [(e.result, e.result.object) for e in store.manifest.history if e.result.object]
    return [
        f"{project.store / 'objects' / name} is damaged or missing. It held an earlier scorecard "
        f"of `{result.model}@{result.revision}` on {result.reference}. Restore it from a backup, "
        "or remove that revision with `fourcounts forget`."
        for result, target in stored
        for name in store.objects.damaged([file_name(target, "scorecard")])
    ]
