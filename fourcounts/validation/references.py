"""Checks a reference version's batches, and accepts them for scoring if they pass."""

from collections.abc import Iterable, Sequence

from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, natural_key, suggestion
from fourcounts.expectations.runner import Summary, run_checks
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.store import retention
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Part, ReferenceVersion, Verdict, now
from fourcounts.store.store import Store
from fourcounts.validation import (
    designs,
    features,
    first_labels,
    inherited_splits,
    label_edits,
    parts,
    unseen_weight,
)
from fourcounts.validation.reference_checks import columns_of, summarise

_OF_IDS = ("ids_are_present", "ids_never_conflict")


def names(manifest: Manifest) -> list[str]:
    """Every version that is stored or has a file, oldest first."""
    return sorted({*accepted(manifest)} | manifest.names_in_files("references"), key=natural_key)


def require(manifest: Manifest, name: str) -> None:
    if name not in (known := names(manifest)):
        raise InputError(f"There is no reference version `{name}`. {suggestion(name, known)}")


def live(manifest: Manifest, among: Sequence[str] | None = None) -> list[str]:
    """The versions that have a file, or all of them where none has."""
    every = list(names(manifest) if among is None else among)
    return [n for n in every if not retention.is_deleted(manifest, "references", n)] or every


def default(manifest: Manifest) -> str | None:
    """The version that is meant where none is named, whether or not it passed its checks."""
    return next(reversed(live(manifest)), None)


def accepted(manifest: Manifest) -> list[str]:
    """The versions that have passed their checks at some time, oldest first."""
    return sorted((n for n, v in manifest.references.items() if v.batches), key=natural_key)


def latest(manifest: Manifest) -> str | None:
    """`default`, among the versions that the warehouse holds."""
    return next(reversed(live(manifest, accepted(manifest))), None)


def is_usable(manifest: Manifest, name: str) -> bool:
    """Whether the accepted batches are what the files hold, and passed under this rubric."""
    return _record(manifest, name).verdict.accepts(inputs_of(manifest, name))


def newest_rows(manifest: Manifest, name: str) -> dict[str, Part]:
    """A version's batches as last read, whether or not they passed."""
    return _record(manifest, name).as_read | retention.present(manifest, "references", name)


def check(store: Store, versions: Iterable[str]) -> None:
    manifest = store.manifest
    load_rubric(store.graph, store.rubric)
    for name in sorted(versions, key=natural_key):
        store.progress(f"Checking references {name}")
        version = manifest.references.setdefault(name, ReferenceVersion(first_seen_at=now()))
        kept = retention.still_needed(store, "references", name)
        as_read = kept | retention.present(manifest, "references", name)
        of_sheets = Summary("")
        filled = first_labels.merged(store, name, as_read, of_sheets)
        with_splits = inherited_splits.with_test_items(store, name, filled)
        batches = features.with_groups(store, name, with_splits)
        summary = summarise(
            store, name, batches, _earlier(manifest, name), _columns_anywhere(manifest)
        )
        if of_sheets.count("sheets_match_the_references"):  # which names the right file and line
            summary.note("labels_are_in_rubric", [])
            summary.unmet.pop("labels_are_in_rubric", None)
        summary.findings |= of_sheets.findings
        is_sound = not any(summary.count(check) for check in _OF_IDS)
        pools = designs.survey(store, name, batches, summary) if is_sound else {}
        unseen = unseen_weight.survey(store, pools, summary) if is_sound else {}
        version.verdict = Verdict(
            input=summary.input, checks=run_checks("references", {"": summary})[""]
        )
        inherited_splits.advise(manifest, name, version.verdict, filled.values())
        parts.advise_on_deleted(version.verdict, "references", name, kept)
        if not version.verdict.refused:
            label_edits.record(store, name, batches)
            version.batches, version.ungrouped = batches, {} if batches == as_read else as_read
            version.pools, version.unseen_weight = pools, unseen
            version.has_duplicates = version.verdict.failed("no_duplicate_rows")
            ((version.n_test_items,),) = store.run("checks/test_items").fetchall()
        version.verdict.fingerprint = inputs_of(manifest, name) or ""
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


def inputs_of(manifest: Manifest, name: str) -> str | None:
    """Changes with anything that the version's checks depend on. None while they cannot be run."""
    if manifest.rubric_verdict.refused or parts.is_unreadable(manifest, "references", name):
        return None
    terms = manifest.in_force
    anywhere = _columns_anywhere(manifest)
    return fingerprint(
        retention.present(manifest, "references", name),
        retention.retained(manifest, "references", name),
        _earlier(manifest, name).batches,
        inherited_splits.inputs_of(manifest, name, newest_rows(manifest, name).values()),
        features.needs_annotations(manifest) and features.annotations_of(manifest, name),
        terms.rubric.difficulty,
        (terms.sha256, terms.scores_test, terms.rubric.labels),
        [(column, column_key(column) in anywhere) for column in terms.rubric.slices],
        [seal for seal in terms.seals if seal.reference == name],
        manifest.draws,
        code(),
    )
