"""The rubric of `fourcounts.score` where the caller lists no labels."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from fourcounts.actions.drafting import list_cells, structure, words
from fourcounts.base import label_sets, settings_file
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, fold, listing, means_no_label, natural_key
from fourcounts.expectations.checks import INFERRED_LABELS, INFERRED_SETS
from fourcounts.expectations.runner import MAX_EXAMPLES, Finding, Summary, results_of
from fourcounts.rubric.keys import MAX_LABELS
from fourcounts.rubric.model import Rubric
from fourcounts.store.manifest import Kind, Part
from fourcounts.store.store import Store


def of_labels(store: Store, given: Mapping[str, Any]) -> Rubric:
    """The references' labels. Where they have only one, the models' answers supply the others.

    `given` has the keys that the caller set.
    """
    part, *_ = parts = _parts(store, "references")
    store.supply("given_references", parts, "references")
    others = _folded(given, "ignore", "unanswerable", *["buckets"] * ("bucket_answers" in given))
    found = store.run("ingest/given_labels").fetchall()
    counts = {label: n for label, n in found if label is not None and fold(label) not in others}
    sign = list_cells.find(dict(islice(counts.items(), MAX_LABELS)))
    if given.get("multi_label", sign):
        keys = _sets(store, part, counts, given.get("multi_label"), sign)
        if "multi_label" not in given and _has_blanks(
            store, counts, any(x is None for x, _ in found)
        ):
            raise InputError(
                f"{part.path}: its cells list labels, and some references or answers are empty. "
                "Say what that means, with rubric={'multi_label': {'blank': 'none'}} if no label "
                "applies, or {'blank': 'unknown'} if it is not known."
            )
    else:
        labels = list(islice(counts, MAX_LABELS + 1))
        if len(labels) == 1:
            labels += _other_labels(store, labels[0], part.path)
        keys = {"labels": _in_order(labels, is_ordered=bool(given.get("ordered")))}
    shown = "the rubric drawn from the references' labels"
    return settings_file.from_mapping(Rubric, {"version": "1", **given, **keys}, shown)


def warn(store: Store, rubric: Rubric, given: Mapping[str, Any]) -> None:
    """Of what was inferred, and could be meant otherwise."""
    file = next(file for file in store.manifest.files.values() if file.kind == "references")
    summary, checks = Summary(file.verdict.input), [INFERRED_LABELS]
    summary.note(
        INFERRED_LABELS.name, [f"`{x}`" for x in sorted(rubric.labels) if means_no_label(x)]
    )
    if rubric.multi_label and "multi_label" not in given:
        store.supply("given_references", _parts(store, "references"), "references")
        found = store.run("ingest/given_labels").fetchall()
        separators = rubric.separators
        lists = [(x, n) for x, n in found if x and label_sets.split(x, separators) != [x]]
        examples = [f"`{text[:60]}`" for text, _ in lists[:MAX_EXAMPLES]]
        summary.findings[INFERRED_SETS.name] = Finding(sum(n for _, n in lists), examples)
        checks.append(INFERRED_SETS)
    file.verdict.checks += results_of(checks, {"": summary})[""]


def _folded(given: Mapping[str, Any], *keys: str) -> set[str]:
    values = (given.get(key) or () for key in keys)
    return {fold(str(x)) for own in values for x in ([own] if isinstance(own, str) else own)}


def _sets(
    store: Store, part: Part, counts: Mapping[str, int], given: Any, sign: list_cells.Lists | None
) -> dict[str, Any]:
    if not given and sign and not sign.is_sure:
        raise InputError(
            f"{part.path}: it may have several labels in one cell: `{sign.example[:60]}`. If so, "
            "give rubric={'multi_label': True}. If each cell is one label, give "
            "rubric={'multi_label': False}."
        )
    keys = dict(given) if isinstance(given, Mapping) else {}
    if sign and sign.separator:
        keys.setdefault("separator", sign.separator)
    found = list_cells.vocabulary(counts, keys.get("separator"))
    labels = [
        x for x in (*found.labels, *found.unanswerable) if fold(x) not in _folded(keys, "none")
    ]
    none = [*found.none, *filter(list_cells.means_none, _answers(store))]
    if keys.get("blank") == "none":
        none += found.markers
    else:
        labels += found.markers
    keys.setdefault("none", list({fold(word): word for word in none}.values()))
    return {"labels": sorted(labels, key=natural_key), "multi_label": keys}


def _has_blanks(store: Store, counts: Mapping[str, int], in_references: bool) -> bool:
    if in_references or any(map(means_no_label, counts)):
        return True
    if not (parts := [part for part in _parts(store, "predictions") if "label" in part.columns]):
        return False
    store.supply("given_predictions", parts, "predictions")
    return store.run("ingest/has_blank_answers").fetchall() == [(True,)]


def _in_order(labels: list[str], *, is_ordered: bool) -> list[str]:
    if not is_ordered:
        return sorted(labels, key=natural_key)
    if scale := structure.scale_of(labels):
        return scale
    raise InputError(
        f"rubric: `ordered` needs the order of {listing(labels, 6)}. List them under `labels`, "
        "the lowest first."
    )


def _answers(store: Store) -> list[str]:
    store.supply("given_predictions", _parts(store, "predictions"), "predictions")
    return [text for (text,) in store.run("ingest/given_answers", most=MAX_LABELS).fetchall()]


def _parts(store: Store, kind: Kind) -> list[Part]:
    files = (file for file in store.manifest.files.values() if file.kind == kind)
    return [part for file in files for part in file.parts.values()]


def _other_labels(store: Store, label: str, shown: str) -> list[str]:
    """Answers that never include `label` may be another coding of it, and show nothing."""
    parts, said = _parts(store, "predictions"), _answers(store)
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
