"""Reads tables/*.yaml, the one description of the warehouse's tables."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from fourcounts.base.database import Connection
from fourcounts.base.metrics import HEADLINE, METRICS, OUTCOMES
from fourcounts.sql import render

LABEL_FIGURES = ("precision", "recall", "f1")


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    about: str


@dataclass(frozen=True)
class Table:
    name: str
    about: str
    is_view: bool
    grain: list[str]
    columns: list[Column]
    added: tuple[str, ...] = ()  # columns that objects stored by an earlier release lack

    @property
    def is_item_level(self) -> bool:
        return any(column.name in ("item_id", "unit") for column in self.columns)


@functools.cache
def tables() -> dict[str, Table]:
    catalog: dict[str, dict[str, Any]] = {"columns": {}, "groups": {}, "tables": {}}
    paths = Path(__file__).with_name("tables").glob("*.yaml")
    for path in sorted(paths, key=lambda path: (path.stem != "core", path.stem)):
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        for section, entries in yaml.load(path.read_text("utf-8"), loader).items():
            catalog[section] |= entries
    groups = catalog["groups"] | _generated_groups()

    def expand(entries: list[Any]) -> Iterator[tuple[str, str]]:
        for entry in entries:
            if isinstance(entry, dict):
                yield from entry.items()
            elif entry in groups:
                yield from expand(groups[entry])
            else:
                yield entry, catalog["columns"].get(entry, "")

    return {
        name: Table(
            name=name,
            about=table["about"],
            is_view="view" in table,
            grain=[column for column, _ in expand(table["grain"])],
            columns=[_column(name, *entry) for entry in expand(table["columns"])],
            added=tuple(table.get("added", ())),
        )
        for name, table in catalog["tables"].items()
    }


def require(name: str) -> None:
    """For an object whose attributes are the tables."""
    if name not in tables():
        raise AttributeError(f"No table `{name}`. There are: {', '.join(tables())}.")


def tables_in(con: Connection) -> dict[str, Table]:
    """As the file has them, since users' own columns are in no catalog."""
    found: dict[str, Table] = {}
    for name, about, *column in con.execute(render("export/warehouse_columns")).fetchall():
        found.setdefault(name, Table(name, about, False, [], [])).columns.append(Column(*column))
    return found


def _column(table: str, name: str, spec: str) -> Column:
    kind, _, about = spec.partition(" ")
    if not about:
        raise LookupError(f"`{table}.{name}` needs a type and a description in tables/*.yaml")
    return Column(name, kind, about)


def _generated_groups() -> dict[str, list[dict[str, str]]]:
    return {
        "OUTCOME_COUNTS": [
            {f"n_{outcome}": f"BIGINT Items {about}."}
            for outcome, about in reversed(OUTCOMES.items())
        ],
        "HEADLINE_FIGURES": list(map(_with_interval, HEADLINE)),
        "LABEL_FIGURES": list(map(_with_interval, LABEL_FIGURES)),
    }


def _with_interval(name: str) -> dict[str, str]:
    return {
        name: f"DOUBLE {METRICS[name].meaning}",
        f"{name}_low": f"DOUBLE Lower end of the 95% interval of {name}.",
        f"{name}_high": f"DOUBLE Upper end of the 95% interval of {name}.",
    }
