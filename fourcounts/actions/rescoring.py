"""Scores what the warehouse does not hold, such as an earlier revision, in memory."""

import contextlib
from collections.abc import Iterator

from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.database import Connection, connect
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.build.changing import changing
from fourcounts.build.declared.outputs import holdings_of
from fourcounts.build.stage import Build
from fourcounts.build.stages import STAGES
from fourcounts.deciding import standings
from fourcounts.deciding.question import is_stale, job_of, required_job
from fourcounts.scoring import plan, results
from fourcounts.store.manifest import Manifest
from fourcounts.store.objects import Objects
from fourcounts.store.store import Store, locked, read_manifest
from fourcounts.warehouse.build import Warehouse

_KEPT = ("looks", "seals")


@contextlib.contextmanager
def scratch(project: Project) -> Iterator[Store]:
    """A copy of the store. All that it keeps are its looks at test."""
    with locked(project):
        manifest = read_manifest(project)
        copy = copy_of(project, manifest)
        yield copy
        if any(getattr(manifest, name) != getattr(copy.manifest, name) for name in _KEPT):
            with changing(project) as store:
                keep_looks(copy, store)


def copy_of(project: Project, manifest: Manifest) -> Store:
    con = connect()
    objects = Objects(con, project.store / "objects", durable=False)
    return Store(manifest.model_copy(deep=True), con, objects)


def keep_looks(copy: Store, store: Store) -> None:
    for name in _KEPT:
        setattr(store.manifest, name, getattr(copy.manifest, name))


def rescored(project: Project, model: ModelRef | None, question: Question) -> Connection:
    """A warehouse in memory, for one revision or else every model, on the question's batches."""
    with scratch(project) as store:
        manifest = store.manifest
        if model:
            settled = {model: required_job(store, model, question)}
        else:
            scored = [r for r in manifest.results if r.reference == question.reference and r.object]
            models = [
                ModelRef(r.model, r.revision, True)
                for r in scored
                if r.model in plan.entrants(manifest)
            ]
            settled = {m: job for m in models if (job := job_of(store, m, question)).batches}
            if not settled:
                raise InputError(
                    f"No model has predictions for {question.reference} in those batches."
                )
        # The studies are not made again, so they are of other batches or revisions.
        holdings = holdings_of(Build(STAGES, manifest))
        field = {m.name: job for m, job in settled.items() if not is_stale(manifest, m)}
        holdings.results = {(name, question.reference) for name in field}
        manifest.results, manifest.history, manifest.series = [], [], []
        results.score_unchecked(store, list(settled.values()))
        ranked = {"rescored": True} if field and not model else {}
        for name in ranked:
            standings.rank(store, question.reference, field, name)
        holdings.tables |= dict.fromkeys(standings.TABLES, ranked)
        Warehouse(store, holdings).make_all()
    return store.con
