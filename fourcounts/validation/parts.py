"""Which stored parts make up a reference version or a model, as files come and go."""

from collections.abc import Mapping

from fourcounts.ingest.discovery import shown_file
from fourcounts.store.manifest import Kind, Manifest, Part
from fourcounts.store.store import Store
from fourcounts.validation import features


def present(manifest: Manifest, kind: Kind, name: str) -> dict[str, Part]:
    """What was read from the files that the folder holds now, by batch or shard."""
    # No shard's name starts with a slash, so rows from a shared file never displace a model's own.
    return {
        file.part if file.name == name else f"/{file.name}/{file.part}": file.parts[name]
        for file in manifest.files_of(kind, name)
        if file.parts
    }


def is_unreadable(manifest: Manifest, kind: Kind, name: str) -> bool:
    files = manifest.files_of(kind, name)
    if kind == "references" and features.needs_annotations(manifest):
        files += manifest.files_of("annotations", features.annotated_version(manifest, name) or "")
    return any(file.verdict.refused for file in files)


def candidate(store: Store, kind: Kind, name: str, accepted: Mapping[str, Part]) -> dict[str, Part]:
    """The present parts, and those of deleted files unless they were renamed or merged."""
    found = present(store.manifest, kind, name)
    gone = {key: part for key, part in accepted.items() if key not in found}
    arrived = [part for key, part in found.items() if part != accepted.get(key)]
    if gone and arrived:
        superseded = store.run(
            "ingest/superseded",
            gone=store.objects.scan((part.object for part in gone.values()), kind),
            arrived=store.objects.scan((part.object for part in arrived), kind),
            most_will_do=kind == "predictions",  # the revision before keeps the rest
        ).fetchall()
        gone = {key: part for key, part in gone.items() if (part.object,) not in superseded}
    return gone | found


def shown(kind: Kind, name: str, parts: Mapping[str, Part]) -> str:
    """What to call some parts in a message."""
    if len(parts) != 1:
        return f"{kind}/{name}/"
    (part,) = parts.values()
    return shown_file(name, part.path)
