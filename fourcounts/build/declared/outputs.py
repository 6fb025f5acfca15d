"""The stages that publish."""

from collections.abc import Sequence
from dataclasses import replace

from fourcounts import publishing
from fourcounts.base.files import signature
from fourcounts.build import reporting
from fourcounts.build.declared.results import GATES, SCORES, gate_key
from fourcounts.build.declared.revising import REVISIONS
from fourcounts.build.planner import Survey
from fourcounts.build.stage import WHOLE, Build, Key, Record, Stage
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.objects import file_name
from fourcounts.store.store import Store
from fourcounts.warehouse import publish
from fourcounts.warehouse.holdings import Holdings

WAREHOUSE = "warehouse"


def holdings_of(build: Build) -> Holdings:
    """What the store holds, and which of it is current for the files as they were last read."""
    survey, found = Survey(replace(build, terms=None, sources=None)), Holdings()
    for stage in build.stages:
        for key, record in survey.records[stage.name].items():
            for name, table in record.objects:
                if table in stage.tables:
                    is_current = survey.states[stage.name][key] == "current"
                    found.tables.setdefault(table, {})[name] = is_current
        found.tables |= {table: found.tables.get(table, {}) for table in stage.tables}
    found.results = {(key.detail, key.reference) for key in survey.keys(SCORES, "current")}
    found.series = {(key.detail, key.reference) for key in survey.keys(REVISIONS, "current")}
    gates = set(survey.keys(GATES, "current"))
    found.gates = [run for run in build.manifest.gates if gate_key(run) in gates]
    return found


def needed_objects(build: Build) -> set[str]:
    """The files of the store that some record names, and the annotations that were accepted."""
    records = (record for stage in build.stages for record in stage.records(build).values())
    judged = (part for parts in build.manifest.annotations.values() for part in parts.values())
    found = {file_name(part.object, "annotations") for part in judged}
    return found.union(*(record.files for record in records))


def _warehouse_records(build: Build) -> dict[Key, Record]:
    manifest, project = build.manifest, build.project
    history = [(e.result.object, "scorecard") for e in manifest.history if e.result.object]
    is_intact = project and publish.is_intact(manifest, project)
    return {WHOLE: Record(manifest.published.fingerprint if is_intact else "", history)}


def warehouse_of(stages: Sequence[Stage]) -> Stage:
    read = {name for stage in stages for name in stage.reads}
    return Stage(
        name=WAREHOUSE,
        about="warehouse.duckdb, built anew from the store and swapped in whole.",
        reads=tuple(stage.name for stage in stages if stage.name not in read),
        inputs=lambda build: {
            WHOLE: publish.inputs_of(build.manifest, build.project)
            if build.project and build.manifest.terms
            else None
        },
        records=_warehouse_records,
        run=lambda store, build, _: publish.publish(store, build.folder, holdings_of(build)),
        always_follows=True,
    )


REPORT = Stage(
    name="report",
    about="report.html, made from the warehouse. A failure to write it is a warning.",
    reads=(WAREHOUSE,),
    inputs=lambda build: {WHOLE: signature(build.project.warehouse) if build.project else None},
    records=lambda build: {WHOLE: Record(reporting.made_from(build.project) or "")},
    run=lambda _, build, __: build.warnings.extend(reporting.refresh(build.folder)),
    always_follows=True,
)


def _publication_inputs(build: Build) -> dict[Key, str | None]:
    published = build.manifest.published.fingerprint
    return {
        Key(detail=key): fingerprint(published, key) if published else None
        for key in (publishing.targets(build.project) if build.project else ())
    }


def _publication_records(build: Build) -> dict[Key, Record]:
    keys = _publication_inputs(build)
    held = publishing.held(build.folder) if keys else {}
    return {key: Record(held[key.detail]) for key in keys if key.detail in held}


def _mirror(store: Store, build: Build, keys: list[Key]) -> None:
    inputs = _publication_inputs(build)
    for name, target in publishing.targets(build.folder).items():
        if (key := Key(detail=name)) in keys:
            store.progress(f"Publishing to {publishing.shown(target)}")
            if failure := publishing.publish(build.folder, name, target, str(inputs[key])):
                build.failures[name] = failure


PUBLICATION = Stage(
    name="publication",
    about="The result tables, mirrored to each target under `publish` in sources.yaml.",
    reads=(WAREHOUSE,),
    inputs=_publication_inputs,
    records=_publication_records,
    run=_mirror,
    calls_out=True,
)
