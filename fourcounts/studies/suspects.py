"""Ranks the reference labels that the models or the annotators put in doubt."""

from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.studies import panels
from fourcounts.validation.features import annotations_of

NAME = "suspect_labels"


def inputs(manifest: Manifest, reference: str) -> list[str] | None:
    annotations = [part.object for part in annotations_of(manifest, reference)]
    return [*sorted(panels.models(manifest, reference)), *annotations] or None


def compute(store: Store, reference: str) -> dict[str, str]:
    models = panels.models(store.manifest, reference)
    panels.load_version(store, reference)
    panels.load_judgments(store, reference, {})
    if models:
        panels.load_outcomes(store, models)
    store.graph.define("studies/suspects/model_answers", has_models=bool(models))
    for votes in ("model_votes", "chance_votes"):
        store.graph.define(f"studies/suspects/{votes}", min_models=panels.MIN_MODELS)
    return {NAME: store.graph.select("studies/suspects/new_suspect_labels")}
