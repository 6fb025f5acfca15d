"""Adds each item's difficulty group to its reference row. Predictions take no part."""

from collections.abc import Mapping
from typing import Any

from fourcounts.base.text import column_key, natural_key
from fourcounts.rubric.difficulty import CONTRADICTORY, Difficulty
from fourcounts.store import renaming
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Part
from fourcounts.store.store import Store


def annotated_version(manifest: Manifest, version: str) -> str | None:
    """A version with no annotations of its own has those of the nearest one before it."""
    names = manifest.annotations.keys() | manifest.names_in_files("annotations")
    earlier = (name for name in names if natural_key(name) <= natural_key(version))
    return max(earlier, key=natural_key, default=None)


def annotations_of(manifest: Manifest, version: str) -> list[Part]:
    return list(manifest.annotations.get(annotated_version(manifest, version) or "", {}).values())


def needs_annotations(manifest: Manifest) -> bool:
    difficulty = manifest.terms.rubric.difficulty if manifest.terms else None
    return bool(difficulty and len(difficulty.derived_columns) > 1)


def with_groups(store: Store, version: str, batches: Mapping[str, Part]) -> dict[str, Part]:
    """The batches as new objects, with the group and each feature that annotators judged."""
    difficulty = store.rubric.difficulty
    if difficulty is None:
        return dict(batches)
    annotations = (
        annotations_of(store.manifest, version) if needs_annotations(store.manifest) else []
    )
    judged = {key for part in annotations for key in part.columns}
    derived = [key for key in difficulty.derived_columns[:-1] if key in judged]
    derived.append(column_key(difficulty.column))
    sources = [part.object for part in annotations]
    before, grouped = store.manifest.references[version].batches, {}
    for name, part in batches.items():
        target = fingerprint(part.object, sources, difficulty, code())
        target = store.manifest.same_rows.get(target, target)
        if not store.objects.has(target, "references"):
            store.objects.write(target, "references", _query(store, difficulty, part, annotations))
            old = before[name].object if name in before else None
            target = renaming.settled_name(store, target, old, "references")
        kept = [key for key in part.columns if key not in difficulty.derived_columns]
        grouped[name] = part.model_copy(update={"object": target, "columns": [*kept, *derived]})
    return grouped


def _query(store: Store, difficulty: Difficulty, part: Part, annotations: list[Part]) -> str:
    features = difficulty.by_key
    store.supply("stored_batch", [part], "references")
    judged = {key for annotation in annotations for key in annotation.columns}
    found = {
        key: feature.source
        for key, feature in features.items()
        if key in (judged if feature.source == "annotations" else part.columns)
    }
    if annotations:
        store.supply("feature_annotations", annotations, "annotations")
    store.graph.define("difficulty/judgments", sources=found)
    texts = _distinct(store, "feature, spelling", "judgments")
    store.graph.load(
        "feature_values",
        dict.fromkeys(("feature", "spelling", "value"), "VARCHAR"),
        [(key, text, features[key].read(text)) for key, text in texts],
    )
    store.graph.define("difficulty/profiles", keys=list(features), contradictory=CONTRADICTORY)
    profiles = _distinct(store, "profile", "profiles")
    store.graph.load(
        "profile_groups",
        {"profile": "VARCHAR[]", "name": "VARCHAR"},
        [(p, difficulty.group_of(dict(zip(features, p, strict=True)))) for (p,) in profiles],
    )
    return store.graph.select(
        "difficulty/grouped_rows",
        replaced=[key for key in difficulty.derived_columns if key in part.columns],
        judged=[(i, key) for i, key in enumerate(features, 1) if found.get(key) == "annotations"],
        column=column_key(difficulty.column),
    )


def _distinct(store: Store, columns: str, relation: str) -> list[Any]:
    query = f"SELECT DISTINCT {columns} FROM {store.graph.relation(relation)}"
    return store.con.execute(query).fetchall()
