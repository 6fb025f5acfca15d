"""Which shards make up a model's newest revision, and when another revision begins."""

from collections.abc import Mapping

from fourcounts.rubric.label_sets import Cutoff
from fourcounts.rubric.model import Rubric
from fourcounts.staging.views import answer_source, has_scores, load_predictions
from fourcounts.store import retention
from fourcounts.store.manifest import Part, Revision, now
from fourcounts.store.store import Store
from fourcounts.validation import references


def kept_shards(store: Store, name: str) -> dict[str, Part]:
    """The deleted shards that stay part of the model.

    Where answers changed, the model was run again, and what it said before of the same batch of
    references must not fill in for what it has not said now.
    """
    manifest = store.manifest
    kept = retention.still_needed(store, "predictions", name)
    old = retention.accepted(manifest, "predictions", name)
    if here := retention.present(manifest, "predictions", name):
        # Rows that were taken out of a file of several models are changed answers.
        paths = {part.path for file in manifest.files.values() for part in file.parts.values()}
        kept = {key: part for key, part in kept.items() if part.path not in paths}
        kept = _of_this_model(kept, here, old)
    shards = kept | here
    if not kept or (shards.keys() == old.keys() and not _left(old, shards)):
        return kept
    _load_changes(store, old, shards, kept)
    batches = [
        (version, part)
        for version in references.live(manifest)
        for part in references.newest_rows(manifest, version).values()
    ]
    names = [(version, part.object) for version, part in batches]
    store.graph.load("live_batches", {"version": "VARCHAR", "object": "VARCHAR"}, names)
    if batches:
        store.supply("live_references", (part for _, part in batches), "references")
    store.supply("deleted_rows", kept.values(), "predictions")
    store.graph.define("retention/revised_items", with_additions=False)
    outdated = store.run("retention/outdated_shards", has_references=bool(batches)).fetchall()
    return {key: part for key, part in kept.items() if (part.object,) not in outdated}


def _of_this_model(
    kept: dict[str, Part], here: Mapping[str, Part], old: Mapping[str, Part]
) -> dict[str, Part]:
    """A name that now points elsewhere is another model's, unless the same files lie there."""
    entries = {part.entry for part in here.values()}
    has_only_moved = {p.sha256 for p in here.values()} & {p.sha256 for p in old.values()}
    return {
        key: part if part.entry in entries else part.model_copy(update={"entry": min(entries)})
        for key, part in kept.items()
        if has_only_moved or part.entry in ("", *entries)
    }


def accept(store: Store, name: str, shards: dict[str, Part]) -> None:
    """A new shard extends the newest revision. A changed file or threshold starts another."""
    model = store.manifest.models[name]
    here = retention.present(store.manifest, "predictions", name)
    revision = Revision(
        number=model.last_revision + 1,
        created_at=now(),
        shards=shards,
        has_duplicates=model.verdict.failed("no_duplicate_rows"),
        threshold=_fixed_threshold(store.rubric, shards, here or shards),
        last_edit=store.manifest.last_edit,
    )
    newest = model.revisions[-1] if model.revisions else None
    if newest and newest.threshold == revision.threshold:
        is_intact = not _left(newest.shards, shards)
        if not is_intact:
            _load_changes(store, newest.shards, shards, {})
        if is_intact or not _has_changes(store, with_additions=True):
            newest.shards, newest.has_duplicates = shards, revision.has_duplicates
            return
        if not _has_changes(store, with_additions=False):
            revision.extends = [*newest.extends, newest.number]
    model.revisions.append(revision)
    model.last_revision = revision.number


def _has_changes(store: Store, *, with_additions: bool) -> bool:
    """In the rows that `_load_changes` loaded."""
    query = store.graph.select("retention/revised_items", with_additions=with_additions)
    return bool(store.con.execute(f"{query} LIMIT 1").fetchall())


def _left(old: Mapping[str, Part], new: Mapping[str, Part]) -> dict[str, Part]:
    """The old shards that have changed or gone. Another `entry` is no change."""
    return {
        key: part
        for key, part in old.items()
        if key not in new or part != new[key].model_copy(update={"entry": part.entry})
    }


def _load_changes(
    store: Store, old: Mapping[str, Part], new: Mapping[str, Part], kept: Mapping[str, Part]
) -> None:
    """Makes `revised_rows`, as `sql/retention/revised_items.sql` describes it."""
    left = _left(old, new)
    rewritten = {key: new[key] for key in left if key in new}
    # A shard that was there all along may repeat the answers of one that has gone.
    has_lost_one = len(rewritten) < len(left)
    added = {
        key: part
        for key, part in new.items()
        if key not in old or (has_lost_one and key not in left and key not in kept)
    }
    groups = {"left": left, "rewritten": rewritten, "added": added, "kept": kept}
    load_predictions(store, groups, view="revised_rows")


def _fixed_threshold(
    rubric: Rubric, shards: Mapping[str, Part], newest: Mapping[str, Part]
) -> Cutoff | None:
    """A deleted shard has the settings of its day, so it has a say only where none is left."""
    if not any(has_scores(part, rubric) for part in shards.values()):
        return None
    own = [part.threshold for part in newest.values() if part.threshold is not None]
    fixed = own[-1] if own else rubric.threshold.fixed if rubric.threshold else None
    needs_one = any(answer_source(part, rubric) == "score" for part in shards.values())
    if rubric.multi_label and (fixed is not None or (needs_one and not rubric.threshold)):
        return rubric.label_thresholds(fixed)
    return fixed
