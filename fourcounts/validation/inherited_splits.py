"""Keeps an item in test, in a batch with no `split` column, if another version has it in test."""

from collections.abc import Iterable, Mapping

from fourcounts.base.text import listing
from fourcounts.store import held_back, renaming
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Part, Verdict
from fourcounts.store.store import Store

# The checks that can fail because of the splits alone.
_ABOUT_SPLITS = ("sealed_rows_are_unchanged", "no_unit_leaks_into_test", "test_cases_are_sound")


def inputs_of(manifest: Manifest, version: str, parts: Iterable[Part]) -> list[str]:
    """The objects of other versions that decide which of these parts' rows are in test."""
    return held_back.objects_with_splits(manifest, version) if _unsplit(parts) else []


def with_test_items(store: Store, version: str, batches: Mapping[str, Part]) -> dict[str, Part]:
    """A batch that inherits test items becomes a new object with a `split` column.

    It is named after the rows that are in test, so results follow those, and outlast any other
    change to the versions that they come from.
    """
    found, unsplit = dict(batches), _unsplit(batches.values())
    tested = held_back.ids_in_test(store.objects, store.manifest, version) if unsplit else None
    if not tested:
        return found
    store.supply("unsplit_references", unsplit, "references")
    store.graph.provide("tested_elsewhere", tested)
    digests = dict(store.run("inputs/inherited_digests").fetchall())
    before = store.manifest.references[version].batches
    for name, part in batches.items():
        if part.object not in digests:
            continue
        target = fingerprint(part.object, digests[part.object], code())
        target = store.manifest.same_rows.get(target, target)
        if not store.objects.has(target, "references"):
            store.supply("stored_batch", [part], "references")
            store.objects.write(target, "references", store.graph.select("inputs/inherited_rows"))
            old = before[name].object if name in before else None
            target = renaming.settled_name(store, target, old, "references")
        found[name] = part.model_copy(
            update={"object": target, "columns": [*part.columns, "split"]}
        )
    return found


def heirs(manifest: Manifest, version: str) -> list[str]:
    """The other versions whose test items may be this one's."""
    own = manifest.references.get(version)
    if not own or not own.n_test_items or len(_unsplit(own.as_read.values())) == len(own.as_read):
        return []
    return [
        name
        for name, other in manifest.references.items()
        if name != version and other.n_test_items and _unsplit(other.as_read.values())
    ]


def advise(manifest: Manifest, version: str, verdict: Verdict, parts: Iterable[Part]) -> None:
    """The cause of such a refusal may lie in another version's file."""
    is_sealed = any(seal.reference == version for seal in manifest.seals)
    unsplit = _unsplit(parts)
    if not unsplit or not (is_sealed or held_back.objects_with_splits(manifest, version)):
        return
    for check in verdict.checks:
        if check.name in _ABOUT_SPLITS and not check.passed:
            check.message = (
                f"{check.message} With no `split` column in "
                f"{listing([part.path for part in unsplit], 3)}, the test items are those that "
                "the other reference versions now have in test. Add the column to choose them, "
                "and if the file is sealed, mark those that were in test then."
            )


def _unsplit(parts: Iterable[Part]) -> list[Part]:
    return [part for part in parts if "split" not in part.columns]
