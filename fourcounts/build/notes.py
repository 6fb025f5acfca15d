"""Puts the user's note on what a run has found to be new."""

from collections.abc import Collection

from fourcounts.store.manifest import Manifest


def attach(before: Manifest, after: Manifest, note: str, models: Collection[str]) -> list[str]:
    """The `models` that were named get it even with no new revision. Returns warnings."""
    revised = [
        model.revisions[-1]
        for name, model in after.models.items()
        if model.revisions
        and (
            model.last_revision
            > (before.models[name].last_revision if name in before.models else 0)
            or (name in models and not model.verdict.refused)
        )
    ]
    edited = [e for v in after.references.values() for e in v.edits_after(before.last_told_edit)]
    for revision in revised:
        revision.note = note or None
    for edits in edited:
        edits.note = note or None
    if revised or edited:
        return []
    return [
        "The note was not recorded, as no revision or label edit is new. To put it on a model's "
        "newest revision, use `fourcounts run --model M --note TEXT`."
    ]
