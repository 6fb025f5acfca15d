"""What has changed in the folder since the warehouse was published."""

from fourcounts.errors import InputError
from fourcounts.ingest import files, terms
from fourcounts.ingest.discovery import discover
from fourcounts.project import Project
from fourcounts.store.store import read_manifest


def changed_files(project: Project) -> list[str]:
    """Nothing where the warehouse was copied without its folder."""
    if not project.rubric.exists():
        return []
    manifest = read_manifest(project)
    try:
        changed = ["the rubric or its lock"] * terms.is_pending(
            manifest, *terms.read_terms(project)
        )
        return changed + [source.shown for source in files.changed(manifest, discover(project))]
    except InputError:
        return ["rubric.yaml, rubric.lock or sources.yaml, which is now unreadable"]
