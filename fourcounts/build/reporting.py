"""Puts the report on disk, whole or not at all."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing, signature
from fourcounts.base.project import Project
from fourcounts.build.freshness import changed_files
from fourcounts.warehouse.attaching import attach


def save(
    project: Project | None,
    con: Connection,
    path: Path,
    columns: Sequence[str] = (),
    models: Sequence[str] = (),
) -> None:
    from fourcounts.report.page import render

    page = render(con, columns, models, changed_files(project) if project else [])
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_text(page, "utf-8")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None


def refresh(project: Project) -> list[str]:
    """Rewrites the folder's own page. Returns warnings, and never raises."""
    try:
        with attach(project) as con:
            save(project, con, project.report)
    except Exception as error:  # whatever it was, the publication stands
        with contextlib.suppress(OSError):  # an old page would pass for a new one
            project.report.unlink()
        return [f"The results are published, but the report is not: {error}"]
    return []


def made_from(project: Project | None) -> str | None:
    """The signature of the warehouse, if the folder's page is newer than that."""
    if not (project and project.report.is_file() and project.warehouse.exists()):
        return None
    is_newer = project.report.stat().st_mtime_ns > project.warehouse.stat().st_mtime_ns
    return signature(project.warehouse) if is_newer else None
