"""Opens the published warehouse. While its stamp holds, little else is even imported."""

import contextlib

import duckdb

from fourcounts.base.database import Connection
from fourcounts.base.project import Project
from fourcounts.warehouse import stamp
from fourcounts.warehouse.attaching import attach


def open_warehouse(project: Project) -> Connection:
    """Rebuilds the file first if it is gone, damaged, or from another folder or release."""
    if stamp.holds(project):
        with contextlib.suppress(duckdb.Error, OSError):
            return attach(project)
    from fourcounts.build.recovery import open_checked

    return open_checked(project)
