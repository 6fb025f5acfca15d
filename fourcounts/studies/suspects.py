"""Ranks the reference labels that the models or the annotators put in doubt."""

from fourcounts import sql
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
    panels.load_items(store, reference)
    panels.load_judgments(store, reference, {})
    outcomes = store.objects.scan(models, "outcomes") if models else None
    store.run("studies/model_skills", stored=outcomes)
    store.run("studies/model_votes", name="model", limit=panels.MIN_MODELS)
    store.run("studies/chance_answers")
    store.run("studies/model_votes", name="chance", limit=panels.MIN_MODELS)
    store.run("studies/suspects_by_chance")
    return {NAME: sql.render("studies/suspect_labels")}
