"""What the warehouse is to show, as the stages report it."""

from dataclasses import dataclass, field

from fourcounts.store.manifest import GateRun


@dataclass
class Holdings:
    # For each table that is filled straight from objects: whether each of them is current.
    tables: dict[str, dict[str, bool]] = field(default_factory=dict)
    results: set[tuple[object, object]] = field(default_factory=set)  # model and reference version
    series: set[tuple[object, object]] = field(default_factory=set)  # the same
    gates: list[GateRun] = field(default_factory=list)  # like `results`, only the current ones


def status(is_current: bool) -> str:
    return "current" if is_current else "stale"
