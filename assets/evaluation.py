"""What the assets of one evaluation folder share: their keys, partitions and store."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

import dagster as dg

from fourcounts.base.project import Project
from fourcounts.scoring.results import Workers
from fourcounts.store.store import Progress, Store, quiet, writing

# mypy needs the type's parameter, and Dagster refuses it on an asset that has checks.
if TYPE_CHECKING:
    Materialized = dg.MaterializeResult[None]
else:
    Materialized = dg.MaterializeResult

# Dagster gives some characters a meaning in partition keys, such as | and "...".
_RESERVED = re.compile(r"[^\w.+@:/= -]|(?<=\.)\.")


def partition_key(name: str) -> str:
    return _RESERVED.sub(lambda m: "%2E" if m[0] == "." else quote(m[0]).replace("~", "%7E"), name)


def name_of(key: str) -> str:
    return unquote(key)


@dataclass(frozen=True)
class Evaluation:
    project: Project
    name: str  # prefixes every key, so that several evaluations fit in one deployment
    progress: Progress = quiet
    settle_seconds: float = 0
    workers: Workers | None = None

    @classmethod
    def of(cls, project: Project, name: str | None = None, **others: Any) -> "Evaluation":
        slug = re.sub(r"[^A-Za-z0-9]+", "_", name or project.root.name).strip("_")
        return cls(project, slug or "evaluation", **others)

    def key(self, asset: str) -> dg.AssetKey:
        return dg.AssetKey([self.name, asset])

    def store(self) -> AbstractContextManager[Store]:
        return writing(self.project, self.progress)

    @property
    def models(self) -> dg.DynamicPartitionsDefinition:
        return dg.DynamicPartitionsDefinition(name=f"{self.name}_model_version")

    @property
    def references(self) -> dg.DynamicPartitionsDefinition:
        return dg.DynamicPartitionsDefinition(name=f"{self.name}_reference_version")

    @property
    def pairs(self) -> dg.MultiPartitionsDefinition:
        return dg.MultiPartitionsDefinition(
            {"model_version": self.models, "reference_version": self.references}
        )


def set_partitions(
    instance: dg.DagsterInstance, partitions: dg.DynamicPartitionsDefinition, names: Iterable[str]
) -> None:
    keys = [partition_key(name) for name in names]
    for key in set(instance.get_dynamic_partitions(str(partitions.name))) - set(keys):
        instance.delete_dynamic_partition(str(partitions.name), key)
    instance.add_dynamic_partitions(str(partitions.name), keys)
