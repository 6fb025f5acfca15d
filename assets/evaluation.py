"""What the assets of one evaluation folder share: their keys and partitions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, unquote

import dagster as dg

from fourcounts.base import environment
from fourcounts.base.project import Project
from fourcounts.build.stage import Dimension, Key, Stage

DEFAULT_SETTLE_SECONDS = 30

# Dagster gives some characters a meaning in partition keys, such as | and "...".
_RESERVED = re.compile(r"[^\w.+@:/= -]|(?<=\.)\.")


def settle_seconds() -> float:
    """How long a file must lie untouched before an unattended run takes it to be whole."""
    seconds = environment.number("SETTLE_SECONDS")
    return DEFAULT_SETTLE_SECONDS if seconds is None else seconds


def partition_of(stage: Stage, key: Key) -> str:
    names = {f"{d}_version": _escaped(getattr(key, d)) for d in stage.partitions}
    return dg.MultiPartitionKey(names) if len(names) > 1 else next(iter(names.values()))


def key_of(stage: Stage, partition: str) -> Key:
    return Key(**dict(zip(stage.partitions, map(unquote, partition.split("|")), strict=True)))


def _escaped(name: str) -> str:
    return _RESERVED.sub(lambda m: "%2E" if m[0] == "." else quote(m[0]).replace("~", "%7E"), name)


@dataclass(frozen=True)
class Evaluation:
    project: Project
    name: str  # prefixes every key, so that several evaluations fit in one deployment

    @classmethod
    def of(cls, project: Project, name: str | None = None) -> "Evaluation":
        slug = re.sub(r"[^A-Za-z0-9]+", "_", name or project.root.name).strip("_")
        return cls(project, slug or "evaluation")

    def key(self, asset: str) -> dg.AssetKey:
        return dg.AssetKey([self.name, asset])

    def partitions(self, stage: Stage) -> "dg.PartitionsDefinition[str] | None":
        found = {
            f"{dimension}_version": dg.DynamicPartitionsDefinition(name=self._named(dimension))
            for dimension in stage.partitions
        }
        if len(found) > 1:
            return dg.MultiPartitionsDefinition(found)
        return next(iter(found.values()), None)

    def registered(self, instance: dg.DagsterInstance, dimension: Dimension) -> list[str]:
        """The names, in the order of Dagster's ranges."""
        return list(map(unquote, instance.get_dynamic_partitions(self._named(dimension))))

    def register(
        self, instance: dg.DagsterInstance, dimension: Dimension, names: Iterable[str]
    ) -> None:
        names, known = list(names), self.registered(instance, dimension)
        for name in set(known) - set(names):
            instance.delete_dynamic_partition(self._named(dimension), _escaped(name))
        if new := [_escaped(name) for name in names if name not in known]:
            instance.add_dynamic_partitions(self._named(dimension), new)

    def _named(self, dimension: Dimension) -> str:
        return f"{self.name}_{dimension}_version"
