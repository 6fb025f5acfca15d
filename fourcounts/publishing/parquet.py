"""Publishes a folder of Parquet files, and then the marker that names it.

An object store can replace only one object at a time, so no table is ever overwritten.
"""

import contextlib
import json
import re
import tempfile
import uuid
from pathlib import Path
from typing import Any

from fourcounts.base import globs
from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing, sync_file
from fourcounts.base.project import Project
from fourcounts.ingest.settings import Target, read_settings
from fourcounts.publishing.contents import Contents
from fourcounts.remote.calls import Call
from fourcounts.remote.stores import open_store
from fourcounts.sql import identifier, literal
from fourcounts.store.manifest import KINDS

MARKER = "latest.json"
_FOLDER = re.compile(r"\d{8}T\d{6}Z-[0-9a-f]{8}")
_BLOCK_BYTES = 8 << 20


def holds(project: Project, target: Target, publication: str, call: Call) -> bool:
    system, top = _open(project, target, call)
    marker = _marker(system, top)
    if marker.get("publication") != publication:
        return False
    there = _names(system, f"{top}/{marker['folder']}")
    return all(f"{name}.parquet" in there for name in marker["tables"])


def write(project: Project, target: Target, contents: Contents, call: Call) -> None:
    system, top = _open(project, target, call)
    _refuse_inputs(project, target)
    earlier = _marker(system, top)
    contents.refuse_another(earlier.get("evaluation"), f"delete {MARKER}")
    previous = earlier.get("folder")
    folder = f"{contents.time:%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:8]}"
    is_local = getattr(system, "local_file", False)
    if not _is_bucket(system):
        system.makedirs(f"{top}/{folder}", exist_ok=True)
    tables = {}
    with tempfile.TemporaryDirectory(prefix="fourcounts-") as scratch:
        file = Path(scratch, "table.parquet")
        for table in contents.tables:
            copy = f"COPY (FROM {identifier(table.name)}) TO {literal(str(file))} (FORMAT parquet)"
            ((n_rows,),) = contents.con.execute(copy).fetchall()
            path = f"{folder}/{table.name}.parquet"
            call.tick()
            with file.open("rb") as ours, system.open(f"{top}/{path}", "wb") as theirs:
                while block := ours.read(_BLOCK_BYTES):
                    theirs.write(block)
                    call.tick()
            if is_local:
                sync_file(Path(top, path))
            tables[table.name] = {"path": path, "n_rows": n_rows}
    marker = {
        "publication": contents.publication,
        "published_at": f"{contents.time:%Y-%m-%dT%H:%M:%SZ}",
        "evaluation": contents.evaluation,
        "folder": folder,
        "tables": tables,
    }
    text = json.dumps(marker, indent=2).encode()
    call.tick()
    if is_local:
        with replacing(Path(top, MARKER)) as temporary:
            temporary.write_bytes(text)
    else:
        system.pipe_file(f"{top}/{MARKER}", text)
    # The one before stays, for a reader who has just read its marker.
    with contextlib.suppress(OSError):  # a key may be allowed to write, and not to delete
        for name in filter(_FOLDER.fullmatch, _names(system, top) - {folder, previous}):
            call.tick()
            system.rm(f"{top}/{name}", recursive=True)


def _open(project: Project, target: Target, call: Call) -> tuple[Any, str]:
    url = call.secrets.in_url(target.path or "")
    system, top = open_store(call, project, url, target.storage_options)
    return system, top.rstrip("/")


def _is_bucket(system: Any) -> bool:
    """It has no folders, and making one would make the bucket that a slip has named."""
    return bool(system.async_impl)


def _names(system: Any, folder: str) -> set[str]:
    return {path.rstrip("/").rpartition("/")[2] for path in system.ls(folder, detail=False)}


def _marker(system: Any, top: str) -> dict[str, Any]:
    try:
        marker = json.loads(system.cat_file(f"{top}/{MARKER}"))
    except FileNotFoundError:
        return {}
    except ValueError:
        marker = None
    if not isinstance(marker, dict) or not {"publication", "folder", "tables"} <= marker.keys():
        raise InputError(f"its {MARKER} is not one of fourcounts'. Move it, or name another path.")
    return marker


def _refuse_inputs(project: Project, target: Target) -> None:
    """What is written among the inputs would be read as one."""

    def place(path: str) -> str:
        path = path.removeprefix("file://")
        return path.rstrip("/") if "://" in path else project.resolve(path).resolve().as_posix()

    settings = read_settings(project)
    read = [entry.path for kind in KINDS for entry in settings.entries(kind).values()]
    written = f"{place(target.path or '')}/20000101T000000Z-00000000/scorecard.parquet"
    for path in (*KINDS, "warehouse", "expectations", *filter(None, read)):
        top, pattern = globs.split(path)
        rest = written.removeprefix(f"{place(top)}/")
        if rest != written and globs.takes(pattern, rest):
            raise InputError("it lies among the evaluation's own files. Name another path.")
