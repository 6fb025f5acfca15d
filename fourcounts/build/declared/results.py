"""The stages that compute figures and verdicts from checked inputs."""

from functools import partial

from fourcounts.build import arrivals, gating
from fourcounts.build.declared.inputs import PREDICTIONS, REFERENCES
from fourcounts.build.stage import WHOLE, Build, Key, Record, Stage, Use
from fourcounts.deciding import standings, verdict_log
from fourcounts.scoring import plan, results
from fourcounts.store.manifest import GateRun, Manifest
from fourcounts.store.store import Store
from fourcounts.studies import changes, pool_estimates, registry
from fourcounts.studies.study import Study
from fourcounts.validation import predictions, references


def _score_inputs(build: Build) -> dict[Key, str | None]:
    """A key's `detail` is the name that gets the scorecard: the model's, or its tuned form's."""
    manifest = build.manifest
    if not manifest.terms:
        return {}
    forms = plan.entrants(manifest)
    forms |= {name: name for name in predictions.names(manifest) if name not in forms.values()}
    found: dict[Key, str | None] = {
        Key(source, version, form): None
        for version in references.names(manifest)
        for form, source in forms.items()
    }
    return found | {
        Key(pair.source, pair.reference, pair.model): plan.inputs_of(manifest, pair)
        for pair in plan.usable_pairs(manifest)
    }


def _score_records(build: Build) -> dict[Key, Record]:
    """Where the last try failed a check, the result before it keeps its objects."""
    manifest, found = build.manifest, {}
    sources = plan.entrants(manifest) if manifest.terms else {}
    for r in manifest.results:
        objects = [(r.object, table) for table in results.TABLES] if r.object else []
        objects += [(name, "references") for name in r.reference_objects]
        found[Key(sources.get(r.model), r.reference, r.model)] = Record(
            r.verdict.fingerprint, objects, uses=[Use(r.reference, r.model, r.revision)]
        )
    for failure in manifest.failures:
        key = Key(sources.get(failure.model), failure.reference, failure.model)
        last = found.get(key, Record("", uses=[Use(failure.reference, failure.model)]))
        found[key] = Record(failure.verdict.fingerprint, last.objects, True, last.uses)
    return found


def _score(store: Store, build: Build, keys: list[Key]) -> None:
    pairs = [
        plan.pair_of(store.manifest, str(form), str(source), None, str(version))
        for source, version, form in keys
    ]
    results.score(store, pairs, build.workers)


def _discard_score(manifest: Manifest, key: Key) -> None:
    pair = key.detail, key.reference
    manifest.results = [r for r in manifest.results if (r.model, r.reference) != pair]
    manifest.failures = [f for f in manifest.failures if (f.model, f.reference) != pair]


SCORES = Stage(
    name="scores",
    about="Each model's outcomes, counts, metrics and intervals on each reference version.",
    reads=(REFERENCES.name, PREDICTIONS.name),
    inputs=_score_inputs,
    records=_score_records,
    run=_score,
    discard=_discard_score,
    partitions=("model", "reference"),
    checks="scores",
    noun=("scored pair", "scored pairs"),
    is_narrowed=True,
)


def _by_version(objects: dict[str, str], tables: tuple[str, ...]) -> dict[Key, Record]:
    """Records whose objects are named by the fingerprint of their inputs."""
    return {
        Key(reference=version): Record(name, [(name, t) for t in tables], uses=[Use(version)])
        for version, name in objects.items()
    }


def _discard_ranking(manifest: Manifest, key: Key) -> None:
    del manifest.standings[str(key.reference)]


RANKINGS = Stage(
    name="rankings",
    about="The leader, every model's rank, and its paired comparison with the promoted model.",
    reads=(SCORES.name,),
    inputs=lambda build: {
        Key(reference=name): found for name, found in standings.inputs(build.manifest).items()
    },
    records=lambda build: _by_version(build.manifest.standings, standings.TABLES),
    run=lambda store, _, keys: standings.update(store, [str(key.reference) for key in keys]),
    discard=_discard_ranking,
    partitions=("reference",),
    tables=standings.TABLES,
    always_follows=True,
)


def _change_records(build: Build) -> dict[Key, Record]:
    return {
        Key(None, newer, step.older): Record(
            changes.recorded(step),
            [(step.changes, "reference_changes")]
            + [(name, "reference_impact") for name in step.impacts.values()],
            uses=[Use(newer), Use(step.older)],
        )
        for newer, step in build.manifest.steps.items()
    }


def _discard_step(manifest: Manifest, key: Key) -> None:
    del manifest.steps[str(key.reference)]


CHANGES = Stage(
    name="reference_changes",
    about="What each reference version changed, and how the labels alone moved each model.",
    reads=(SCORES.name,),
    inputs=lambda build: {
        Key(None, newer, older): changes.inputs_of(build.manifest, older, newer)
        for newer, older in changes.neighbours(build.manifest).items()
    },
    records=_change_records,
    run=lambda store, _, keys: changes.update(store, [str(key.reference) for key in keys]),
    discard=_discard_step,
    tables=("reference_changes",),
    noun=("comparison with another version", "comparisons with other versions"),
    always_follows=True,
)


def stage_of(study: Study) -> Stage:
    def discard(manifest: Manifest, key: Key) -> None:
        del manifest.studies[study.name][str(key.reference)]

    inputs, update = partial(registry.inputs, study), partial(registry.update, study)
    return Stage(
        name=study.name,
        about=study.about,
        reads=(SCORES.name if study.reads_scores else REFERENCES.name,),
        inputs=lambda build: {Key(reference=v): x for v, x in inputs(build.manifest).items()},
        records=lambda build: _by_version(build.manifest.studies.get(study.name, {}), study.tables),
        run=lambda store, _, keys: update(store, [str(key.reference) for key in keys]),
        discard=discard,
        checks=study.checks,
        tables=study.tables,
        always_follows=True,
    )


def gate_key(run: GateRun) -> Key:
    return Key(run.model, run.reference, f"{run.revision} {run.scope}")


def _gate_records(build: Build) -> dict[Key, Record]:
    return {
        gate_key(run): Record(
            run.fingerprint, uses=[Use(run.reference, *side) for side in verdict_log.sides(run)]
        )
        for run in build.manifest.gates
    }


def _discard_gate(manifest: Manifest, key: Key) -> None:
    manifest.gates = [run for run in manifest.gates if gate_key(run) != key]


GATES = Stage(
    name="gate_results",
    about="The promoted model under the rubric's gates, and each newly scored one against it.",
    reads=(SCORES.name, pool_estimates.STUDY.name),
    inputs=lambda build: {
        gate_key(run): verdict_log.inputs_now(build.manifest, run) for run in build.manifest.gates
    },
    records=_gate_records,
    run=lambda store, _, __: gating.gate_news(store),
    discard=_discard_gate,
    due=lambda manifest: [WHOLE] * gating.is_due(manifest),
    noun=("gate verdict", "gate verdicts"),
)

ARRIVALS = Stage(
    name="arrivals",
    about="Whether predictions keep arriving.",
    reads=(SCORES.name,),
    inputs=lambda build: {WHOLE: arrivals.inputs_of(build.manifest)},
    records=lambda build: {WHOLE: Record(build.manifest.arrivals_verdict.fingerprint)},
    run=lambda store, _, __: arrivals.check(store),
    asset=GATES.name,
    checks="arrivals",
)
