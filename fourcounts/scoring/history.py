"""Tells a new result from one that only repeats what `history` already has."""

import math

from fourcounts.base.database import Row, rows
from fourcounts.store.manifest import Result
from fourcounts.store.store import Store

_BASIS = {
    *("revision", "rubric_version", "rubric_sha256", "frozen"),
    *("references_sha256", "predictions_sha256", "threshold", "abstain_below", "splits"),
}


def repeated(store: Store, result: Result) -> str | None:
    """The object of the pair's last entry, if the same files gave the same figures then.

    A new release scores everything again. That is news only where it corrects a figure.
    """
    pair = result.model, result.reference
    entries = (entry.result for entry in reversed(store.manifest.history))
    last = next((old for old in entries if (old.model, old.reference) == pair), None)
    if not (last and last.object and result.object) or last.object == result.object:
        return None
    if last.model_dump(include=_BASIS) != result.model_dump(include=_BASIS):
        return None
    if not store.objects.has(last.object, "scorecard"):
        return None
    cards = (_cards(store, name) for name in (last.object, result.object))
    return last.object if all(map(_agree, *cards)) else None


def _cards(store: Store, name: str) -> list[Row]:
    scan = store.objects.scan([name], "scorecard")
    return rows(store.con, f"SELECT * EXCLUDE (object) FROM {scan} ORDER BY split")


def _agree(old: Row, new: Row) -> bool:
    """On every count and estimate that both have. A better interval makes no new result."""
    names = (name for name in old.keys() & new.keys() if not name.endswith(("_low", "_high")))
    return all(
        math.isclose(old[name], new[name], rel_tol=1e-9)
        if isinstance(old[name], float) and new[name] is not None
        else old[name] == new[name]
        for name in names
    )
