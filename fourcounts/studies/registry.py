"""Every study, and how their tables are kept current."""

from collections.abc import Iterator

from fourcounts.deciding.question import can_score
from fourcounts.sql import literal
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.studies import behaviour, label_quality, response_theory
from fourcounts.studies.study import Study

STUDIES = (*label_quality.STUDIES, *response_theory.STUDIES, *behaviour.STUDIES)


def pending(manifest: Manifest) -> list[Study]:
    return [study for study in STUDIES if any(_due(manifest, study))]


def update(store: Store, study: Study) -> None:
    """A study keeps its last tables for a version that is refused."""
    manifest = store.manifest
    for reference, target in list(_due(manifest, study)):
        if target:
            store.progress(f"Studying {study.name.replace('_', ' ')} on {reference}")
            keys = f"{literal(reference)} AS reference_version, "
            keys += f"{literal(store.rubric.version)} AS rubric_version"
            for table, query in study.compute(store, reference).items():
                store.objects.write(target, table, f"SELECT {keys}, * FROM ({query})")
            manifest.studies.setdefault(study.name, {})[reference] = target
        else:
            del manifest.studies[study.name][reference]
        store.commit()


def stored_tables(manifest: Manifest) -> dict[str, list[str]]:
    """The objects behind each study's tables."""
    return {
        table: list(manifest.studies.get(study.name, {}).values())
        for study in STUDIES
        for table in study.tables
    }


def _due(manifest: Manifest, study: Study) -> Iterator[tuple[str, str | None]]:
    stored = manifest.studies.get(study.name, {})
    yield from ((name, None) for name in stored if name not in manifest.references)
    for name in manifest.references:
        if can_score(manifest, name) and (target := _target(manifest, study, name)) != stored.get(
            name
        ):
            yield name, target


def _target(manifest: Manifest, study: Study, reference: str) -> str | None:
    if (inputs := study.inputs(manifest, reference)) is None:
        return None
    terms, source = manifest.in_force, code()
    rubric = (
        terms.sha256,
        terms.scores_test,
        terms.rubric.version,
        terms.rubric.labels,
        terms.rubric.slices,
    )
    batches = {name: part.object for name, part in manifest.references[reference].batches.items()}
    return fingerprint(study.name, reference, batches, inputs, rubric, source)
