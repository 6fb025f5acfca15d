"""The warehouse's rows that come straight from the manifest."""

from collections.abc import Iterator

from fourcounts.base.database import Row
from fourcounts.base.metrics import METRICS
from fourcounts.scoring import plan
from fourcounts.store import retention
from fourcounts.store.manifest import Kind, Manifest, Part, Result
from fourcounts.validation import references, verdicts
from fourcounts.warehouse.holdings import Holdings, status

# Which the verdicts that an earlier release stored lack.
_LATER_GATE_COLUMNS = ("n_items", "looks", "more_labels", "more_labels_low", "more_labels_high")


def tables(manifest: Manifest, holdings: Holdings) -> dict[str, list[Row]]:
    return {
        "checks": list(_checks(manifest)),
        "models": list(_models(manifest)),
        "revisions": list(_revisions(manifest)),
        "reference_versions": list(_reference_versions(manifest)),
        "gate_results": [
            dict.fromkeys(_LATER_GATE_COLUMNS) | row | {"status": status(run in holdings.gates)}
            for run in manifest.gates
            for row in run.rows
        ],
        "deleted_files": [
            {"kind": kind, "name": name, "path": part.path, "n_rows": part.n_rows}
            for kind, name, part in retention.all_retained(manifest)
        ],
        "pools": list(_pools(manifest)),
        "rubric": [_rubric(manifest)],
        "rubric_labels": list(_labels(manifest)),
        "label_thresholds": list(_label_thresholds(manifest)),
    }


def results(manifest: Manifest, holdings: Holdings) -> list[Row]:
    return [
        _result(result, manifest.test_looks(result))
        | {"status": status((result.model, result.reference) in holdings.results)}
        for result in manifest.results
        if result.object
    ]


def pinned(manifest: Manifest) -> list[Row]:
    promoted = manifest.promoted
    return [
        {"model_version": name, "revision": revision.number}
        for name, source in plan.entrants(manifest).items()
        for revision in manifest.models[source].revisions
        if promoted and promoted.holds(name, revision)
    ]


def history(manifest: Manifest) -> list[Row]:
    return [
        _result(entry.result, entry.test_looks)
        | {"status": "current", "publication": entry.publication, "scored_at": entry.scored_at}
        for entry in manifest.history
    ]


def impacts(manifest: Manifest, holdings: Holdings) -> list[Row]:
    return [
        {
            "object": name,
            "model_version": model,
            "from_version": step.older,
            "to_version": newer,
            "rubric_version": step.rubric_version,
            "status": status(holdings.tables["reference_changes"][step.changes]),
        }
        for newer, step in manifest.steps.items()
        for model, name in step.impacts.items()
    ]


def parts(manifest: Manifest) -> list[Row]:
    """The stored files behind the views. A superseded revision's are of the kind `earlier`."""

    def row(kind: str, owner: str, name: str, part: Part, revision: int | None = None) -> Row:
        named = {"kind": kind, "owner": owner, "name": name, "revision": revision}
        return named | {"object": part.object, "path": part.path}

    return [
        row("references", owner, name, part)
        for owner, version in manifest.references.items()
        for name, part in version.batches.items()
    ] + [
        row(
            "predictions" if revision is model.revisions[-1] else "earlier",
            owner,
            name,
            part,
            revision.number,
        )
        for owner, model in manifest.models.items()
        for revision in model.revisions
        for name, part in revision.shards.items()
    ]


def _result(result: Result, test_looks: int) -> Row:
    names = {"model_version": result.model, "reference_version": result.reference}
    threshold = None if isinstance(result.threshold, dict) else result.threshold
    own = {"test_looks": test_looks, "threshold": threshold}
    return result.model_dump(exclude={"verdict"}) | names | own


def _label_thresholds(manifest: Manifest) -> Iterator[Row]:
    for result in manifest.results:
        if result.object and isinstance(result.threshold, dict):
            shared = _result(result, 0)
            yield from (shared | {"class": k, "threshold": v} for k, v in result.threshold.items())


def _checks(manifest: Manifest) -> Iterator[Row]:
    for entry in verdicts.standing(manifest):
        for check in entry.verdict.checks:
            yield check.model_dump() | {
                "input": entry.verdict.input,
                "check_name": check.name,
                "severity": "error" if check.blocking else "warning",
                "model_version": entry.model,
                "reference_version": entry.reference,
            }


def _models(manifest: Manifest) -> Iterator[Row]:
    for name, source in plan.entrants(manifest).items():
        model, promoted = manifest.models[source], manifest.promoted
        yield {
            "model_version": name,
            "revision": model.revisions[-1].number,
            "first_seen_at": model.first_seen_at,
            "is_promoted": bool(promoted and promoted.model == name),
            "tuned_from": source if source != name else None,
            "files": _files(manifest, "predictions", source),
        }


def _revisions(manifest: Manifest) -> Iterator[Row]:
    promoted = manifest.promoted and (manifest.promoted.model, manifest.promoted.revision)
    for name, source in plan.entrants(manifest).items():
        for revision in manifest.models[source].revisions:
            yield {
                "model_version": name,
                "revision": revision.number,
                "first_seen_at": revision.created_at,
                "is_promoted": promoted == (name, revision.number),
                "note": revision.note,
                "n_files": len(revision.shards),
                "n_rows": sum(part.n_rows for part in revision.shards.values()),
            }


def _reference_versions(manifest: Manifest) -> Iterator[Row]:
    latest = references.latest(manifest)
    for ordinal, name in enumerate(references.accepted(manifest), start=1):
        version = manifest.references[name]
        yield {
            "reference_version": name,
            "ordinal": ordinal,
            "is_latest": name == latest,
            "first_seen_at": version.first_seen_at,
            "n_batches": len(version.batches),
            "n_rows": sum(part.n_rows for part in version.batches.values()),
            "n_held_back": 0 if manifest.in_force.scores_test else version.n_test_items,
            "files": _files(manifest, "references", name),
        }


def _pools(manifest: Manifest) -> Iterator[Row]:
    for name in references.accepted(manifest):
        version = manifest.references[name]
        for row in filter(None, map(version.described, version.pools)):
            yield row | {"reference_version": name}


def _files(manifest: Manifest, kind: Kind, name: str) -> str:
    if retention.is_deleted(manifest, kind, name):
        return "deleted"
    return "pruned" if retention.retained(manifest, kind, name) else "present"


def _rubric(manifest: Manifest) -> Row:
    terms, rubric = manifest.in_force, manifest.in_force.rubric
    metric, positive = rubric.figure("recall")
    return {
        "rubric_version": rubric.version,
        "name": rubric.name,
        "description": rubric.description,
        "sha256": terms.sha256,
        "frozen": terms.frozen,
        "positive": positive,
        "positive_level": positive and METRICS[metric].level,
        "unit_column": rubric.unit,
        "slices": rubric.all_slices,
        "show_columns": rubric.show_columns,
        "weightings": list(rubric.all_weightings),
        "headline_weighting": rubric.headline_weighting,
        "rank_by": rubric.ranking_metric,
        "missing": rubric.missing,
        "multi_label": rubric.multi_label is not None,
        "ordered": rubric.ordered,
        "bucket_answers": rubric.bucket_answers,
    }


def _labels(manifest: Manifest) -> Iterator[Row]:
    rubric = manifest.in_force.rubric
    for ordinal, label in enumerate(rubric.labels, start=1):
        buckets = rubric.buckets_of(label)
        outermost = buckets[0] if buckets else None
        yield {"label": label, "ordinal": ordinal, "bucket": outermost, "buckets": buckets}
