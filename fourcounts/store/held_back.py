"""Which items some reference version puts in test, whether or not it passed its checks."""

from fourcounts import sql
from fourcounts.store import retention
from fourcounts.store.manifest import Manifest
from fourcounts.store.objects import Objects


def objects_with_splits(manifest: Manifest, but: str | None = None) -> list[str]:
    """The batches that were read with a `split` column, of every version but one."""
    versions = (manifest.references.keys() | manifest.names_in_files("references")) - {but or ""}
    parts = (
        part
        for name in versions
        for source in (retention.accepted, retention.present)
        for part in source(manifest, "references", name).values()
    )
    return sorted({part.object for part in parts if "split" in part.columns})


def ids_in_test(
    objects: Objects, manifest: Manifest, but: str | None = None, *, or_unknown: bool = False
) -> str | None:
    """A query of the ids, or None where no version has splits.

    `or_unknown` adds the labelled items whose split cannot be read, and so may be test.
    """
    if not (names := objects_with_splits(manifest, but)):
        return None
    rows = objects.scan(names, "references")
    return sql.render("templates/ids_in_test", rows=rows, or_unknown=or_unknown)
