"""Checks each model's shards, and accepts them as its newest revision if they pass."""

from collections.abc import Iterable, Mapping

from fourcounts.expectations import near_misses
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import Summary, judge
from fourcounts.ingest import parts, references
from fourcounts.inputs.rubric_tables import load_rubric
from fourcounts.inputs.views import answer_source, has_scores, load_predictions
from fourcounts.rubric.model import Rubric
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Model, Part, Revision, Verdict, now
from fourcounts.store.store import Store
from fourcounts.text import count, listing, natural_key

_MATCHES = "model_matches_references"


def names(manifest: Manifest) -> list[str]:
    """Every model that is stored or has a file."""
    stored = {name for name, model in manifest.models.items() if model.revisions}
    return sorted(stored | manifest.names_in_files("predictions"), key=natural_key)


def pending(manifest: Manifest) -> list[str]:
    return [
        name
        for name in names(manifest)
        if not manifest.rubric_verdict.refused
        and not parts.is_unreadable(manifest, "predictions", name)
        and _record(manifest, name).verdict.fingerprint != _fingerprint(manifest, name)
    ]


def is_usable(manifest: Manifest, name: str) -> bool:
    """Whether the newest revision is what the files hold, and passed under this rubric."""
    verdict = _record(manifest, name).verdict
    return (
        not verdict.refused
        and not parts.is_unreadable(manifest, "predictions", name)
        and verdict.fingerprint == _fingerprint(manifest, name)
    )


def check(store: Store, models: Iterable[str]) -> None:
    manifest = store.manifest
    candidates = {
        name: parts.candidate(store, "predictions", name, _accepted(manifest, name))
        for name in sorted(set(models) & set(pending(manifest)), key=natural_key)
    }
    if not candidates:
        return
    store.progress(f"Checking the predictions of {count(len(candidates), 'model')}")
    summaries = _summarise(store, candidates)
    for name, checks in judge("predictions", summaries).items():
        model = manifest.models.setdefault(name, Model(first_seen_at=now()))
        model.verdict = Verdict(input=summaries[name].input, checks=checks)
        model.awaits_references = (
            model.verdict.failed(_MATCHES) or _MATCHES in summaries[name].skipped
        )
        if not model.verdict.refused:
            _accept(store, model, candidates[name])
        model.verdict.fingerprint = _fingerprint(manifest, name)
    store.commit()


def _summarise(store: Store, candidates: Mapping[str, dict[str, Part]]) -> dict[str, Summary]:
    manifest, rubric = store.manifest, store.rubric
    summaries = {n: Summary(parts.shown("predictions", n, p)) for n, p in candidates.items()}
    load_rubric(store.con, rubric)
    load_predictions(store, candidates, view="checked_rows")
    collect(store.con, summaries, "ids")
    collect(store.con, summaries, "prediction_cells")
    sizes = {name: sum(p.n_rows for p in shards.values()) for name, shards in candidates.items()}
    near_misses.note_predictions(store, summaries, sizes)
    objects = _reference_objects(manifest)
    if objects:
        scan = store.objects.scan(objects, "references")
        everything = [
            *_reference_parts(manifest),
            *(p for c in candidates.values() for p in c.values()),
        ]
        has_float_ids = any(part.has_float_ids for part in everything)
        collect(store.con, summaries, "no_match", references=scan, has_float_ids=has_float_ids)
        _name_near_ids(store, summaries, scan)
    unread = any(f.verdict.refused for f in manifest.files.values() if f.kind == "references")
    for name, summary in summaries.items():
        if not objects or (unread and summary.count(_MATCHES)):
            summary.skipped = [_MATCHES]
        summary.note(
            "answers_can_be_derived",
            [
                f"{part.path} has {listing(part.columns)}"
                for part in candidates[name].values()
                if not _has_answers(part, rubric)
            ],
        )
    return summaries


def _name_near_ids(store: Store, summaries: Mapping[str, Summary], scan: str) -> None:
    """Adds the likely cause to the refusal of a model that matches nothing."""
    if any(summary.count(_MATCHES) for summary in summaries.values()):
        near = {name: Summary(name) for name in summaries}
        collect(store.con, near, "near_ids", relation="checked_rows", references=scan)
        for name, summary in summaries.items():
            for finding in near[name].findings.values() if summary.count(_MATCHES) else ():
                cause = f"{finding.examples[0]} differ only by case or leading zeros"
                summary.findings[_MATCHES].examples.append(cause)


def _has_answers(part: Part, rubric: Rubric) -> bool:
    source = answer_source(part, rubric)
    if source == "score":
        return rubric.is_binary and (rubric.threshold is not None or part.threshold is not None)
    return source is not None


def _accept(store: Store, model: Model, shards: dict[str, Part]) -> None:
    """A new shard extends the newest revision. A changed answer or threshold starts another."""
    revision = Revision(
        number=model.last_revision + 1,
        created_at=now(),
        shards=shards,
        has_duplicates=model.verdict.failed("no_duplicate_rows"),
        threshold=_fixed_threshold(store.rubric, shards),
    )
    newest = model.revisions[-1] if model.revisions else None
    if newest and newest.threshold == revision.threshold and not _differ(store, newest, shards):
        newest.shards, newest.has_duplicates = shards, revision.has_duplicates
    else:
        model.revisions.append(revision)
        model.last_revision = revision.number


def _differ(store: Store, revision: Revision, shards: Mapping[str, Part]) -> bool:
    old = revision.shards
    left = {key: part for key, part in old.items() if part != shards.get(key)}
    if not left:
        return False
    rewritten = {key: shards[key] for key in left if key in shards}
    added = {key: part for key, part in shards.items() if key not in old}
    groups = {"left": left, "rewritten": rewritten, "added": added}
    load_predictions(store, groups, view="revised_rows")
    return store.run("ingest/answers_differ").fetchall() == [(True,)]


def _fixed_threshold(rubric: Rubric, shards: Mapping[str, Part]) -> float | None:
    if not any(has_scores(part, rubric) for part in shards.values()):
        return None
    own = [part.threshold for part in shards.values() if part.threshold is not None]
    return own[-1] if own else rubric.threshold.fixed if rubric.threshold else None


def _reference_parts(manifest: Manifest) -> list[Part]:
    versions = (references.newest_rows(manifest, name) for name in references.names(manifest))
    return [part for batches in versions for part in batches.values()]


def _reference_objects(manifest: Manifest) -> list[str]:
    return sorted({part.object for part in _reference_parts(manifest)})


def _record(manifest: Manifest, name: str) -> Model:
    return manifest.models.get(name) or Model(first_seen_at="")


def _accepted(manifest: Manifest, name: str) -> dict[str, Part]:
    revisions = _record(manifest, name).revisions
    return revisions[-1].shards if revisions else {}


def _fingerprint(manifest: Manifest, name: str) -> str:
    return fingerprint(
        _accepted(manifest, name) | parts.present(manifest, "predictions", name),
        manifest.in_force.sha256,
        _reference_objects(manifest) if _record(manifest, name).awaits_references else None,
        code(),
    )
