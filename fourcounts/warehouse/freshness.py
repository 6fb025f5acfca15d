"""What has changed in the folder since the warehouse was published."""

from fourcounts.errors import InputError, StoreError
from fourcounts.ingest import files, terms
from fourcounts.ingest.discovery import discover
from fourcounts.project import Project
from fourcounts.store.store import read_manifest
from fourcounts.warehouse.publish import is_behind


def changed_files(project: Project) -> list[str]:
    """Nothing where the warehouse was copied without its folder."""
    if not project.rubric.exists():
        return []
    try:
        manifest = read_manifest(project)
        changed = ["the rubric or its lock"] * terms.is_pending(
            manifest, *terms.read_terms(project)
        )
        changed += [source.shown for source in files.changed(manifest, discover(project))]
    except StoreError:
        return ["its store, which is now unreadable"]
    except InputError:
        return ["rubric.yaml, rubric.lock or sources.yaml, which is now unreadable"]
    # `freeze`, an interrupted run and a single asset all change the store without publishing.
    return changed or ["what was last read or scored"] * is_behind(manifest, project)
