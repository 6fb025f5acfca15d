"""Gives each score and confidence to the model whose answers it explains, or makes it a model."""

import numpy as np

from fourcounts.actions.drafting import codings, evidence, labels, words
from fourcounts.actions.drafting.choices import Choice, Coding, Doubt, Draft, Entry, Flags, option
from fourcounts.actions.drafting.models import Found
from fourcounts.actions.drafting.survey import Column
from fourcounts.base.errors import InputError
from fourcounts.base.text import listing

_CLOSELY = 0.9  # the AUC from which a number tracks the answers, as a calibrated score does


def attach(draft: Draft, found: Found, flags: Flags) -> None:
    """Gives the models with a column of answers their numbers."""
    table = found.blank.table
    entries = [entry for entry in found.entries if "label" in entry.columns]
    if not entries:
        return
    used = {c for entry in found.entries for c in entry.columns.values()}
    used |= {c for c in map(table.get, (*flags.predicted, flags.weight or "")) if c}
    for role, name in (("confidence", flags.confidence), ("score", flags.score)):
        if name and (column := table.get(name)):
            _owner(draft, entries, column, role).columns[role] = column
            used.add(column)
    numbers = [c for c in found.free if c.is_numeric and c not in used and _could_be_one(c)]
    for column in numbers if len(draft.labels) == 2 and not draft.declared else ():
        high = evidence.cut_from(table.numbers(column), _answers(draft, entries[0]))
        if (label := _label_in(draft, column)) and words.plain(label) == high:
            draft.positive = draft.positive or label
    claims = {column: _claims(draft, entries, column) for column in numbers}
    for entry in entries:
        roles = {column: claims[column].get(id(entry)) for column in numbers}
        has_matrix = any(role.startswith("p_") for role in entry.columns)
        for role in ("confidence", "score"):
            fitting = [column for column in numbers if roles[column] == role]
            if fitting and role not in entry.columns and not has_matrix:
                _take(draft, entry, role, fitting, is_alone=len(entries) == 1)


def _claims(draft: Draft, entries: list[Entry], column: Column) -> dict[int, str]:
    """A number's role, by its model's `id`. Where it explains several, only its name can tell."""
    roles = {id(e): role for e in entries if (role := _role(draft, e, entries, column))}
    named = set(map(id, _namesakes(draft, entries, column)))
    return {key: role for key, role in roles.items() if len(roles) == 1 or key in named}


def _could_be_one(column: Column) -> bool:
    is_named = words.names_score(column.key) or words.names_confidence(column.key)
    return is_named or (column.has_fractions and column.lies_in(0, 1))


def _answers(draft: Draft, entry: Entry) -> list[str | None]:
    cells = codings.answers(entry.table, entry.columns["label"], entry.coding)
    return labels.only(cells, draft.labels)


def _owner(draft: Draft, entries: list[Entry], column: Column, role: str) -> Entry:
    owners = entries if len(entries) == 1 else _namesakes(draft, entries, column)
    owners = owners or [e for e in entries if _role(draft, e, entries, column) == role]
    if len(owners) != 1:
        raise InputError(
            f"{entries[0].table.path}: --{role} cannot tell which of its models `{column.name}` is "
            f"for. Name one model with --predicted, or call each column <model>_{role}."
        )
    return owners[0]


def _namesakes(draft: Draft, entries: list[Entry], column: Column) -> list[Entry]:
    """The models that a number's name fits. `score` fits a lone one, and `rater_score` none."""
    truth = draft.references.columns["label"]
    if entries[0].table is draft.references.table and column.key.startswith(f"{truth.key}_"):
        return []
    own = words.own_pieces(column.key)
    of_label = {*words.pieces(draft.positive or ""), "pos", "positive"}
    for pieces in (own, own - of_label):
        if same := [e for e in entries if words.own_pieces(e.columns["label"].key) == pieces]:
            return same if len(same) == 1 else []
    return entries if len(entries) == 1 and not own - of_label - {"model"} else []


def _role(draft: Draft, entry: Entry, entries: list[Entry], column: Column) -> str | None:
    """People say `score` and `confidence` both for how positive an item is and how sure a model."""
    numbers, cells = entry.table.numbers(column), _answers(draft, entry)
    is_confidence = words.names_confidence(column.key)
    namesakes = _namesakes(draft, entries, column)
    is_own = (is_confidence or words.names_score(column.key)) and any(e is entry for e in namesakes)
    if namesakes and not is_own and words.own_pieces(column.key):
        return None
    could_be_sure = column.has_fractions and column.lies_in(1 / len(draft.labels) - 0.001, 1)
    if draft.positive:
        highs, lows = evidence.sides(numbers, cells, words.plain(draft.positive))
        area = evidence.auc(highs, lows)
        is_cut = evidence.lie_above(highs, lows) and (is_own or area > 0.5)
        if is_confidence:  # nobody gives an answer that they think more likely wrong
            is_unlikely = len(lows) > 0 and np.mean(lows < 0.5) >= 0.9 and len(draft.labels) == 2
            if is_unlikely and (is_cut or (is_own and (area >= _CLOSELY or not len(highs)))):
                return "score"
        elif is_cut or (is_own and area >= _CLOSELY and not could_be_sure):
            return "score"
    if not is_own or not column.lies_in(0, 1):
        return None
    if is_confidence and not could_be_sure:
        return None if evidence.cut_from(numbers, cells) else "confidence"
    is_lopsided = not is_confidence and (evidence.cut_from(numbers, cells) or len(set(cells)) < 2)
    return "confidence" if could_be_sure and not is_lopsided else None


def _take(draft: Draft, entry: Entry, role: str, columns: list[Column], *, is_alone: bool) -> None:
    def rank(column: Column) -> tuple[bool, bool]:
        is_named = words.names_score(column.key) or words.names_confidence(column.key)
        return is_named, column.lies_in(0, 1)

    best = [column for column in columns if rank(column) == max(map(rank, columns))]
    if len(best) > 1 and is_alone:
        raise Doubt(entry.table, f"which column is the {role} of {entry.name}?", role, best)
    if len(best) == 1:
        (column,) = best
        entry.columns[role] = column
        if role == "score" and words.names_confidence(column.key):
            draft.warnings.append(
                f"{entry.table.path}: `{column.name}` is taken for the probability of "
                f"`{draft.positive}`, since it is under 0.5 beside the other answer. If it is the "
                f"confidence in each answer, give {option('confidence', column.name)}."
            )


def add_models(draft: Draft, found: Found, flags: Flags, *, required: bool) -> None:
    """Adds the models that give only a score."""
    table = found.blank.table
    used = {c for entry in found.entries for c in entry.columns.values()}
    free = [c for c in found.free if c.is_numeric and c not in used]
    scores = [c for c in map(table.get, flags.predicted) if c and c in free]
    if not scores and not found.entries and required:
        scores = [c for c in [table.get(flags.score or "")] if c] or _guess(draft, found, free)
    for column in scores:
        is_plain = not words.own_pieces(column.key) and not words.names_prediction(column.key)
        in_sheet = table is draft.references.table
        is_only = len(scores) == 1 and not found.entries and (is_plain or not in_sheet)
        name = table.name if is_only else column.name if in_sheet else f"{table.name}-{column.name}"
        entry = Entry(name, table, found.blank.columns | {"score": column})
        entry.threshold = _threshold(draft, entry, flags)
        found.entries.append(entry)


def _guess(draft: Draft, found: Found, free: list[Column]) -> list[Column]:
    """A column of labels that might be a model's comes before any number."""
    named = [c for c in free if words.names_score(c.key) and c.key != "p_value"]
    named += [c for c in free if c not in named and c.has_fractions and words.names_model(c.key)]
    truth = labels.right_labels(draft, found.blank)
    table = found.blank.table
    rivals = [c for c in found.doubtful if not c.is_flag or evidence.kappa(table.keys(c), truth)]
    if rivals or any(c.is_categorical for c in found.unread):
        return []
    if not named and table is not draft.references.table and len(draft.labels) == 2:
        # A submission has its probabilities under the name of the right answers.
        key = draft.references.columns["label"].key
        return [c for c in free if c.key == key and c.has_fractions and c.lies_in(0, 1)]
    if len(named) == 1 and not words.own_pieces(named[0].key) and not found.doubtful:
        return named
    first = words.plain(draft.labels[0])
    telling = [
        c for c in named if evidence.auc(*evidence.sides(table.numbers(c), truth, first)) != 0.5
    ]
    # `credit_score` is a feature, though it tells of the labels.
    telling = [c for c in telling if c.lies_in(0, 1) or not words.own_pieces(c.key)]
    if draft.positive and len(telling) == 2:
        own = [c for c in telling if _label_in(draft, c) == draft.positive]
        telling = own if own and all(_label_in(draft, c) for c in telling) else telling
    return telling


def _label_in(draft: Draft, column: Column) -> str | None:
    """The label in a name such as `prob_spam` or `spam_score`."""
    pieces = words.pieces(column.name)
    for label in sorted(draft.labels, key=len, reverse=True):
        n = len(words.pieces(label))
        for own, rest in ((pieces[-n:], pieces[-n - 2 : -n]), (pieces[:n], pieces[n : n + 1])):
            if n and own == words.pieces(label) and words.names_score("_".join(rest)):
                return label
    return None


def _threshold(draft: Draft, entry: Entry, flags: Flags) -> float | None:
    table, column = entry.table, entry.columns["score"]
    if len(draft.labels) != 2:
        raise InputError(
            f"{table.path}: `{column.name}` holds numbers, not labels, and one score cannot choose "
            f"among {listing(draft.labels, 4)}. Name a column of answers with --predicted, or give "
            "a column p_<label> for every label."
        )
    meant = _label_in(draft, column)
    if not draft.positive and meant:
        draft.positive = meant
    question = f"which label does a high `{column.name}` mean?"
    if not draft.positive:
        raise Doubt(table, question, "positive", draft.labels)
    truth = labels.right_labels(draft, entry)
    area = evidence.auc(*evidence.sides(table.numbers(column), truth, words.plain(draft.positive)))
    if area < 0.5 or meant not in (None, draft.positive):
        other = next(label for label in draft.labels if label != draft.positive)
        if not flags.positive:
            raise Doubt(table, question, "positive", [other, draft.positive])
        draft.warnings.append(
            f"{table.path}: a high `{column.name}` is taken for `{draft.positive}`, but seems to "
            f"mean `{other}`. If it does, give {option('positive', other)}."
        )
    if flags.threshold is not None or (draft.declared and draft.declared.threshold):
        return flags.threshold
    low, high = column.low or 0, column.high or 0
    if column.lies_in(-0.01, 1.01) and not (low >= 0.5 and low < high):
        return 0.5
    cuts: list[float] = (
        [0] if low < 0 < high else [50] if 0 <= low < 50 < high <= 100 and high > 10 else []
    )
    cuts = cuts or [float(f"{(low + high) / 2:.3g}")]
    choices = [Choice(f"{cut:g}", {"threshold": (cut,)}) for cut in cuts]
    raise Doubt(
        table,
        f"it has no labels, and `{column.name}` runs from {low:g} to {high:g}. From which score is "
        f"an item `{draft.positive}`? Any number will do.",
        "threshold",
        choices,
    )


def apply_threshold(draft: Draft, flags: Flags) -> None:
    """Where every model has answers of its own, a threshold replaces those that have a score."""
    if flags.threshold is None or any(model.threshold is not None for model in draft.models):
        return
    scored = [model for model in draft.models if "score" in model.columns]
    if not scored:
        raise InputError("--threshold: no model has a score. Name its column with --score.")
    for model in scored:
        answers = model.columns.pop("label")
        if answers.key == "label":
            model.set_aside("label")
        model.coding, model.threshold = Coding(), _threshold(draft, model, flags)
        model.columns.pop("confidence", None)
        draft.warnings.append(f"{model.name}: the threshold decides, in place of `{answers.name}`.")


def warn_of_unused(draft: Draft, found: Found, flags: Flags) -> None:
    table = found.blank.table
    used = {
        c for e in found.entries for role, c in e.columns.items() if not role.startswith("own_")
    }
    used |= {c for c in map(table.get, flags.columns) if c}
    unused = [
        c
        for c in found.free
        if c not in used
        and not words.names_id(c.key)
        and (
            (c.is_numeric and c.has_fractions)
            or (c.low is not None and (words.names_score(c.key) or words.names_confidence(c.key)))
        )
    ]
    if unused and found.entries and not table.tool:
        first, *rest = (f"`{column.name}`" for column in unused)
        others = f", nor {listing(rest)}" * bool(rest)
        needs = "--score and --positive" if not draft.positive else "--score"
        draft.warnings.append(
            f"{table.path}: {first} is not used{others}. Name a model's "
            f"score with {needs}, its confidence from 0 to 1 with --confidence, or sampling "
            "weights with --weight."
        )
