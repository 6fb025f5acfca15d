"""Reads new and changed files into the store."""

from collections.abc import Collection, Sequence
from pathlib import Path

from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.files import SETTLED_AFTER_SECONDS, is_settling, sha256_of, signature
from fourcounts.expectations.custom import refuse_idle
from fourcounts.expectations.custom_runner import validate_file
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import Summary, run_checks
from fourcounts.ingest import columns, rows, totals
from fourcounts.ingest.discovery import Source, shown_file
from fourcounts.ingest.lists import SetTerms
from fourcounts.ingest.settings import ROLES
from fourcounts.store import renaming, retention
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import InputFile, Manifest, Part, Verdict
from fourcounts.store.store import Store

_OF_ANNOTATIONS = ("annotations_are_sound", "annotations_pass_review")


def deleted(manifest: Manifest, sources: Sequence[Source]) -> list[str]:
    """The keys of the files that were read, and are gone."""
    return sorted(manifest.files.keys() - _standing(manifest, sources).keys())


def _standing(manifest: Manifest, sources: Sequence[Source]) -> dict[str, InputFile]:
    """The files on record that are still there. Those that cannot be reached are taken to be."""
    known = manifest.files
    unseen = {(source.kind, source.name) for source in sources if source.is_unreachable}
    kept = {key: file for key, file in known.items() if (file.kind, file.name) in unseen}
    return kept | {source.key: known[source.key] for source in sources if source.key in known}


def names_read_from(manifest: Manifest, source: Source) -> list[str]:
    """The models or the version that a source's entry held when it was last read."""
    own = (f for f in manifest.files.values() if (f.kind, f.name) == (source.kind, source.name))
    return sorted({name for file in own for name in file.names}) or [source.name]


def changed(manifest: Manifest, sources: Sequence[Source]) -> list[Source]:
    known = manifest.files
    whole = (source for source in sources if not source.is_settling)
    return [s for s in whole if s.key not in known or not _is_unchanged(manifest, s)]


def read_changed(store: Store, sources: Sequence[Source]) -> None:
    """Makes `manifest.files` list the sources."""
    known, summaries = store.manifest.files, {}
    files = _standing(store.manifest, sources)
    announced = set()
    for source in changed(store.manifest, sources):
        if source.shown not in announced:  # one sheet may hold the references and several models
            store.progress(f"Reading {source.shown}")
            announced.add(source.shown)
        before = known.get(source.key)
        summaries[source.key] = Summary(shown_file(source.name, source.shown))
        file = files[source.key] = _read(store, source, before, summaries[source.key])
        if source.kind == "predictions" and file.sha256 != (before and before.sha256):
            store.manifest.note_arrival()
    for key, checks in run_checks("files", summaries).items():
        files[key].verdict.checks = checks
    # A suite that cannot be built stops the run, and must leave its files unread.
    upcoming = store.manifest.model_copy(update={"files": files})
    for source in sources:
        if source.suites and source.key in summaries and not files[source.key].verdict.refused:
            file = files[source.key]
            file.verdict.checks += validate_file(store, source.suites, file, upcoming)
    store.manifest.files = files
    _accept_annotations(store)
    store.commit()


def _accept_annotations(store: Store) -> None:
    """They have no checks beyond those of their files."""
    manifest = store.manifest
    for name in manifest.names_in_files("annotations"):
        if not any(file.verdict.refused for file in manifest.files_of("annotations", name)):
            kept = retention.still_needed(store, "annotations", name)
            manifest.annotations[name] = kept | retention.present(manifest, "annotations", name)


def refuse_idle_suites(manifest: Manifest, sources: Sequence[Source]) -> None:
    if sources and not any(source.is_settling for source in sources):
        refuse_idle(sources[0].suites, manifest.files.values())


def _is_unchanged(manifest: Manifest, source: Source) -> bool:
    """Notes the new signature of a file that was touched or moved, but not changed."""
    file = manifest.files[source.key]
    if file.verdict.fingerprint != _settings(manifest, source, file.parts):
        return False
    if source.problem:
        return True
    if not isinstance(source.origin, Path):
        return False
    if file.signature and file.signature == signature(source.origin):
        return True
    settled = _settled_signature(source.origin)
    if file.sha256 is None or file.sha256 != sha256_of(source.origin):
        return False
    file.signature = settled
    return True


def _read(store: Store, source: Source, before: InputFile | None, summary: Summary) -> InputFile:
    path = None if source.problem else source.path
    started = settled = sha256 = None
    if path:
        started, settled, sha256 = signature(path), _settled_signature(path), sha256_of(path)
    parts: dict[str, Part] = {}
    try:
        if source.problem:
            raise InputError(source.problem)
        loaded = rows.load(store, source)
        if path and signature(path) != started:
            sha256 = None  # so that the next run reads it, even if its bytes are the same
            raise InputError(f"{source.shown}: it changed while it was read. Run again.")
        loaded, dropped = totals.drop(store.con, source.origin, loaded)
        summary.note("no_closing_totals", dropped)
        summary.note("required_columns_exist", columns.absent(store, source, loaded))
        if not summary.count("required_columns_exist"):
            parts = rows.store_rows(store, source, loaded, sha256 or source.key)
        for name, part in parts.items() if before and before.sha256 == sha256 else ():
            old = before.parts[name].object if before and name in before.parts else None
            part.object = renaming.settled_name(store, part.object, old, source.kind)
        if source.kind != "annotations":
            summary.skipped = _OF_ANNOTATIONS
        elif parts:
            _check_annotations(store, parts[source.name], summary)
    except StoreError:
        raise  # no fault of the file's
    except InputError as error:
        summary.note("file_is_readable", [str(error)])
        summary.skipped = ["required_columns_exist", "no_closing_totals", *_OF_ANNOTATIONS]
    # A refused file keeps its earlier parts, to say which models it blocks.
    parts = parts or (before.parts if before else {})
    return InputFile(
        kind=source.kind,
        name=source.name,
        part=source.part,
        signature=settled if sha256 else None,
        sha256=sha256,
        parts=parts,
        stands_for=names_read_from(store.manifest, source) if source.is_unreachable else [],
        verdict=Verdict(input=summary.input, fingerprint=_settings(store.manifest, source, parts)),
    )


def _check_annotations(store: Store, part: Part, summary: Summary) -> None:
    store.supply("annotation_file", [part], "annotations")
    keys = [key for key in part.columns if key not in ROLES["annotations"]]
    collect(store, {"": summary}, "annotation_faults", keys=keys, name=part.counted_in)
    if "n_rejected_annotations" in keys:
        store.supply("reviewed_rows", [part], "annotations")
        collect(store, {"": summary}, "rejected_annotations", check="annotations_pass_review")


def _settings(manifest: Manifest, source: Source, names: Collection[str]) -> str:
    """All that decides a file's rows and its verdict, apart from its bytes."""
    readings = [
        source.settings.reading(source.kind, source.name, name)
        for name in (source.name, *sorted(names))
    ]
    suites = [suite for suite in source.suites if suite.covers(source.kind, source.name, *names)]
    sets = SetTerms.of(manifest)
    place = source.shown, source.entry, source.holds_references
    return fingerprint(readings, sets, place, source.problem, suites, code())


def _settled_signature(path: Path) -> str | None:
    found = signature(path)
    return None if is_settling(path, SETTLED_AFTER_SECONDS) else found
