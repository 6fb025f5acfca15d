"""The warehouse's rows about revisions and label edits that come from the manifest."""

from collections.abc import Iterator

from fourcounts.base.database import Row
from fourcounts.scoring import plan
from fourcounts.store.manifest import Manifest, Move, Rescored, Result
from fourcounts.warehouse.holdings import Holdings, status

EDIT_COLUMNS = {
    **dict.fromkeys(("object", "reference_version", "note"), "VARCHAR"),
    "edit": "INTEGER",
    "edited_at": "TIMESTAMP",
}
_MOVE_COLUMNS = {
    **dict.fromkeys(
        ("previous_revision", "n_compared", "n_newly_answered", "fixed", "broke"), "BIGINT"
    ),
    **dict.fromkeys(("difference", "difference_low", "difference_high"), "DOUBLE"),
    "verdict": "VARCHAR",
    "is_costly_trade": "BOOLEAN",
}
SCORE_COLUMNS = {
    **dict.fromkeys(("object", "model_version", "reference_version", "rubric_version"), "VARCHAR"),
    **dict.fromkeys(("split", "note", "metric", "status"), "VARCHAR"),
    **dict.fromkeys(("revision", "last_edit"), "INTEGER"),
    "first_seen_at": "TIMESTAMP",
    **_MOVE_COLUMNS,
}


def edits(manifest: Manifest) -> list[Row]:
    return [
        {
            "object": each.object,
            "reference_version": name,
            "note": each.note,
            "edit": each.number,
            "edited_at": each.read_at,
        }
        for name, version in manifest.references.items()
        for each in version.edits
        if each.object
    ]


def scores(manifest: Manifest, holdings: Holdings) -> list[Row]:
    """A row for each revision and split. A model with no series has only its result."""
    found: list[Row] = []
    listed = set()
    for series in manifest.series:
        names = series.model, series.reference, series.rubric_version
        for scored in series.revisions:
            found += _rows(manifest, names, scored, scored.moves, names[:2] in holdings.series)
            listed.add((*names[:2], scored.revision))
    for r in manifest.results:
        if r.object and (r.model, r.reference, r.revision) not in listed:
            names = r.model, r.reference, r.rubric_version
            found += _rows(manifest, names, r, {}, names[:2] in holdings.results)
    return found


def _rows(
    manifest: Manifest,
    names: tuple[str, str, str],
    scored: Rescored | Result,
    moves: dict[str, Move],
    is_current: bool,
) -> Iterator[Row]:
    model, reference, rubric_version = names
    revisions = manifest.models[plan.source_of(manifest, model)].revisions
    for revision in (r for r in revisions if r.number == scored.revision):
        for split in scored.splits:
            yield {
                "model_version": model,
                "reference_version": reference,
                "rubric_version": rubric_version,
                **(moves[split].model_dump() if split in moves else dict.fromkeys(_MOVE_COLUMNS)),
                "object": scored.object,
                "reference_objects": scored.reference_objects,
                "split": split,
                "revision": revision.number,
                "note": revision.note,
                "first_seen_at": revision.created_at,
                "last_edit": revision.last_edit,
                "metric": manifest.in_force.rubric.ranking_metric,
                "status": status(is_current),
            }
