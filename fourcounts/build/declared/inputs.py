"""The stages that read the folder, and check what they read."""

from collections.abc import Iterable
from dataclasses import replace

from fourcounts.build.stage import WHOLE, Build, Key, Record, Stage
from fourcounts.ingest import files
from fourcounts.store.manifest import Kind, Manifest, Part, Verdict
from fourcounts.store.store import Store
from fourcounts.validation import label_edits, predictions, references, terms


def _checked(verdict: Verdict, kind: Kind, parts: Iterable[Part]) -> Record:
    return Record(verdict.fingerprint, [(part.object, kind) for part in parts], verdict.refused)


def _rubric_inputs(build: Build) -> dict[Key, str | None]:
    recorded = build.manifest.rubric_verdict.fingerprint
    return {WHOLE: terms.inputs_of(*build.terms) if build.terms else recorded}


def _adopt(store: Store, build: Build, _: list[Key]) -> None:
    assert build.terms
    terms.adopt(store, *build.terms, hold_back=build.holds_back)


RUBRIC = Stage(
    name="rubric",
    about="The rubric in force, checked against rubric.lock.",
    reads=(),
    inputs=_rubric_inputs,
    records=lambda build: {WHOLE: _checked(build.manifest.rubric_verdict, "references", ())},
    run=_adopt,
    checks="rubric",
)


def _file_inputs(build: Build) -> dict[Key, str | None]:
    """Telling whether a file changed takes its bytes, so `files.changed` does the comparing."""
    manifest = build.manifest
    found = {key: file.verdict.fingerprint for key, file in manifest.files.items()}
    if build.sources is not None and not manifest.rubric_verdict.refused:
        found |= dict.fromkeys(files.deleted(manifest, build.sources), "deleted")
        found |= {source.key: "changed" for source in files.changed(manifest, build.sources)}
    return {Key(detail=key): state for key, state in found.items()}


def _file_records(build: Build) -> dict[Key, Record]:
    return {
        Key(detail=key): _checked(file.verdict, file.kind, file.parts.values())
        for key, file in build.manifest.files.items()
    }


def _read_again(manifest: Manifest, key: Key) -> None:
    manifest.files[str(key.detail)].verdict.fingerprint = ""


FILES = Stage(
    name="input_files",
    about="Each new or changed file, stored as text. Adds a partition for each name found.",
    reads=(RUBRIC.name,),
    inputs=_file_inputs,
    records=_file_records,
    run=lambda store, build, _: files.read_changed(store, build.sources or ()),
    discard=_read_again,
    checks="files",
)


def _reference_records(build: Build) -> dict[Key, Record]:
    manifest, found = build.manifest, {}
    for name in filter(manifest.references.__contains__, references.names(manifest)):
        version = manifest.references[name]
        parts = (*version.batches.values(), *version.as_read.values())
        record = _checked(version.verdict, "references", parts)
        designs = [(design, "design") for design in version.designs.values()]
        edits = [(each.object, label_edits.TABLE) for each in version.edits if each.object]
        found[Key(reference=name)] = replace(record, objects=[*record.objects, *designs, *edits])
    return found


def _check_again(manifest: Manifest, key: Key) -> None:
    manifest.references[str(key.reference)].verdict.fingerprint = ""


REFERENCES = Stage(
    name="reference_items",
    about="Each reference version's items, checked against the rubric and the seals.",
    reads=(FILES.name,),
    inputs=lambda build: {
        Key(reference=name): references.inputs_of(build.manifest, name)
        for name in references.names(build.manifest)
    },
    records=_reference_records,
    run=lambda store, _, keys: references.check(store, [str(key.reference) for key in keys]),
    discard=_check_again,
    partitions=("reference",),
    checks="references",
)


def _prediction_records(build: Build) -> dict[Key, Record]:
    manifest, found = build.manifest, {}
    for name in filter(manifest.models.__contains__, predictions.names(manifest)):
        model = manifest.models[name]
        shards = (part for revision in model.revisions for part in revision.shards.values())
        found[Key(name)] = _checked(model.verdict, "predictions", shards)
    return found


PREDICTIONS = Stage(
    name="predictions",
    about="Each model's newest revision that passed its checks.",
    reads=(FILES.name,),
    inputs=lambda build: {
        Key(name): predictions.inputs_of(build.manifest, name)
        for name in predictions.names(build.manifest)
    },
    records=_prediction_records,
    run=lambda store, _, keys: predictions.check(store, [str(key.model) for key in keys]),
    partitions=("model",),
    checks="predictions",
    is_narrowed=True,
)
