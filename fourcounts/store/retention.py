"""What the store keeps of files that were deleted."""

from collections.abc import Mapping

from fourcounts.base.text import listing
from fourcounts.store.manifest import KINDS, Kind, Manifest, Part
from fourcounts.store.store import Store

_SUPERSEDED: dict[Kind, str] = {
    "references": "batches",
    "predictions": "shards",
    "annotations": "annotations",
}


def present(manifest: Manifest, kind: Kind, name: str) -> dict[str, Part]:
    """What was read from the files that the folder holds now, by batch or shard."""
    # No shard's name starts with a slash, so rows from a shared file never displace a model's own.
    return {
        file.part if file.name == name else f"/{file.name}/{file.part}": file.parts[name]
        for file in manifest.files_of(kind, name)
        if file.parts
    }


def accepted(manifest: Manifest, kind: Kind, name: str) -> dict[str, Part]:
    """The parts that last passed their checks. For a model, those of its newest revision."""
    if kind == "annotations":
        return manifest.annotations.get(name, {})
    if kind == "references":
        return manifest.references[name].as_read if name in manifest.references else {}
    revisions = manifest.models[name].revisions if name in manifest.models else []
    return revisions[-1].shards if revisions else {}


def retained(manifest: Manifest, kind: Kind, name: str) -> dict[str, Part]:
    """The accepted parts whose files are gone."""
    here = present(manifest, kind, name)
    return {key: part for key, part in accepted(manifest, kind, name).items() if key not in here}


def all_retained(manifest: Manifest) -> list[tuple[Kind, str, Part]]:
    owners = (list(manifest.references), list(manifest.models), list(manifest.annotations))
    return [
        (kind, name, part)
        for kind, names in zip(KINDS, owners, strict=True)
        for name in names
        for part in retained(manifest, kind, name).values()
    ]


def is_deleted(manifest: Manifest, kind: Kind, name: str) -> bool:
    """Whether none of its files is left."""
    return not manifest.files_of(kind, name)


def still_needed(store: Store, kind: Kind, name: str) -> dict[str, Part]:
    """The retained parts, but for those that were renamed or merged into a present file."""
    gone, here = retained(store.manifest, kind, name), present(store.manifest, kind, name)
    if not gone or not here:
        return gone
    store.supply("deleted_rows", gone.values(), kind)
    store.supply("present_rows", here.values(), kind)
    superseded = store.run(f"retention/superseded_{_SUPERSEDED[kind]}").fetchall()
    return {key: part for key, part in gone.items() if (part.object,) not in superseded}


def paths(parts: Mapping[str, Part]) -> str:
    return listing(sorted({part.path for part in parts.values()}), 3)
