"""What a study is."""

from collections.abc import Callable
from dataclasses import dataclass

from fourcounts.expectations.checks import Suite
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store


@dataclass(frozen=True)
class Study:
    name: str  # of its Dagster asset
    about: str
    tables: tuple[str, ...]  # in the warehouse's catalog

    inputs: Callable[[Manifest, str], object]
    """All that decides its tables for a reference version, as JSON values. None where it is quiet.

    It runs on every `run`, so it reads only the manifest.
    """

    compute: Callable[[Store, str], dict[str, str]]
    """A query for each table, without `reference_version` and `rubric_version`.

    `manifest.studies` still names the objects of the time before.
    """

    reads_scores: bool = True  # or else only the references and their annotations
    checks: Suite | None = None  # that it runs
