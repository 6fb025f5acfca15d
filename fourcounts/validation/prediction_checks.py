"""Looks for what is wrong in models' shards."""

from collections.abc import Mapping

from fourcounts.base.text import column_key, listing
from fourcounts.expectations import near_misses
from fourcounts.expectations.findings import collect, collect_ids
from fourcounts.expectations.runner import Summary
from fourcounts.ingest.lists import RANKED
from fourcounts.rubric.model import Rubric
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.staging.views import answer_source, load_predictions
from fourcounts.store.manifest import Manifest, Part
from fourcounts.store.store import Store
from fourcounts.validation import column_checks, parts, references

MATCHES = "model_matches_references"


def summarise(store: Store, candidates: Mapping[str, dict[str, Part]]) -> dict[str, Summary]:
    manifest, rubric = store.manifest, store.rubric
    summaries = {n: Summary(parts.shown("predictions", n, p)) for n, p in candidates.items()}
    load_rubric(store.graph, rubric)
    load_predictions(store, candidates, view="checked_rows")
    sizes = {name: sum(p.n_rows for p in shards.values()) for name, shards in candidates.items()}
    collect_ids(store, summaries, sum(sizes.values()))
    keys = {key for own in candidates.values() for part in own.values() for key in part.columns}
    if any(key in ("score", "confidence") or key.startswith("p_") for key in keys):
        collect(store, summaries, "prediction_cells")
    if not rubric.multi_label:
        near_misses.note_predictions(store, summaries, sizes)
    elif any(key.startswith("p_") for key in keys):
        collect(store, summaries, "partial_chances")
    if _supply_lists(store, candidates):
        near_misses.note_lists(store, summaries)
    unrelated = column_checks.note_numbers(store, candidates, summaries)
    rivals = column_checks.rivals(store, candidates, unrelated)
    objects = reference_objects(manifest)
    if objects:
        store.supply("known_references", _reference_parts(manifest), "references")
        everything = [
            *_reference_parts(manifest),
            *(p for c in candidates.values() for p in c.values()),
        ]
        has_float_ids = any(part.has_float_ids for part in everything)
        matched = store.run("checks/matched_early", has_float_ids=has_float_ids).fetchall()
        if doubtful := sorted(summaries.keys() - {name for (name,) in matched}):
            collect(store, summaries, "no_match", names=doubtful, has_float_ids=has_float_ids)
            _name_near_ids(store, summaries)
        if rivals:
            column_checks.note_copies(store, rivals, summaries, has_float_ids=has_float_ids)
    unread = any(f.verdict.refused for f in manifest.files.values() if f.kind == "references")
    for name, summary in summaries.items():
        if not objects or (unread and summary.count(MATCHES)):
            summary.skipped = [MATCHES]
        summary.awaits_references = bool(
            name in rivals or summary.skipped or summary.count(MATCHES)
        )
        summary.note(
            "answers_can_be_derived",
            [
                f"{part.path} has {listing(part.columns)}"
                for part in candidates[name].values()
                if not _has_answers(part, rubric)
            ],
        )
    return summaries


def _supply_lists(store: Store, candidates: Mapping[str, Mapping[str, Part]]) -> bool:
    """Defines `listed_answers`, if any model has sets or rankings."""
    is_sets = bool(store.rubric.multi_label)
    wanted = "label" if is_sets else RANKED
    listing_parts = [p for own in candidates.values() for p in own.values() if wanted in p.columns]
    if listing_parts:
        store.supply("stored_lists", listing_parts, "predictions")
        store.graph.define(
            "checks/listed_answers", column="label_key" if is_sets else f"pred_{RANKED}"
        )
    return bool(listing_parts)


def _name_near_ids(store: Store, summaries: Mapping[str, Summary]) -> None:
    """Adds the likely cause to the refusal of a model that matches nothing."""
    if any(summary.count(MATCHES) for summary in summaries.values()):
        near = {name: Summary(name) for name in summaries}
        collect(store, near, "near_ids", is_checking=True)
        for name, summary in summaries.items():
            for finding in near[name].findings.values() if summary.count(MATCHES) else ():
                cause = f"{finding.examples[0]} differ only by case or leading zeros"
                summary.findings[MATCHES].examples.append(cause)


def _has_answers(part: Part, rubric: Rubric) -> bool:
    source = answer_source(part, rubric)
    if source == "score" and rubric.multi_label:
        return all(f"p_{column_key(label)}" in part.columns for label in rubric.labels)
    if source == "score":
        return rubric.is_binary and (rubric.threshold is not None or part.threshold is not None)
    return source is not None


def _reference_parts(manifest: Manifest) -> list[Part]:
    versions = (references.newest_rows(manifest, name) for name in references.names(manifest))
    return [part for batches in versions for part in batches.values()]


def reference_objects(manifest: Manifest) -> list[str]:
    return sorted({part.object for part in _reference_parts(manifest)})
