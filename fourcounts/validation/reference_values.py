"""Boils a reference version's columns down to small tables, and validates each with its suite."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from fourcounts.base.text import fold
from fourcounts.expectations.checks import MOST_ODD_VALUES
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import MAX_EXAMPLES, Observation, Summary
from fourcounts.rubric.keys import Weighting
from fourcounts.rubric.model import Rubric
from fourcounts.store.manifest import Part
from fourcounts.store.store import Store

_SUITES = {
    "label": "reference_labels",
    "split": "reference_splits",
    "unanswerable": "reference_flags",
    "group": "reference_groups",
    "weight": "reference_weights",
    "multiplier": "reference_multipliers",
}


def count_kinds(store: Store) -> None:
    """Defines `reference_kinds` over `reference_rows`, with the columns that are validated."""
    weightings = list(store.rubric.all_weightings.values())
    columns = _by_column([weighting.column for weighting in weightings])
    numbers = [_number("weight", uses) for uses in columns.values()]
    if store.rubric.costs and store.rubric.costs.multiplier:
        numbers.append("multiplier")
    grouped = [i for i, weighting in enumerate(weightings) if weighting.by]
    store.graph.define("checks/reference_kinds", grouped=grouped, numbers=numbers)


def validate(store: Store, batches: Mapping[str, Part], summary: Summary) -> None:
    """The batches are in `reference_rows`, and `count_kinds` has been called."""
    rubric = store.rubric
    weightings = list(rubric.all_weightings.values())

    def expect(column: str, name: str = "", uses: Sequence[int] = (), **parameters: Any) -> None:
        if table := values(store, column, name, uses):  # a version may have no labelled item
            summary.expect(_SUITES[column], table, **parameters)

    words = store.run(
        "ingest/distinct_texts", relation="reference_words", column="label_key"
    ).fetchall()
    if rubric.multi_label:
        _validate_sets(store, summary)
    else:
        expect("label", labels=sorted(word for (word,) in words))
    for column in ("split", "unanswerable"):
        if any(column in part.columns for part in batches.values()):
            expect(column)
    for name, uses in _by_column([weighting.by for weighting in weightings]).items():
        expect("group", name, uses, groups=_groups(rubric, [weightings[i] for i in uses]))
    for name, uses in _by_column([weighting.column for weighting in weightings]).items():
        expect("weight", name, uses)
    if rubric.costs and rubric.costs.multiplier:
        expect("multiplier")
    if any(w.column or w.by for w in weightings) and (table := _split_weights(store)):
        summary.expect("split_weights", table)


def _validate_sets(store: Store, summary: Summary) -> None:
    """The table has a row for each label in use, and for each entry that is none."""
    found = store.run("checks/set_entries", most_values=MOST_ODD_VALUES, most_examples=MAX_EXAMPLES)
    table = [Observation({"label": entry}, n, first or ()) for entry, n, first in found.fetchall()]
    if table:
        summary.expect("reference_labels", table, labels=sorted(map(fold, store.rubric.labels)))
    collect(store, {"": summary}, "undecided_labels")


def values(
    store: Store, column: str, name: str = "", uses: Sequence[int] = ()
) -> list[Observation]:
    """The table of one of `_SUITES`. `name` is the rubric's for the column of a weighting."""
    number, prefix = _number(column, uses), f"{name} " if name else ""
    cells = {"column": column, "uses": uses, "number": number}
    usual = store.run("checks/usual_values", **cells).fetchall()
    table = [
        Observation({column: value}, 1 if number else n, [(0, f"{prefix}`{value}`")])
        for is_odd, n, extremes in usual
        for value in (() if is_odd else extremes)
    ]
    if any(is_odd for is_odd, _, _ in usual):
        odd = store.run(
            "checks/odd_values",
            prefix=prefix,
            most_values=MOST_ODD_VALUES,
            most_examples=MAX_EXAMPLES,
            **cells,
        )
        table += [Observation({column: value}, n, first) for value, n, first in odd.fetchall()]
    return table


def _number(column: str, uses: Sequence[int]) -> str | None:
    """Its name in `reference_rows`, if the column holds numbers."""
    return f"amount_{uses[0]}" if column == "weight" else column if column == "multiplier" else None


def _by_column(names: Sequence[str | None]) -> dict[str, list[int]]:
    """Two weightings may share a column, and an item that fails both counts once."""
    uses = defaultdict(list)
    for i, name in enumerate(names):
        if name:
            uses[name].append(i)
    return uses


def _groups(rubric: Rubric, weightings: Sequence[Weighting]) -> list[str]:
    """Those that all the weightings declare, as the first spells them."""
    declared = [
        [*w.groups, *(w.open_groups if rubric.groups_by_difficulty(w) else ())] for w in weightings
    ]
    shared = set.intersection(*(set(map(fold, names)) for names in declared))
    return [name for name in declared[0] if fold(name) in shared]


def _split_weights(store: Store) -> list[Observation]:
    found = store.con.execute(
        f"SELECT weighting, split, largest FROM {store.graph.relation('split_weights')}"
    )
    return [
        Observation(
            {"weighting": weighting, "split": split, "largest_weight": weight},
            examples=[(0, f"every weight of {weighting} in {split} is 0")],
        )
        for weighting, split, weight in found.fetchall()
        if weight is not None
    ]
