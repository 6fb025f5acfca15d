"""Works out the labels, where no rubric declares them."""

from collections.abc import Iterable

from fourcounts.actions.drafting import codings, evidence, words
from fourcounts.actions.drafting.choices import Choice, Doubt, Draft, Entry, Flags, option
from fourcounts.base.errors import InputError
from fourcounts.base.text import (
    column_key,
    count,
    fold,
    listing,
    means_no_label,
    natural_key,
    suggestion,
)


def start(draft: Draft, flags: Flags) -> None:
    """Words such as NA are ignored, until `settle` has seen whether the models use them."""
    if rubric := draft.declared:
        draft.labels, draft.unanswerable = list(rubric.labels), list(rubric.unanswerable)
        draft.ignore = [*rubric.ignore, *flags.ignore]
        return
    column = draft.references.columns["label"]
    spellings: dict[str, str] = {}
    for text in (*(text for text, _ in column.commonest), *flags.label):
        spellings.setdefault(fold(text), text)
    found = [t for key, t in spellings.items() if words.plain(key) not in spellings.keys() - {key}]
    found.sort(key=natural_key)
    kept, dropped = (set(map(words.plain, given)) for given in (flags.label, flags.ignore))
    open_ = [text for text in found if words.plain(text) not in kept | dropped]
    draft.ignore = [*flags.ignore, *filter(means_no_label, open_)]
    found = [
        text for text in found if words.plain(text) not in dropped and text not in draft.ignore
    ]
    draft.unanswerable = [text for text in open_ if column_key(text) in words.UNANSWERABLE]
    if len(found) - len(draft.unanswerable) < 2:
        draft.unanswerable = []
    draft.labels = [text for text in found if text not in draft.unanswerable]
    if not draft.labels:
        raise InputError(
            f"{draft.references.table.path}: `{column.name}` holds no label, only "
            f"{listing(draft.ignore)}. Name the right answers with --reference."
        )


def settle(draft: Draft, flags: Flags) -> None:
    """Completes the labels with what the models' answers show."""
    if rubric := draft.declared:
        expanded = rubric.expand(flags.positive or rubric.positive or "")
        draft.positive = expanded[0] if len(expanded) == 1 else None
        return
    said = [_answers(model) for model in draft.models if "label" in model.columns]
    for marker in [text for text in draft.ignore if text not in flags.ignore]:
        _judge_marker(draft, marker)
    codes = [label for label in draft.labels if words.plain(label) != "-1"]
    is_sentinel = len(codes) == len(draft.labels) - 1 > 1 and all(
        words.plain(c).isdigit() for c in codes
    )
    if (
        is_sentinel
        and "-1" not in map(words.plain, flags.label)
        and not any("-1" in s for s in said)
    ):
        raise _marker_doubt(
            draft, next(x for x in draft.labels if x not in codes), "no model gives it"
        )
    if len(draft.labels) == 1:
        _add_classes(draft)
    draft.labels.sort(key=natural_key)
    draft.positive = words.evident_positive(draft.labels)
    if flags.positive:
        draft.positive = named(draft, flags.positive, "--positive")


def named(draft: Draft, word: str, flag: str) -> str:
    for label in draft.labels:
        if words.plain(label) == words.plain(word):
            return label
    raise InputError(f"{flag}: `{word}` is not a label. {suggestion(word, draft.labels)}")


def right_answers(draft: Draft, entry: Entry) -> list[str | None]:
    """The references' label beside each sampled row of a model's file, as a key."""
    truth, table = draft.references, entry.table
    if table is truth.table:
        return table.keys(truth.columns["label"])
    cells = table.cells(entry.columns["item_id"])
    table.graph.load("sampled_ids", {"cell": "VARCHAR"}, zip(cells))
    found = table.read(
        "right_answers",
        truth.table,
        key=truth.columns["item_id"].sql_name,
        column=truth.columns["label"].sql_name,
    )
    by_id = {row["item_id"]: words.plain(row["label"]) for row in found if row["label"]}
    return [by_id.get((cell or "").removesuffix(".0")) for cell in cells]


def right_labels(draft: Draft, entry: Entry) -> list[str | None]:
    """As `right_answers`, but None for one that is no label, such as `cannot tell`."""
    return only(right_answers(draft, entry), draft.labels)


def only(cells: Iterable[str | None], labels: list[str]) -> list[str | None]:
    keys = set(map(words.plain, labels))
    return [cell if cell in keys else None for cell in cells]


def _answers(model: Entry) -> list[str | None]:
    return codings.answers(model.table, model.columns["label"], model.coding)


def _judge_marker(draft: Draft, marker: str) -> None:
    """NA is North America if the models predict it as they do other labels."""
    key, hit_rates, coincide = words.plain(marker), [], []
    for model in (model for model in draft.models if "label" in model.columns):
        found = evidence.pairs(right_answers(draft, model), _answers(model))
        n_said = sum(n for (_, answer), n in found.items() if answer == key)
        n_right = sum(n for (label, _), n in found.items() if label == key)
        if n_said and n_right:
            hit_rates.append(found[key, key] / n_right)
            coincide.append(found[key, key] == n_right == n_said)
    if not hit_rates and len(draft.labels) > 1:
        draft.warnings.append(
            f"`{marker}` is taken for no label, so {_rows(draft, marker)} left out. If it is a "
            f"label, give {option('label', marker)}."
        )
    elif hit_rates and max(hit_rates) >= 0.5 and not all(coincide):
        draft.ignore.remove(marker)
        draft.labels.append(marker)
        draft.warnings.append(
            f"`{marker}` is taken for a label, since the models predict it. If it means no label, "
            f"give {option('ignore', marker)}: {_rows(draft, marker)} then left out."
        )
    else:
        why = "a model gives it too" if hit_rates else "there is only one other label"
        raise _marker_doubt(draft, marker, why)


def _rows(draft: Draft, marker: str) -> str:
    column = draft.references.columns["label"]
    n = sum(n for text, n in column.commonest if words.plain(text) == words.plain(marker))
    return f"{count(n, 'row')} {'is' if n == 1 else 'are'}"


def _marker_doubt(draft: Draft, marker: str, why: str) -> Doubt:
    name = draft.references.columns["label"].name
    question = f"is `{marker}` in `{name}` a label? It often means that there is none, and {why}."
    choices = [
        Choice(f"no label: {_rows(draft, marker)} left out", {"ignore": (marker,)}),
        Choice("a label like the others", {"label": (marker,)}),
    ]
    return Doubt(draft.references.table, question, "ignore", choices)


def _add_classes(draft: Draft) -> None:
    (label,) = draft.labels
    others: dict[str, str] = {}
    for model in draft.models:
        column, read = model.columns.get("label"), codings.reader(model.coding)
        for text, _ in column.commonest if column and column.is_categorical else ():
            if (key := read(text)) != words.plain(label) and not words.is_silent(key):
                others.setdefault(key, text if key == words.plain(text) else key)
    truth = draft.references
    about = f"{truth.table.path}: `{truth.columns['label'].name}` has only the label `{label}`"
    if not others:
        raise InputError(
            f"{about}, and no model gives another. Name the other labels with --label, or the "
            "right answers with --reference."
        )
    draft.labels += others.values()
    draft.warnings.append(
        f"{about}. The others are taken from the models' answers: {listing(others.values())}."
    )
