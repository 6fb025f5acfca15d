"""Scores what the warehouse does not hold, such as an earlier revision, in memory."""

import contextlib
from collections.abc import Iterator

from fourcounts.database import Connection, connect
from fourcounts.errors import InputError
from fourcounts.ingest import references
from fourcounts.project import Project
from fourcounts.scoring import results
from fourcounts.scoring.plan import Pair
from fourcounts.store.manifest import Manifest
from fourcounts.store.objects import Objects
from fourcounts.store.store import Store, writing
from fourcounts.warehouse.build import build
from fourcounts.warehouse.selection import ModelRef


@contextlib.contextmanager
def scratch(project: Project) -> Iterator[Store]:
    """A copy of the store that keeps nothing, except a record of any new look at the test split."""
    with writing(project) as real:
        con = connect()
        objects = Objects(con, project.store / "objects", durable=False)
        copy = Store(real.manifest.model_copy(deep=True), con, objects)
        yield copy
        real.manifest.looks, real.manifest.seals = copy.manifest.looks, copy.manifest.seals
        real.commit()


def pair_of(manifest: Manifest, model: ModelRef, reference: str) -> Pair:
    if manifest.rubric_verdict.refused or not references.is_usable(manifest, reference):
        raise InputError(
            f"`{model}` cannot be scored on {reference} while the rubric or those references are "
            "refused or unchecked. Run `fourcounts run`, and put right what it reports."
        )
    revisions = {revision.number: revision for revision in manifest.models[model.name].revisions}
    return Pair(model.name, reference, revisions[model.revision])


def rescored(project: Project, model: ModelRef, reference: str) -> Connection:
    """A warehouse in memory that holds one revision's results under the rubric in force."""
    with scratch(project) as store:
        manifest = store.manifest
        pair = pair_of(manifest, model, reference)
        manifest.results, manifest.history = [], []
        results.score(store, [pair])
        store.con.execute("ATTACH ':memory:' AS warehouse")
        build(store, {result.verdict.fingerprint for result in manifest.results})
    return store.con
