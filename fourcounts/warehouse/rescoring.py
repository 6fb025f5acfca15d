"""Scores what the warehouse does not hold, such as an earlier revision, in memory."""

import contextlib
from collections.abc import Iterator

from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.database import Connection, connect
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.deciding import standings
from fourcounts.deciding.question import is_stale, job_of, required_job
from fourcounts.scoring import plan, results
from fourcounts.store.objects import Objects
from fourcounts.store.store import Store, writing
from fourcounts.warehouse import publish
from fourcounts.warehouse.build import build


@contextlib.contextmanager
def scratch(project: Project) -> Iterator[Store]:
    """A copy of the store. All that it keeps are its gates' verdicts and its looks at test."""
    with writing(project) as real:
        con = connect()
        objects = Objects(con, project.store / "objects", durable=False)
        copy = Store(real.manifest.model_copy(deep=True), con, objects)
        yield copy
        kept = ("gates", "looks", "seals")
        if any(getattr(real.manifest, name) != getattr(copy.manifest, name) for name in kept):
            real.manifest = real.manifest.model_copy(
                update={n: getattr(copy.manifest, n) for n in kept}
            )
            publish.publish(real, project)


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
        manifest.results, manifest.history, manifest.standings = [], [], {}
        results.score_unchecked(store, list(settled.values()))
        if not model:
            standings.update(store, [question.reference])
        store.con.execute("ATTACH ':memory:' AS warehouse")
        build(store, {m.name for m in settled if not is_stale(manifest, m)})
    return store.con
