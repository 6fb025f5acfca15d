"""Reads a user's file or data frame into an Arrow table, every cell as text.

To add a format, write a module with a `read(con, path, hints)` that ends in `raw.create`, and list
it in `_READERS`.
"""

import importlib
from collections.abc import Collection
from pathlib import Path

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import compressed
from fourcounts.ingest.readers.options import ReaderOptions
from fourcounts.ingest.readers.raw import Answers, Hints, Loaded, Role

__all__ = ["DATABASES", "SUFFIXES", "WORKBOOKS", "Loaded", "load", "name_of", "suffix_of"]

# Modules are named, not imported, so that listing a folder does not load Arrow.
_READERS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".txt": "text_file",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "workbook",
    ".xlsb": "workbook",
    ".ods": "workbook",
    ".json": "json_file",
    ".jsonl": "json_file",
    ".ndjson": "json_file",
    ".parquet": "parquet",
    ".arrow": "arrow",
    ".arrows": "arrow",
    ".feather": "arrow",
    ".ipc": "arrow",
    ".duckdb": "duckdb_file",
    ".ddb": "duckdb_file",
    ".db": "duckdb_file",
}
# What another tool may have written, and `tools` is therefore asked about first.
_TOOL_SUFFIXES = (".json", ".jsonl", ".ndjson", ".eval")
SUFFIXES = (*_READERS, ".eval")
WORKBOOKS = {suffix for suffix, reader in _READERS.items() if reader == "workbook"}
DATABASES = {suffix for suffix, reader in _READERS.items() if reader == "duckdb_file"}


def name_of(path: Path) -> str | None:
    """A file's name without its format's suffix, or None where no reader takes the file."""
    suffix = suffix_of(path)
    return _unpacked_name(path)[: -len(suffix)] if suffix else None


def load(
    con: Connection,
    source: object,
    *,
    shown: str,
    expected: Collection[str],
    role: Role = "predictions",
    options: ReaderOptions | None = None,
    answers: Answers | None = None,
) -> Loaded:
    """The rows of a path, or of a Polars, pandas or Arrow table.

    `shown` names the source in errors. `expected` holds column keys that it probably has: they
    help to find the header, and none is required.
    """
    hints = Hints(
        shown, frozenset(expected), role, options or ReaderOptions(), answers or Answers()
    )
    if not isinstance(source, Path):
        from fourcounts.ingest.readers import frames

        return frames.read(con, source, hints)

    suffix = suffix_of(source)
    if source.suffix.lower() == ".numbers":
        raise hints.refusal("a Numbers spreadsheet cannot be read. Save it as .xlsx or CSV.")
    if suffix is None:
        raise hints.refusal(
            f"this kind of file cannot be read. Save it as one of: {', '.join(SUFFIXES)}."
        )
    try:
        with compressed.unpacked(source, hints) as path:
            return _read(con, path, suffix, hints)
    except OSError as error:
        raise InputError(
            f"{shown}: the file cannot be read ({error.strerror or error}). "
            "Check its path and permissions, and that no other program has it locked."
        ) from error


def _read(con: Connection, path: Path, suffix: str, hints: Hints) -> Loaded:
    if suffix in _TOOL_SUFFIXES:
        from fourcounts.ingest.readers import tools

        if (recognised := tools.read(con, path, hints)) is not None:
            return recognised
    if suffix not in _READERS:
        raise hints.refusal(
            "this is not an Inspect AI log, or it is damaged or cut short. "
            "Export it again, or give it the suffix of its real format."
        )
    reader = importlib.import_module(f"{__name__}.{_READERS[suffix]}")
    loaded: Loaded = reader.read(con, path, hints)
    return loaded


def _unpacked_name(path: Path) -> str:
    return path.stem if path.suffix.lower() == compressed.SUFFIX else path.name


def suffix_of(path: Path) -> str | None:
    """That of its format, in lower case and without any .gz."""
    name = _unpacked_name(path).lower()
    return next((suffix for suffix in SUFFIXES if name.endswith(suffix) and name != suffix), None)
