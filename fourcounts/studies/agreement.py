"""Krippendorff's alpha for the label and each feature, and the contested items."""

from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.studies import panels
from fourcounts.validation.features import annotations_of

_LEVELS = {"number": "interval", "ordinal": "ordinal", "flag": "nominal", "category": "nominal"}


def inputs(manifest: Manifest, reference: str) -> list[str] | None:
    return [part.object for part in annotations_of(manifest, reference)] or None


def compute(store: Store, reference: str) -> dict[str, str]:
    difficulty = store.rubric.difficulty
    features = difficulty.by_key if difficulty else {}
    panels.load_items(store, reference)
    panels.load_judgments(store, reference, features)
    levels = [("label", "nominal"), *((key, _LEVELS[f.type]) for key, f in features.items())]
    store.graph.load("field_levels", {"field": "VARCHAR", "level": "VARCHAR"}, levels)
    tables = ("agreement", "contested_items")
    return {table: store.graph.select(f"studies/agreement/new_{table}") for table in tables}
