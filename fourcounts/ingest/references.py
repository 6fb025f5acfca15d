"""Checks a reference version's batches, and accepts them for scoring if they pass."""

from collections.abc import Iterable, Mapping

from fourcounts.expectations import checks, near_misses
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import Summary, judge
from fourcounts.ingest import features, parts, seals
from fourcounts.inputs.rubric_tables import load_rubric
from fourcounts.inputs.views import BUILT_IN, has_tests, load_items, load_references, load_tests
from fourcounts.rubric.model import Rubric
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Part, ReferenceVersion, Verdict, now
from fourcounts.store.store import Store
from fourcounts.text import column_key, natural_key, suggestion


def names(manifest: Manifest) -> list[str]:
    """Every version that is stored or has a file, oldest first."""
    stored = {name for name, version in manifest.references.items() if version.batches}
    return sorted(stored | manifest.names_in_files("references"), key=natural_key)


def pending(manifest: Manifest) -> list[str]:
    return [
        name
        for name in names(manifest)
        if not manifest.rubric_verdict.refused
        and not parts.is_unreadable(manifest, "references", name)
        and _record(manifest, name).verdict.fingerprint != _fingerprint(manifest, name)
    ]


def is_usable(manifest: Manifest, name: str) -> bool:
    """Whether the accepted batches are what the files hold, and passed under this rubric."""
    verdict = _record(manifest, name).verdict
    return (
        not verdict.refused
        and not parts.is_unreadable(manifest, "references", name)
        and verdict.fingerprint == _fingerprint(manifest, name)
    )


def newest_rows(manifest: Manifest, name: str) -> dict[str, Part]:
    """A version's batches as last read, whether or not they passed."""
    return _record(manifest, name).as_read | parts.present(manifest, "references", name)


def check(store: Store, versions: Iterable[str]) -> None:
    manifest = store.manifest
    load_rubric(store.con, store.rubric)
    for name in sorted(versions, key=natural_key):
        if name not in pending(manifest):  # asked anew: accepting one version can unsettle the next
            continue
        store.progress(f"Checking references {name}")
        version = manifest.references.setdefault(name, ReferenceVersion(first_seen_at=now()))
        as_read = parts.candidate(store, "references", name, version.as_read)
        batches = features.with_groups(store, name, as_read)
        summary = _summarise(store, name, batches)
        version.verdict = Verdict(
            input=summary.input, checks=judge("references", {"": summary})[""]
        )
        if not version.verdict.refused:
            version.batches, version.ungrouped = batches, {} if batches == as_read else as_read
            version.has_duplicates = version.verdict.failed("no_duplicate_rows")
            tested = store.run("checks/test_items", has_duplicates=version.has_duplicates)
            ((version.n_test_items,),) = tested.fetchall()
        version.verdict.fingerprint = _fingerprint(manifest, name)
    store.commit()


def _summarise(store: Store, name: str, batches: dict[str, Part]) -> Summary:
    rubric, con = store.rubric, store.con
    weightings = list(rubric.all_weightings.values())
    summary = Summary(parts.shown("references", name, batches))
    summaries = {"": summary}
    _note_absent_columns(store.manifest, batches, summary)

    load_references(store, batches)
    load_items(store)
    store.run(
        "checks/reference_content",
        n_weightings=len(weightings),
        n_declared_slices=len(rubric.slices),
        has_tests=has_tests(batches),
    )
    collect(con, summaries, "ids")
    ids_are_sound = not summary.count("ids_are_present") + summary.count("ids_never_conflict")
    if ids_are_sound and summary.count("no_duplicate_rows"):
        load_references(store, batches, dedupe=True)
    collect(con, summaries, "reference_totals", weighting_names=list(rubric.all_weightings))
    has_unit = rubric.unit is not None and bool(_columns(batches) & {column_key(rubric.unit)})
    collect(con, summaries, "reference_cells", weightings=weightings, has_unit=has_unit)
    if has_unit:
        collect(con, summaries, "leakage")
    if has_tests(batches):
        load_tests(store)
        collect(con, summaries, "test_cases", has_unit=has_unit)
    if summary.count("labels_are_in_rubric"):
        near_misses.note_references(store, summary)
    n_rows, most_values = sum(part.n_rows for part in batches.values()), _most_slice_values(rubric)
    if n_rows <= checks.MOST_IDS_COMPARED:
        collect(con, summaries, "twin_ids")
    if n_rows > most_values and rubric.slices:
        collect(con, summaries, "slice_sizes", names=rubric.slices, most=most_values)
    if len(batches) > 1:
        collect(con, summaries, "batch_mix", n_batches=len(batches), names=rubric.slices)
    seals.verify(store, name, batches, summary)
    earlier = _earlier(store.manifest, name)
    if earlier.batches:
        load_references(store, earlier.batches, view="earlier_rows", dedupe=earlier.has_duplicates)
        collect(con, summaries, "version_drift", weightings=weightings)
    return summary


def _most_slice_values(rubric: Rubric) -> int:
    cells = (len(rubric.labels) + len(rubric.buckets)) * len(rubric.all_weightings)
    return min(checks.MAX_SLICE_VALUES, checks.MAX_CLASS_CELLS // cells)


def _note_absent_columns(manifest: Manifest, batches: Mapping[str, Part], summary: Summary) -> None:
    """A slice may be new in a later version or batch. A column that scoring needs may not."""
    rubric = manifest.in_force.rubric
    here, anywhere = _columns(batches), _columns_anywhere(manifest)
    absent = []
    for key in rubric.scoring_columns.keys() - _columns({}):
        lacking = [part.path for part in batches.values() if key not in part.columns]
        if key in here and lacking:
            absent.append(f"`{key}` in {lacking[0]}")
        elif lacking:
            absent.append(_with_hint(key, here))
    absent += [_with_hint(name, here) for name in rubric.slices if column_key(name) not in anywhere]
    summary.note("rubric_columns_exist", sorted(absent))
    summary.note(
        "slice_columns_exist", [f"`{s}`" for s in rubric.slices if column_key(s) in anywhere - here]
    )


def _with_hint(name: str, columns: set[str]) -> str:
    return f"`{name}` ({suggestion(name, sorted(columns))})"


def _columns(batches: Mapping[str, Part]) -> set[str]:
    return {*BUILT_IN, "batch", *(key for part in batches.values() for key in part.columns)}


def _columns_anywhere(manifest: Manifest) -> set[str]:
    difficulty = manifest.in_force.rubric.difficulty
    read = {key for name in names(manifest) for key in _columns(newest_rows(manifest, name))}
    return read | set(difficulty.derived_columns if difficulty else ())


def _earlier(manifest: Manifest, name: str) -> ReferenceVersion:
    earlier = [other for other in names(manifest) if natural_key(other) < natural_key(name)]
    return _record(manifest, earlier[-1]) if earlier else ReferenceVersion(first_seen_at="")


def _record(manifest: Manifest, name: str) -> ReferenceVersion:
    return manifest.references.get(name) or ReferenceVersion(first_seen_at="")


def _fingerprint(manifest: Manifest, name: str) -> str:
    terms = manifest.in_force
    anywhere = _columns_anywhere(manifest)
    return fingerprint(
        newest_rows(manifest, name),
        _earlier(manifest, name).batches,
        features.needs_annotations(manifest) and features.annotations_of(manifest, name),
        terms.rubric.difficulty,
        (terms.sha256, terms.scores_test, terms.rubric.labels),
        [(column, column_key(column) in anywhere) for column in terms.rubric.slices],
        [seal for seal in terms.seals if seal.reference == name],
        code(),
    )
