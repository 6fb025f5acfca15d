"""Puts the page on disk, whole or not at all."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing
from fourcounts.base.project import Project
from fourcounts.store.store import locked


def write(
    project: Project,
    output: Path | None = None,
    *,
    columns: Sequence[str] = (),
    models: Sequence[str] = (),
) -> Path:
    from fourcounts.report.page import render
    from fourcounts.warehouse.freshness import changed_files
    from fourcounts.warehouse.reader import open_warehouse

    if output and output.is_dir():
        output /= project.report.name
    path = output or project.report
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} exists and is no HTML file, so it was left. Choose another name.")
    # Under the lock, the folder's own page cannot be made from a warehouse since replaced.
    is_own = path.resolve() == project.report and project.store.is_dir()
    with locked(project) if is_own else contextlib.nullcontext():
        with open_warehouse(project) as con:
            page = render(con, columns, models, changed_files(project))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as temporary:
                temporary.write_text(page, "utf-8")
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None
    return path


def refresh(project: Project) -> list[str]:
    """Rewrites the folder's page if the warehouse is newer. Returns warnings, and never raises."""
    if not project.warehouse.exists() or _is_current(project):
        return []
    try:
        write(project)
    except Exception as error:  # whatever it was, the publication stands
        with contextlib.suppress(OSError):  # an old page would pass for a new one
            project.report.unlink()
        return [f"The results are published, but the report is not: {error}"]
    return []


def _is_current(project: Project) -> bool:
    page = project.report
    return page.is_file() and page.stat().st_mtime_ns > project.warehouse.stat().st_mtime_ns
