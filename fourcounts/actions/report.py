"""Writes the report where the user asks, with the columns and models that they choose."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.build import reporting
from fourcounts.build.opening import open_warehouse
from fourcounts.store.store import locked


def write(
    project: Project,
    output: Path | None = None,
    *,
    columns: Sequence[str] = (),
    models: Sequence[str] = (),
) -> Path:
    path = destination(output or project.report)
    # Under the lock, the folder's own page cannot be made from a warehouse since replaced.
    is_own = path.resolve() == project.report and project.store.is_dir()
    with locked(project) if is_own else contextlib.nullcontext(), open_warehouse(project) as con:
        reporting.save(project, con, path, columns, models)
    return path


def destination(output: Path) -> Path:
    path = output / "report.html" if output.is_dir() else output
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} exists and is no HTML file, so it was left. Choose another name.")
    return path
