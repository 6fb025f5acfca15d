"""Looks for columns of predictions that hold something other than what their names say."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fourcounts.base.text import column_key, count, listing
from fourcounts.expectations.runner import Finding, Summary
from fourcounts.ingest.lists import RANKED
from fourcounts.store.manifest import Part
from fourcounts.store.store import Store

COPY = "label_is_not_the_reference"

_ROLES = {"item_id", "label", "score", "confidence", "trial", RANKED}
_FEWEST_ANSWERS = 5  # with one label, for its numbers to show a pattern

Shards = Mapping[str, Mapping[str, Part]]  # by model; they are in the view `checked_rows`


class _Spread(NamedTuple):
    """The values of a numeric column on the rows with one answer."""

    answer: str
    n: int
    n_under_half: int
    low: float
    high: float


def note_numbers(
    store: Store, shards: Shards, summaries: Mapping[str, Summary]
) -> Mapping[str, list[str]]:
    """With two labels, a confidence and a probability of one of them are easily mixed up.

    Returns each model's numeric columns that its `label` cannot have been derived from.
    """
    rubric = store.rubric
    keys = [column_key(label) for label in rubric.labels]
    numeric = {"score", "confidence", *(f"p_{key}" for key in keys)}
    parts = (part for own in shards.values() for part in own.values())
    is_either_or = len(keys) == 2 and not rubric.multi_label
    if not is_either_or or not any("label" in p.columns and numeric & {*p.columns} for p in parts):
        return {}
    spreads, unrelated = defaultdict(list), defaultdict(list)
    for model, column, *spread in store.run("checks/numbers_by_answer", keys=keys).fetchall():
        spreads[model, column].append(_Spread(*spread))
    for (model, column), sides in spreads.items():
        if column == "confidence":
            summaries[model].findings["confidence_is_in_the_answer"] = _low_confidences(sides)
        elif _overlap(sides):
            if not all(side.low >= 0.5 and side.high <= 1 for side in sides):
                unrelated[model].append(column)
            elif column == "score" and rubric.is_binary:
                ranges = [f"{s.low:.3g} to {s.high:.3g} with `{s.answer}`" for s in sides]
                finding = Finding(sum(side.n for side in sides), ranges)
                summaries[model].findings["score_is_not_a_confidence"] = finding
    return unrelated


def rivals(
    store: Store, shards: Shards, unrelated: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """Where nobody said that `label` has the answers, the other columns that could have them."""
    parts = {
        model: unnamed
        for model, own in shards.items()
        if (unnamed := [part for part in own.values() if part.label_is_assumed])
    }
    found = {model: list(unrelated.get(model, ())) for model in parts}
    wider = [part for own in parts.values() for part in own if {*part.columns} - _ROLES]
    if wider:
        keys = {key for part in wider for key in part.columns if not key.startswith("p_")} - _ROLES
        store.supply("wider_predictions", wider, "predictions")
        query = "checks/rival_lists" if store.rubric.multi_label else "checks/rival_columns"
        for model, key in store.run(query, keys=sorted(keys)).fetchall():
            found.get(model, []).append(key)
    return {model: sorted(columns) for model, columns in found.items() if columns}


def note_copies(
    store: Store,
    columns: Mapping[str, list[str]],
    summaries: Mapping[str, Summary],
    *,
    has_float_ids: bool,
) -> None:
    """`columns` has the rivals of each model that has any."""
    copies = store.run("checks/copied_references", names=list(columns), has_float_ids=has_float_ids)
    for model, n_items in copies.fetchall():
        others = listing([f"`{column}`" for column in columns[model]], 5)
        summaries[model].note(COPY, [f"on {count(n_items, 'item')}, unlike {others}"])


def _low_confidences(sides: Sequence[_Spread]) -> Finding:
    """A model that is unsure of everything has low confidences with both answers alike."""
    lower, *rest = sorted(sides, key=lambda side: -side.n_under_half / side.n)
    if lower.n < _FEWEST_ANSWERS or lower.n_under_half < 0.9 * lower.n:
        return Finding()
    if any(s.n_under_half > s.n / 2 and (s.low < lower.high or s.high == lower.low) for s in rest):
        return Finding()
    share = f"{lower.n_under_half:,} of the {lower.n:,} answers `{lower.answer}`"
    return Finding(lower.n_under_half, [f"it is under 0.5 for {share}"])


def _overlap(sides: Sequence[_Spread]) -> bool:
    """Whether no threshold on the numbers gives the answers."""
    return (
        len(sides) == 2
        and all(side.n >= _FEWEST_ANSWERS for side in sides)
        and max(side.low for side in sides) < min(side.high for side in sides)
    )
