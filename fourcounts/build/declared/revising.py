"""The stages that follow a model from revision to revision."""

from fourcounts.build.declared.results import SCORES
from fourcounts.build.stage import Build, Key, Record, Stage, Use
from fourcounts.scoring import earlier_revisions, plan
from fourcounts.store.manifest import Manifest
from fourcounts.studies import habits, revisions


def _key(manifest: Manifest, model: str, reference: str) -> Key:
    """As in `scores`."""
    return Key(plan.source_of(manifest, model), reference, model)


def _series_records(build: Build) -> dict[Key, Record]:
    found = {}
    for series in build.manifest.series:
        own = series.revisions
        objects = [(each.object, table) for each in own for table in earlier_revisions.TABLES]
        objects += [(name, "references") for each in own for name in each.reference_objects]
        uses = [Use(series.reference, series.model, each.revision) for each in own]
        key = _key(build.manifest, series.model, series.reference)
        found[key] = Record(series.fingerprint, objects, uses=uses)
    return found


def _discard_series(manifest: Manifest, key: Key) -> None:
    pair = key.detail, key.reference
    manifest.series = [s for s in manifest.series if (s.model, s.reference) != pair]


REVISIONS = Stage(
    name="revision_scores",
    about="Every revision of each model on today's labels, and against the revision before.",
    reads=(SCORES.name,),
    inputs=lambda build: {
        _key(build.manifest, *subject): found
        for subject, found in revisions.inputs(build.manifest).items()
    },
    records=_series_records,
    run=lambda store, _, keys: revisions.update(
        store, [(str(key.detail), str(key.reference)) for key in keys]
    ),
    discard=_discard_series,
    always_follows=True,
)


def _discard_habits(manifest: Manifest, key: Key) -> None:
    del manifest.habits[str(key.reference)]


HABITS = Stage(
    name="habits",
    about="Whether label edits, or many revisions on few items, flatter a model.",
    reads=(SCORES.name, REVISIONS.name),
    inputs=lambda build: {
        Key(reference=name): found for name, found in habits.inputs(build.manifest).items()
    },
    records=lambda build: {
        Key(reference=name): Record(verdict.fingerprint, uses=[Use(name)])
        for name, verdict in build.manifest.habits.items()
    },
    run=lambda store, _, keys: habits.check(store, [str(key.reference) for key in keys]),
    discard=_discard_habits,
    asset=REVISIONS.name,
    checks="habits",
    always_follows=True,
)
