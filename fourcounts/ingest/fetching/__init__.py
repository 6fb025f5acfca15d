"""Copies what a bucket or a query holds into the store, where it is read like any file.

Only `fetch` and `news` call out. To add a kind of source, write a `Lister`, and choose it in
`_lister`.
"""

import functools
import re
from pathlib import Path

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.ingest import copies
from fourcounts.ingest.copies import Lister
from fourcounts.ingest.settings import Location, read_settings
from fourcounts.remote.calls import Call, RemoteError, attempt
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.store import Progress, quiet


def fetch(project: Project, progress: Progress = quiet) -> None:
    """Brings every copy up to date, or notes why it cannot. The caller holds the store's lock."""
    for location in read_settings(project).remote():
        progress(f"Looking at {location.shown}")
        folder = copies.folder_of(project, location)
        index = copies.sound(folder)
        try:
            index = copies.indexed(folder, _list(project, location, folder), index)
        except RemoteError as error:
            index.problem = str(error)
        copies.save(folder, index)
    copies.prune(project)


def news(project: Project) -> str:
    """A fingerprint of what `fetch` would find changed, or nothing. It downloads no object."""
    found: list[tuple[str, dict[str, str]]] = []
    for location in read_settings(project).remote():
        known = copies.read(copies.folder_of(project, location))
        try:
            versions = {item.name: item.version for item in _list(project, location, None)}
        except RemoteError:
            found += [(location.key, {})] * (not known.problem)
            continue
        if known.problem or versions != {item.name: item.version for item in known.items}:
            found.append((location.key, versions))
    return fingerprint(found) if found else ""


def download(location: Location, folder: Path) -> list[copies.Item]:
    """For a command that has no evaluation folder."""
    try:
        return _list(Project(Path.cwd()), location, folder)
    except RemoteError as error:
        problem = str(error).replace("its entry in sources.yaml", "the URL")
        problem = re.sub(", or (remove the entry from sources.yaml|raise `timeout`)", "", problem)
    raise InputError(f"{location.shown}: {problem}")


def _list(project: Project, location: Location, folder: Path | None) -> list[copies.Item]:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    lister = functools.partial(_lister(location), project, location, folder)

    def work(call: Call) -> list[copies.Item]:
        if not (items := lister(call)):
            nothing = "its query gives no rows" if location.database else "nothing is there"
            raise InputError(f"{nothing}. Correct it, or remove the entry from sources.yaml.")
        return items

    return attempt(work, location.seconds)


def _lister(location: Location) -> Lister:
    if location.database:
        from fourcounts.ingest.fetching.queries import list_batches

        return list_batches
    from fourcounts.ingest.fetching.objects import list_objects

    return list_objects
