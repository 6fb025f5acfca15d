"""What is published, and what a place must be able to do to take it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.ingest.settings import Target
from fourcounts.remote.calls import Call
from fourcounts.warehouse.catalog import Table


@dataclass(frozen=True)
class Contents:
    publication: str  # a fingerprint of the warehouse and the target's settings
    evaluation: str | None  # the rubric's name
    con: Connection  # to the warehouse
    tables: list[Table]
    time: datetime = field(default_factory=lambda: datetime.now(UTC).replace(tzinfo=None))

    def refuse_another(self, owner: str | None, remedy: str) -> None:
        """Two evaluations in one place would replace each other's tables every night."""
        if owner not in (None, self.evaluation):
            raise InputError(
                f"it holds the evaluation `{owner}`. Give each its own place. If that is this one, "
                f"under an earlier `name`, {remedy}."
            )


class Destination(Protocol):
    def holds(self, project: Project, target: Target, publication: str, call: Call) -> bool:
        """Whether that is the last publication there, and none of its tables is gone."""

    def write(self, project: Project, target: Target, contents: Contents, call: Call) -> None:
        """Readers see all of the contents, or else all of the publication before."""
