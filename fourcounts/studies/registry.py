"""Every study, and how their tables are kept current."""

from collections.abc import Iterable

from fourcounts.sql import literal
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.studies import behaviour, label_quality, pool_estimates, response_theory
from fourcounts.studies.study import Study
from fourcounts.validation import references

STUDIES = (
    *label_quality.STUDIES,
    *response_theory.STUDIES,
    *behaviour.STUDIES,
    pool_estimates.STUDY,
)


def inputs(study: Study, manifest: Manifest) -> dict[str, str | None]:
    """The fingerprint of each version that it has something to say of.

    A study keeps its last tables for a version that is refused.
    """
    stored = manifest.studies.get(study.name, {})
    found: dict[str, str | None] = {}
    for name in references.accepted(manifest):
        if not references.is_usable(manifest, name):
            found |= {name: None} if name in stored else {}
        elif target := _target(manifest, study, name):
            found[name] = target
    return found


def update(study: Study, store: Store, versions: Iterable[str]) -> None:
    for reference in versions:
        store.progress(f"Studying {study.name.replace('_', ' ')} on {reference}")
        target = str(_target(store.manifest, study, reference))
        keys = f"{literal(reference)} AS reference_version, "
        keys += f"{literal(store.rubric.version)} AS rubric_version"
        for table, query in study.compute(store, reference).items():
            store.objects.write(target, table, f"SELECT {keys}, * FROM ({query})")
        store.manifest.studies.setdefault(study.name, {})[reference] = target
        store.commit()


def _target(manifest: Manifest, study: Study, reference: str) -> str | None:
    if (own := study.inputs(manifest, reference)) is None:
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
    return fingerprint(study.name, reference, batches, own, rubric, source)
