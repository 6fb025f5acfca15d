"""Checks a reference version's batches, and accepts them for scoring if they pass."""

from collections.abc import Iterable

from fourcounts.base.text import column_key, natural_key
from fourcounts.expectations.runner import judge
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Part, ReferenceVersion, Verdict, now
from fourcounts.store.store import Store
from fourcounts.validation import features, parts
from fourcounts.validation.reference_checks import columns_of, summarise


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
        summary = summarise(
            store, name, batches, _earlier(manifest, name), _columns_anywhere(manifest)
        )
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


def _columns_anywhere(manifest: Manifest) -> set[str]:
    difficulty = manifest.in_force.rubric.difficulty
    read = {key for name in names(manifest) for key in columns_of(newest_rows(manifest, name))}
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
