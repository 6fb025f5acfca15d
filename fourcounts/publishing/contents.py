"""What is published, and what a place must be able to do to take it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol

from fourcounts.base.database import Connection
from fourcounts.base.project import Project
from fourcounts.ingest.settings import Target
from fourcounts.remote.calls import Call
from fourcounts.warehouse.catalog import Table


@dataclass(frozen=True)
class Contents:
    publication: str  # a fingerprint of the warehouse and the target's settings
    con: Connection  # to the warehouse
    tables: list[Table]
    time: datetime = field(default_factory=lambda: datetime.now(UTC).replace(tzinfo=None))


class Destination(Protocol):
    def holds(self, project: Project, target: Target, publication: str, call: Call) -> bool:
        """Whether that is the last publication there, and none of its tables is gone."""

    def write(self, project: Project, target: Target, contents: Contents, call: Call) -> None:
        """Readers see all of the contents, or else all of the publication before."""
