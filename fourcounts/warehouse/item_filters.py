"""Narrows a model's items by outcome, reference label, answer and slice."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fourcounts.base.database import rows
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import BLANK, NO_LABELS, NON_LABELS, OUTCOMES
from fourcounts.base.text import column_key, fold, natural_key, suggestion
from fourcounts.warehouse import item_columns
from fourcounts.warehouse.selection import Selection

EVERY_OUTCOME = "all"


@dataclass(frozen=True)
class Filters:
    """As the user typed them. An item passes with any one value of each that is given."""

    outcomes: Sequence[str] = ()
    labels: Sequence[str] = ()
    predicted: Sequence[str] = ()
    groups: Sequence[str] = ()  # each as COLUMN=VALUE

    def __str__(self) -> str:
        named = {"outcome": self.outcomes, "label": self.labels, "predicted": self.predicted}
        parts = [f"{name} {' or '.join(own)}" for name, own in named.items() if own]
        if EVERY_OUTCOME in self.outcomes:
            parts[0] = "any outcome"
        return ", ".join([*parts, *self.groups])


def variables(selection: Selection, filters: Filters) -> dict[str, Any]:
    """For `sql/reading/filtered_items.sql`."""
    (rubric,) = rows(selection.con, "FROM rubric")
    outcomes = list(OUTCOMES if EVERY_OUTCOME in filters.outcomes else filters.outcomes)
    unranked = {"correct", "correct_abstention", *["missing"] * (rubric["missing"] == "exclude")}
    known = _names(selection, are_sets=bool(rubric["multi_label"]))
    return {
        "kinds": outcomes,
        "only_failures": unranked.isdisjoint(outcomes),
        "multi_label": rubric["multi_label"],
        "truths": _expanded(filters.labels, known, "--label"),
        "answers": _expanded(filters.predicted, known, "--predicted"),
        "groups": list(_groups(selection, filters.groups).items()),
    }


def _names(selection: Selection, *, are_sets: bool) -> dict[str, list[str]]:
    """What each name stands for: a bucket for all that it holds, and for itself as an answer."""
    found = defaultdict(list, {name: [name] for name in (*NON_LABELS, *[NO_LABELS] * are_sets)})
    for row in rows(selection.con, "FROM rubric_labels ORDER BY ordinal"):
        path = [*(row["buckets"] or ()), row["label"]]
        for depth, name in enumerate(path):
            found[name] += path[depth:]
    return dict(found)


def _expanded(asked: Sequence[str], known: dict[str, list[str]], option: str) -> list[str]:
    by_key = {name.strip("()"): known[name] for name in (*NON_LABELS, NO_LABELS) if name in known}
    by_key |= {fold(name): names for name, names in known.items()}
    for text in asked:
        if fold(text) not in by_key:
            raise InputError(f"{option}: there is no label `{text}`. {suggestion(text, known)}")
    return sorted({name for text in asked for name in by_key[fold(text)]})


def _groups(selection: Selection, asked: Sequence[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for text in asked:
        name, equals, value = text.partition("=")
        is_label = column_key(name) == "label"
        (column,) = (
            ["reference"] if is_label else item_columns.find(selection.con, "outcomes", [name])
        )
        values = [row["value"] for row in selection.read("group_values", column=column)]
        alike = [other for other in values if fold(other) == fold(value or BLANK)]
        if not (equals and alike):
            problem = f"No item has {name} `{value}`." if equals else f"Write it as {name}=VALUE."
            choices = sorted(values, key=natural_key)
            raise InputError(f"--slice {text}: {problem} {suggestion(value, choices)}")
        found[column] += [value] if value in alike else alike
    return found
