"""Mirrors the warehouse's tables to each target under `publish` in sources.yaml.

It only reads the warehouse. What each target holds is noted beside the manifest, not in it, so
that a publication leaves the warehouse current.
"""

import contextlib
import functools
import json
from pathlib import Path

from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing
from fourcounts.base.project import Project
from fourcounts.base.text import printable, suggestion
from fourcounts.ingest.settings import Target, read_settings
from fourcounts.publishing import database, parquet
from fourcounts.publishing.contents import Contents, Destination
from fourcounts.remote.calls import Call, RemoteError, attempt
from fourcounts.store.fingerprints import fingerprint
from fourcounts.warehouse import catalog
from fourcounts.warehouse.attaching import attach


def targets(project: Project) -> dict[str, Target]:
    """By a fingerprint of their settings. None while sources.yaml is refused: a run says why."""
    with contextlib.suppress(OSError, InputError):
        return _targets(project, project.sources.read_bytes())
    return {}


@functools.lru_cache(maxsize=8)
def _targets(project: Project, _content: bytes) -> dict[str, Target]:
    return {fingerprint(target): target for target in read_settings(project).publish}


def held(project: Project) -> dict[str, str]:
    """By target, the publication that it was last seen to hold."""
    try:
        return dict(json.loads(_path(project).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def verify(project: Project) -> None:
    """Takes off the record each target that no longer holds its publication, or does not say."""
    known = held(project)
    for key, target in targets(project).items():
        if key in known:
            ask = functools.partial(_destination(target).holds, project, target, known[key])
            try:
                is_held = attempt(ask, target.seconds)
            except RemoteError:
                is_held = False
            if not is_held:
                _note(project, key, None)


def publish(project: Project, key: str, target: Target, publication: str) -> str | None:
    """Returns what went wrong, and never raises."""

    def work(call: Call) -> None:
        for name in target.include:
            if name not in catalog.tables():
                known = [table.name for table in catalog.tables().values() if table.is_item_level]
                raise InputError(f"`include` has `{name}`, no table. {suggestion(name, known)}")
        with attach(project) as con:
            tables = [
                table
                for name, table in catalog.tables_in(con).items()
                if name in target.include or not catalog.tables()[name].is_item_level
            ]
            ((evaluation,),) = con.execute("SELECT name FROM rubric").fetchall()
            contents = Contents(publication, evaluation, con, tables)
            _destination(target).write(project, target, contents, call)

    try:
        attempt(work, target.seconds)
    except RemoteError as error:
        return (
            f"Nothing was published to {shown(target)}: {error} The local warehouse is up to "
            "date, and the next run tries again."
        )
    _note(project, key, publication)
    return None


def shown(target: Target) -> str:
    return printable(target.shown + f", schema {target.schema_name}" * bool(target.schema_name))


def _destination(target: Target) -> Destination:
    return database if target.database else parquet


def _note(project: Project, key: str, publication: str | None) -> None:
    found = held(project) | {key: publication}
    kept = {name: found[name] for name in targets(project) if found.get(name)}
    with replacing(_path(project)) as temporary:
        temporary.write_text(json.dumps(kept), "utf-8")


def _path(project: Project) -> Path:
    return project.store / "publications.json"
