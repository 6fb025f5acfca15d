"""The rubric of `fourcounts.score` where the caller gives none."""

from fourcounts.actions.drafting import words
from fourcounts.base import settings_file
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, listing, means_no_label, natural_key
from fourcounts.expectations import label_lists
from fourcounts.expectations.checks import INFERRED_LABELS
from fourcounts.expectations.runner import Summary, results_of
from fourcounts.rubric.keys import MAX_LABELS
from fourcounts.rubric.model import Rubric
from fourcounts.store.manifest import Kind, Part
from fourcounts.store.store import Store


def of_labels(store: Store) -> Rubric:
    """The references' labels. Where they have only one, the models' answers supply the others."""
    (part,) = _parts(store, "references")
    store.supply("given_references", [part], "references")
    found = store.run("ingest/given_labels", most=MAX_LABELS + 1).fetchall()
    labels = [label for (label,) in found]
    label_lists.refuse(part.path, labels)
    _warn_of_no_labels(store, labels)
    if len(labels) == 1:
        labels += _other_labels(store, labels[0], part.path)
    keys = {"version": "1", "labels": sorted(labels, key=natural_key)}
    return settings_file.from_mapping(Rubric, keys, "the rubric drawn from the references' labels")


def _warn_of_no_labels(store: Store, labels: list[str]) -> None:
    (file,) = (file for file in store.manifest.files.values() if file.kind == "references")
    summary = Summary(file.verdict.input)
    summary.note(INFERRED_LABELS.name, sorted(f"`{x}`" for x in labels if means_no_label(x)))
    file.verdict.checks += results_of([INFERRED_LABELS], {"": summary})[""]


def _parts(store: Store, kind: Kind) -> list[Part]:
    files = (file for file in store.manifest.files.values() if file.kind == kind)
    return [part for file in files for part in file.parts.values()]


def _other_labels(store: Store, label: str, shown: str) -> list[str]:
    """Answers that never include `label` may be another coding of it, and show nothing."""
    parts = _parts(store, "predictions")
    store.supply("given_predictions", parts, "predictions")
    said = [text for (text,) in store.run("ingest/given_answers", most=MAX_LABELS).fetchall()]
    columns = (key for part in parts if "label" not in part.columns for key in part.columns)
    said += [key.removeprefix("p_") for key in columns if key.startswith("p_")]
    answers = {
        words.plain(text): text
        for text in reversed(said)
        if column_key(text) not in words.ABSTAIN and not means_no_label(text)
    }
    own = {words.plain(label), column_key(label)}
    if (others := [text for key, text in answers.items() if key not in own]) and own & set(answers):
        return others
    raise InputError(
        f"{shown}: every item has the label `{label}`, and the models' answers "
        f"({listing(answers, 4) or 'none'}) do not show which the others are. "
        "Give a `rubric` that lists every label."
    )
