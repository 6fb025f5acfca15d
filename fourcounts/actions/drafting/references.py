"""Starts a draft from the references: their ids, right answers, labels and split."""

import re

from fourcounts.actions.drafting import codings, ids, labels, set_truth, sets, splits, words
from fourcounts.actions.drafting.choices import Coding, Draft, Entry, Flags, option
from fourcounts.actions.drafting.set_truth import Sets
from fourcounts.actions.drafting.survey import Table
from fourcounts.base.errors import InputError
from fourcounts.base.text import flag_of
from fourcounts.rubric.keys import MAX_LABELS
from fourcounts.rubric.model import Rubric


def start(table: Table, others: list[Table], flags: Flags, declared: Rubric | None) -> Draft:
    """A draft with no models yet. `others` are the other files, which hold predictions."""
    key = ids.reference_id(table, others, flags)
    truth = set_truth.find(table, key, others, flags, declared)
    table, label = sets.with_column(table, truth) if isinstance(truth, Sets) else (table, truth)
    if not label.n_distinct or (label.n_distinct > MAX_LABELS and not isinstance(truth, Sets)):
        raise InputError(
            f"{table.path}: `{label.name}` has {label.n_distinct:,} different values, and a rubric "
            f"takes 2 to {MAX_LABELS:,} labels. Name the right answers with --reference."
        )
    name = table.name if re.fullmatch(r"v[0-9]+", table.name) else "v1"
    draft = Draft(Entry(name, table, {"item_id": key, "label": label}), declared)
    if declared:  # the references too may spell its labels in another way
        aliases = codings.given(flags).aliases.items()
        draft.references.coding = Coding({a: b for a, b in aliases if not declared.label(a)})
    if isinstance(truth, Sets):
        sets.start(draft, truth, flags)
    else:
        labels.start(draft, flags)
    splits.add(draft, flags)
    marks = table.get("unanswerable")
    if marks and marks != label and any(flag_of(text) is None for text, _ in marks.commonest):
        draft.references.set_aside("unanswerable")
        draft.warnings.append(f"`{marks.name}` is not used: it holds more than yes and no.")
    return draft


def warn_of_swap(draft: Draft, flags: Flags) -> None:
    """Where only its place says that `label` is the truth, and a model's name says nothing."""
    table, label = draft.references.table, draft.references.columns["label"]
    if flags.reference or flags.predicted or table.tool or not words.names_either_side(label.key):
        return
    for model in draft.models:
        other = model.columns.get("label")
        if not other or model.table is not table or "score" in model.columns:
            continue
        if not (words.names_prediction(other.key) or words.hints_at_model(other.key)):
            draft.warnings.append(
                f"{table.path}: `{label.name}` is taken for the right answers, and "
                f"`{other.name}` for a model's. If it is the other way round, give "
                f"{option('reference', other.name)}."
            )
            return
