"""What has changed in the folder since the warehouse was published."""

import contextlib

from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.project import Project
from fourcounts.ingest import files
from fourcounts.ingest.discovery import discover, sheet_paths
from fourcounts.ingest.settings import read_settings
from fourcounts.store.checksums import Verifier
from fourcounts.store.store import read_manifest
from fourcounts.validation import terms
from fourcounts.warehouse import stamp
from fourcounts.warehouse.publish import is_behind, is_intact


def changed_files(project: Project) -> list[str]:
    """Nothing where the warehouse was copied without its folder."""
    if not project.rubric.exists():
        return []
    try:
        manifest = read_manifest(project)
        changed = ["the rubric, its lock or a draw"] * terms.is_pending(
            manifest, *terms.read_terms(project)
        )
        sources = discover(project)
        changed += dict.fromkeys(source.news for source in files.changed(manifest, sources))
        for file in map(manifest.files.__getitem__, files.deleted(manifest, sources)):
            changed.append(file.verdict.input + " (deleted)" * (not file.stands_for))
    except StoreError:
        return ["its store, which is now unreadable"]
    except InputError:
        return ["a file of settings, a lock or a draw, which is now unreadable"]
    # `freeze`, an interrupted run and a single asset all change the store without publishing.
    return changed or ["what was last read or scored"] * is_behind(manifest, project)


def placed_paths(project: Project) -> list[str]:
    """The input files and folders that may lie outside the usual places."""
    return read_settings(project).local_paths() + [path for _, _, path in sheet_paths(project)]


def certify(project: Project) -> None:
    """Stamps a folder that is up to date and sound. With no stamp, reading is only slower."""

    def named() -> tuple[list[str], list[str]]:
        return placed_paths(project), read_manifest(project).published.objects

    if stamp.holds(project):
        return
    with contextlib.suppress(InputError, OSError):
        # Taken before the checks, so that it fails for a file that changes during them.
        placed, objects = named()
        taken = stamp.take(project, placed, objects)
        if (
            taken
            and named() == (placed, objects)
            and is_intact(read_manifest(project), project)
            and all(map(Verifier(project.store / "objects").is_sound, objects))
            and not changed_files(project)
        ):
            stamp.save(project, taken)
