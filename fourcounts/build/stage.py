"""What a stage is. `stages.py` lists them, and `planner.py` works out the rest from that list."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from fourcounts.base.project import Project
from fourcounts.expectations.checks import Suite
from fourcounts.ingest.discovery import Source
from fourcounts.rubric.lock import Lock
from fourcounts.rubric.model import Rubric
from fourcounts.scoring.results import Workers
from fourcounts.store.manifest import Manifest
from fourcounts.store.objects import file_name
from fourcounts.store.store import Store

Dimension = Literal["model", "reference"]


class Key(NamedTuple):
    """One piece of a stage's work. A field that is None stands for all."""

    model: str | None = None
    reference: str | None = None
    detail: str | None = None  # tells apart the pieces of one model and reference version

    def overlaps(self, other: "Key") -> bool:
        return all(
            None in pair or pair[0] == pair[1] for pair in zip(self[:2], other, strict=False)
        )


WHOLE = Key()


class Use(NamedTuple):
    """A reference version, or a revision of a model on one, that a record was made from."""

    reference: str
    model: str | None = None
    revision: int | None = None


@dataclass(frozen=True)
class Record:
    """What the manifest says that a stage made for one key."""

    fingerprint: str  # of its inputs at the time
    objects: Sequence[tuple[str, str]] = ()  # the name and the table of each
    refused: bool = False
    uses: Sequence[Use] = ()

    @property
    def files(self) -> set[str]:
        return {file_name(name, table) for name, table in self.objects}


@dataclass(frozen=True)
class Build:
    """All that a stage may look at to tell what is due."""

    stages: Sequence["Stage"]
    manifest: Manifest
    project: Project | None = None  # None in memory
    # What the folder holds now. Without them, what was last read is taken to be that.
    terms: tuple[Rubric, Lock] | None = None
    sources: Sequence[Source] | None = None
    workers: Workers | None = None
    holds_back: bool = True  # test items, until the rubric is frozen
    warnings: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)  # of publications, by target

    @property
    def folder(self) -> Project:
        assert self.project, "this stage needs an evaluation folder"
        return self.project


@dataclass(frozen=True)
class Stage:
    name: str
    about: str
    reads: tuple[str, ...]  # the names of earlier stages

    inputs: Callable[[Build], Mapping[Key, str | None]]
    """The fingerprint of each key's inputs now; None while one of them is refused or unchecked.

    Every command asks, so it computes nothing. A record whose key is absent is discarded.
    """

    records: Callable[[Build], Mapping[Key, Record]]

    run: Callable[[Store, Build, list[Key]], None]
    """Makes and commits the records of some keys."""

    discard: Callable[[Manifest, Key], None] | None = None
    """Takes a record out of the manifest, which leaves it due if it is still wanted."""

    due: Callable[[Manifest], Iterable[Key]] | None = None
    """For a stage that does not make every out-of-date record again: the work that it does have."""

    partitions: tuple[Dimension, ...] = ()  # of its Dagster asset
    asset: str | None = None  # where it shows in Dagster, if not under its own name
    checks: Suite | None = None
    tables: tuple[str, ...] = ()  # which the warehouse fills straight from its objects
    noun: tuple[str, str] | None = None  # what `forget` calls one of its records, and several

    is_narrowed: bool = False
    """Whether `run --model` and `--reference` apply to it."""

    always_follows: bool = False
    """Whether every command that changes the store brings it up to date, and not only a run."""

    calls_out: bool = False
    """Whether only a run may do it: any command may rebuild the warehouse, even in a copy."""
