"""Synthetic evaluations, written the same way, byte for byte, every time."""

import csv
from importlib.resources import files
from pathlib import Path

from fourcounts.examples import defects, housing, support

_TABLES = {"housing": housing.tables, "defects": defects.tables, "support": support.tables}
NAMES = tuple(_TABLES)


def write(name: str, folder: Path) -> None:
    """Write the rubric, references and predictions of the example `name` into `folder`."""
    tables = _TABLES[name]()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "rubric.yaml").write_bytes(files(__name__).joinpath(f"{name}.yaml").read_bytes())
    for relative, rows in tables.items():
        path = folder / relative
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
