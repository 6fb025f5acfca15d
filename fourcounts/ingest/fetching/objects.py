"""The objects at a URL, or under it, or that a glob matches."""

import re
import time
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from fourcounts.base import globs
from fourcounts.base.errors import InputError
from fourcounts.base.files import TEMPORARY, replacing, sha256_of
from fourcounts.base.project import Project
from fourcounts.base.text import listing
from fourcounts.ingest.copies import Item
from fourcounts.ingest.settings import Location
from fourcounts.remote.calls import Call
from fourcounts.remote.stores import open_store
from fourcounts.store.fingerprints import fingerprint

ROUNDS = 3
_BLOCK_BYTES = 8 << 20
# What the stores call the things that change with an object's content.
_DIGESTS = ("etag", "md5hash", "content-md5", "crc32c", "generation", "sha", "blob_id")
_TIMES = ("lastmodified", "last_modified", "last-modified", "mtime", "modify", "updated", "created")

Info = dict[str, Any]


def list_objects(
    project: Project, location: Location, folder: Path | None, call: Call
) -> list[Item]:
    """It lists again after a download, and keeps only the copies of what has stayed the same."""
    url = call.secrets.in_url(location.path or "")
    system, path = open_store(call, project, url, location.storage_options)
    found, changed = _listing(system, path, call), []
    if folder is None:
        return [item for item, _ in found.values()]
    for _ in range(ROUNDS):
        due = {name: entry for name, entry in found.items() if not _is_held(folder, entry[0])}
        if any(_is_coarse(info) for _, info in due.values()):
            time.sleep(1)  # so that whatever is written after the download has a later time
        faults = {name: _download(system, *entry, folder, call) for name, entry in due.items()}
        after = _listing(system, path, call) if due else found
        changed = [n for n in due if n not in after or after[n][0].version != due[n][0].version]
        for name in changed:
            if due[name][0].file:
                (folder / due[name][0].file).unlink(missing_ok=True)
        if fault := next((e for name, e in faults.items() if e and name not in changed), None):
            raise fault
        if not changed:
            return [item for item, _ in found.values()]
        found = after
    subject = listing(filter(None, changed), 3) or "it"
    raise InputError(
        f"{subject} changed while it was read, {ROUNDS} times in a row. "
        "Run again once its writer has finished."
    )


def _is_held(folder: Path, item: Item) -> bool:
    return bool(item.file) and (folder / item.file).exists()


def _is_coarse(info: Info) -> bool:
    """Whether only a time in whole seconds tells its versions apart."""
    marks = {key.lower() for key, value in info.items() if value}
    return not marks & {*_DIGESTS} and not isinstance(info.get("mtime"), float)


def _listing(system: Any, path: str, call: Call) -> dict[str, tuple[Item, Info]]:
    """fsspec's own `glob` and `exists` pass over faults, and so would report a deletion."""

    def children(folder: Info) -> Iterator[tuple[str, bool, Info]]:
        call.tick()
        for info in system.ls(folder["name"], detail=True):
            if info["type"] == "link" or info.get("islink"):
                info = system.info(info["name"]) | {"name": info["name"]}
            name = info["name"].rstrip("/")
            if name.strip("/") != folder["name"].strip("/"):  # a folder's own marker
                is_folder = info["type"] == "directory" or name != info["name"]
                yield name.rpartition("/")[2], is_folder, info

    if re.match("https?://", path):  # where a ? opens a query, and nothing can be listed
        name = unquote(urlsplit(path).path)
        return {"": _entry("", system.info(path), name, name)}
    top, pattern = globs.split(path)
    try:
        info = {"name": top} if pattern else system.info(top)
    except FileNotFoundError:
        return {}
    if info.get("type", "directory") != "directory":
        return {"": _entry("", info, top, top)}
    try:
        found = list(globs.walk(info, pattern, children))
    except FileNotFoundError:
        return {}
    return {name: _entry(name, info, name, info["name"]) for name, info in found}


def _entry(name: str, info: Info, file_name: str, path: str) -> tuple[Item, Info]:
    """An object with no mark of its version gets no `file`, and so is downloaded every time."""
    known = (*_DIGESTS, *_TIMES)
    marks = {key: str(value) for key, value in info.items() if key.lower() in known and value}
    version = fingerprint(path, info.get("size"), marks)
    suffixes = "".join(PurePosixPath(file_name).suffixes[-2:])
    suffix = re.sub(r"[^\w.]", "_", suffixes, flags=re.ASCII)[-30:]
    item = Item(name=name, version=version, file=version + suffix if marks else "")
    return item, info | {"suffix": suffix}


def _download(system: Any, item: Item, info: Info, folder: Path, call: Call) -> Exception | None:
    """Returns its fault, which is none of the store's if the object was replaced meanwhile."""
    target = folder / (item.file or f"{TEMPORARY}{item.version}")
    try:
        with replacing(target) as temporary:
            call.tick()
            is_web = re.match("https?://", info["name"])  # where a server may know no ranges
            reading = {"block_size": 0} if is_web else {"cache_type": "none"}
            with system.open(info["name"], "rb", **reading) as theirs, temporary.open("wb") as ours:
                while block := theirs.read(_BLOCK_BYTES):
                    call.tick()
                    ours.write(block)
            call.tick()
            if info.get("size") not in (None, temporary.stat().st_size):
                raise OSError(f"{item.name or 'the object'} came cut short")
    except Exception as error:  # each store has its own for an object that has changed
        if call.is_abandoned or isinstance(error, PermissionError):
            raise
        return error
    if not item.file:
        item.file = f"{sha256_of(target)}{info['suffix']}"
        if not (folder / item.file).exists():
            target.replace(folder / item.file)
    return None
