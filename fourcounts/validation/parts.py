"""The stored parts of a reference version or a model, as its checks speak of them."""

import shlex
from collections.abc import Mapping

from fourcounts.ingest.discovery import shown_file
from fourcounts.store import retention
from fourcounts.store.manifest import Kind, Manifest, Part, Verdict
from fourcounts.validation import features


def is_unreadable(manifest: Manifest, kind: Kind, name: str) -> bool:
    files = manifest.files_of(kind, name)
    if kind == "references" and features.needs_annotations(manifest):
        files += manifest.files_of("annotations", features.annotated_version(manifest, name) or "")
    return any(file.verdict.refused for file in files)


def shown(kind: Kind, name: str, parts: Mapping[str, Part]) -> str:
    """What to call some parts in a message."""
    if len(parts) != 1:
        return f"{kind}/{name}/"
    (part,) = parts.values()
    return shown_file(name, part.path)


def advise_on_deleted(verdict: Verdict, kind: Kind, name: str, gone: Mapping[str, Part]) -> None:
    """Nobody can correct a file that is gone, so a refusal that takes one in says how to go on."""
    refusal = next((c for c in verdict.checks if c.blocking and not c.passed), None)
    if refusal and gone:
        target = "--reference " * (kind == "references") + shlex.quote(name)
        refusal.message = (
            f"{refusal.message} The rows that were checked include those of the deleted "
            f"{retention.paths(gone)}, which the store keeps. If the fault lies there, put the "
            f"file back and correct it, or run `fourcounts forget {target}`: that drops its "
            "history too, and the next run starts from the files that are left."
        )
