"""The two panels that have a view on a version's items: the models and the annotators."""

from collections.abc import Iterable, Mapping

from fourcounts.base.text import natural_key
from fourcounts.ingest.lists import UNDECIDED
from fourcounts.rubric.difficulty import Feature
from fourcounts.scoring import engine, plan
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.validation.features import annotations_of

MIN_MODELS = 3


def models(manifest: Manifest, reference: str) -> dict[str, list[str]]:
    """The object and batches of each model that has the newest batch. Empty if too few have."""
    jobs = plan.current_jobs(manifest, reference).values()
    newest = max((b for job in jobs for b in job.batches), key=natural_key, default=None)
    found = {
        plan.object_of(manifest, job.pair, job.batches): job.batches
        for job in jobs
        if not job.pair.is_tuned and newest in job.batches
    }
    return found if len(found) >= MIN_MODELS else {}


def load_version(store: Store, reference: str) -> None:
    """Supplies the rubric, a version's references, and the macros of the studies' formulas."""
    engine.load_version(store, reference)
    store.graph.prepare("statements/formulas")


def load_outcomes(store: Store, objects: Iterable[str]) -> None:
    store.graph.provide("panel_outcomes", f"FROM {store.objects.scan(objects, 'outcomes')}")


def load_judgments(store: Store, reference: str, features: Mapping[str, Feature]) -> None:
    """Supplies what each annotator said of the label and of these features."""
    parts = annotations_of(store.manifest, reference)
    if parts:
        store.supply("panel_annotations", parts, "annotations")
    keys = [key for key in features if any(key in part.columns for part in parts)]
    values = []
    for key in keys:
        feature = features[key]
        texts = store.run(
            "ingest/distinct_texts", relation="panel_annotations", column=f"ref_{key}"
        )
        for (text,) in texts.fetchall():
            if text is not None and (value := feature.read(str(text))) is not None:
                is_ordered = feature.type in ("number", "ordinal")
                place = float(feature.position(value)) if is_ordered else None
                values.append((key, str(text), value, place))
    columns = dict.fromkeys(("field", "spelling", "value"), "VARCHAR") | {"place": "DOUBLE"}
    store.graph.load("field_values", columns, values)
    if parts and (sets := store.rubric.multi_label):
        has_labels = all("label" in part.columns for part in parts)
        store.graph.define(
            "studies/agreement/annotated_sets",
            has_undecided=any(UNDECIDED in part.columns for part in parts),
            empty_cell="[]" if sets.blank == "none" and has_labels else None,
        )
    store.graph.define(
        "studies/agreement/annotator_judgments",
        has_annotations=bool(parts),
        keys=keys,
        is_ordered=store.rubric.ordered,
    )
