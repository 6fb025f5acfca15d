"""Writes the sheet that a labeller fills in: shuffled, and blind to the models' answers."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import duckdb

from fourcounts import sql
from fourcounts.actions.workbook import write_workbook
from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing
from fourcounts.base.project import Project
from fourcounts.base.text import column_key, suggestion
from fourcounts.ingest.discovery import SHEET_SUFFIXES, sheet_paths
from fourcounts.ingest.settings import read_settings
from fourcounts.rubric.draws import Draw
from fourcounts.staging.views import BUILT_IN
from fourcounts.store.store import Store

_OWN_FOLDERS = ("references", "predictions", "annotations", "expectations", "warehouse")


def keys_of(store: Store, project: Project, reference: str, columns: Sequence[str]) -> list[str]:
    """Of the references' columns. One sheet may hold the references and the predictions."""
    batches = store.manifest.references[reference].batches.values()
    known = sorted({key for part in batches for key in part.columns} - BUILT_IN.keys())
    answers = {
        column_key(given)
        for entry in read_settings(project).predictions.values()
        for role, given in (*entry.columns.items(), *entry.one_hot.items())
        if column_key(role) != "item_id"
    }
    keys = [key for key in dict.fromkeys(map(column_key, columns)) if key != "item_id"]
    for key in keys:
        if key in answers:
            raise InputError(f"`{key}` holds a model's answers, which a labeller must not see.")
        if key not in known:
            hint = suggestion(key, [other for other in known if other not in answers])
            raise InputError(f"The references {reference} have no column `{key}` to show. {hint}")
    return keys


def place(project: Project, output: Path | None, draw: Draw) -> Path:
    taken = {project.resolve(path) for _, _, path in sheet_paths(project)}

    def is_free(path: Path) -> bool:
        """In either format, since a sheet may be saved again as the other."""
        return not any(p in taken or p.exists() for p in map(path.with_suffix, SHEET_SUFFIXES))

    if output is None:
        endings = ("", f"-{draw.split}", *(f"-{n}" for n in range(2, len(taken) + 100)))
        paths = (project.draws.with_name(f"round-{len(draw.rounds)}{e}.xlsx") for e in endings)
        return next(filter(is_free, paths))
    path = Path(os.path.normpath(output.expanduser().absolute()))
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise InputError(f"{output} names no format for a sheet. End it in .xlsx or .csv.")
    if path.exists() or not is_free(path):
        raise InputError(
            f"{output} is taken, as .xlsx or .csv, and may hold labels. Choose another name."
        )
    if any(path.resolve().is_relative_to(project.root / name) for name in _OWN_FOLDERS):
        raise InputError(f"{output} would lie among the evaluation's own files. Put it elsewhere.")
    return path


def write(store: Store, draw: Draw, items: list[str], keys: list[str], path: Path) -> None:
    """The version's rows must be loaded."""
    rubric, is_csv = store.rubric, path.suffix.lower() == ".csv"
    if is_csv and (odd := next((item for item in items if item[0] in "=+@"), None)):
        raise InputError(f"A spreadsheet would run the id `{odd}` as a formula. Use .xlsx.")
    store.graph.load("sheet_items", {"item_id": "VARCHAR"}, [(item,) for item in items])
    query = store.graph.select(
        "pool/drawing/sheet_rows", column_names=keys, is_csv=is_csv, salt=f"sheet {draw.seed}:"
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with replacing(path) as temporary:
            if is_csv:
                store.con.execute(f"COPY ({query}) TO {sql.literal(str(temporary))} (FORMAT csv)")
                return
            choices = [*rubric.answers, *rubric.unanswerable[:1]]
            with tempfile.TemporaryDirectory(prefix=".export-", dir=path.parent) as scratch:
                write_workbook(store.con, {"labels": query}, temporary, Path(scratch), choices)
    except duckdb.IOException as error:
        raise InputError(f"{path} cannot be written: {error}") from None
