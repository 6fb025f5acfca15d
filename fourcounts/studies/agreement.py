"""Krippendorff's alpha for the label, each label of a set and each feature; contested items."""

from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.studies import panels
from fourcounts.validation.features import annotations_of

_LEVELS = {"number": "interval", "ordinal": "ordinal", "flag": "nominal", "category": "nominal"}


def inputs(manifest: Manifest, reference: str) -> list[str] | None:
    return [part.object for part in annotations_of(manifest, reference)] or None


def compute(store: Store, reference: str) -> dict[str, str]:
    rubric = store.rubric
    features = rubric.difficulty.by_key if rubric.difficulty else {}
    panels.load_version(store, reference)
    panels.load_judgments(store, reference, features)
    levels = [("label", "ordinal" if rubric.ordered else "nominal")]
    levels += [(f"label:{label}", "nominal") for label in rubric.labels if rubric.multi_label]
    levels += [(key, _LEVELS[feature.type]) for key, feature in features.items()]
    store.graph.load("field_levels", {"field": "VARCHAR", "level": "VARCHAR"}, levels)
    tables = ("agreement", "contested_items")
    return {table: store.graph.select(f"studies/agreement/new_{table}") for table in tables}
