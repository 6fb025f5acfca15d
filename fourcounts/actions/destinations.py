"""Which files an export writes, and where it must not."""

import os
from pathlib import Path

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.ingest.discovery import discover
from fourcounts.ingest.settings import read_settings

_FORMS = ("parquet", "csv", "xlsx", "duckdb")


def choose(
    project: Project, tables: list[str], output: str | None, form: str | None
) -> tuple[str, dict[Path, list[str]]]:
    """The format, and the tables that each file holds. All the files lie in one folder."""
    if output == "-":
        raise InputError('To print a table, use: fourcounts query "FROM scorecard" --format csv')
    path = Path(output).expanduser().absolute() if output else project.root / "export"
    is_folder = not path.suffix or path.is_dir() or str(output).endswith(("/", os.sep))
    form = (form or "parquet") if is_folder else _form_of(path, form)
    if form in ("xlsx", "duckdb"):
        stem = "standalone" if form == "duckdb" else tables[0] if len(tables) == 1 else "tables"
        files = {path / f"{stem}.{form}" if is_folder else path: tables}
    elif is_folder:
        files = {path / f"{table}.{form}": [table] for table in tables}
    elif len(tables) == 1:
        files = {path: tables}
    else:
        raise InputError(
            f"{path} can hold one table, and {len(tables)} are to be exported. Name one table, "
            "or give --output a folder, ending in a slash."
        )
    _guard(project, list(files))
    return form, files


def _form_of(path: Path, asked: str | None) -> str:
    suffix = path.suffix[1:].lower()
    if suffix in _FORMS and asked not in (None, suffix):
        option = "--standalone" if asked == "duckdb" else f"--format {asked}"
        raise InputError(f"{path.name} does not suit {option}. Name the file {path.stem}.{asked}.")
    if suffix not in _FORMS and not asked:
        raise InputError(
            f"{path.name} names no format. End it in .parquet, .csv or .xlsx, give --format, or "
            "end a folder's name in a slash."
        )
    return asked or suffix


def _guard(project: Project, paths: list[Path]) -> None:
    """A new file among the inputs would be read as one, so their folders are barred whole."""
    kept = [project.rubric, project.lock, project.sources, project.suites, project.warehouse.parent]
    kept += [project.root / name for name in ("references", "predictions", "annotations")]
    kept.append(project.draws.parent)
    kept += [project.store, *map(project.resolve, read_settings(project).local_paths())]
    for source in discover(project):
        if source.path:  # it may be a link, or lie in a linked folder of batches or shards
            kept += [source.path, *[source.path.parent] * (source.part != source.name)]
    barred = {_real(path): path for path in kept}
    for path in paths:
        for way in (_real(path), _real(path.parent)):
            if hit := next((barred[p] for p in (way, *way.parents) if p in barred), None):
                raise InputError(
                    f"Nothing was exported: {path} would change {hit}, which belongs to the "
                    "evaluation. Choose another --output."
                )
        if path.exists() and not path.is_file():
            raise InputError(f"Nothing was exported: {path} is no plain file. Choose another.")


def _real(path: Path) -> Path:
    """Folded, since some file systems ignore case."""
    return Path(os.path.realpath(path).casefold())
