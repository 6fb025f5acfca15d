"""Synthetic evaluations, written the same way, byte for byte, every time."""

import csv
from pathlib import Path

from fourcounts.actions.examples import defects, housing, judge, support
from fourcounts.base.errors import InputError

_TABLES = {
    "housing": housing.tables,
    "defects": defects.tables,
    "support": support.tables,
    "judge": judge.tables,
}
NAMES = tuple(_TABLES)
FEATURED = {"housing": "prompt-2", "defects": "detector", "support": "B", "judge": "judge"}
PREDECESSORS = {"housing": "prompt-1"}  # of the featured model


def install(name: str, folder: Path) -> None:
    """Writes the example into a new or empty folder. One that holds it already is left as it is."""
    if not folder.exists() or not any(folder.iterdir()):
        write(name, folder)
    elif not (folder / "rubric.yaml").is_file() or (folder / "rubric.yaml").read_bytes() != _rubric(
        name
    ):
        raise InputError(f"{folder} holds something other than this example. Name a new folder.")


def write(name: str, folder: Path) -> None:
    """Write the rubric, references and predictions of the example `name` into `folder`."""
    tables = _TABLES[name]()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "rubric.yaml").write_bytes(_rubric(name))
    for relative, rows in tables.items():
        path = folder / relative
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


def _rubric(name: str) -> bytes:
    return Path(__file__).with_name(f"{name}.yaml").read_bytes()
