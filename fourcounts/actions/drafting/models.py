"""Finds each model's answers in a file, and the numbers that go with them."""

import json
import re
from collections import Counter

from fourcounts.actions.drafting import ids, words
from fourcounts.actions.drafting.choices import ROW, Doubt, Draft, Entry, Flags
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, listing

_MOSTLY = 0.5  # the share of a column's cells that must be labels for it to hold answers


def find(draft: Draft, table: Table, flags: Flags, *, required: bool) -> list[Entry]:
    references = draft.references
    in_sheet = table is references.table
    key = references.columns["item_id"]
    if not in_sheet:
        key = ids.prediction_id(references.table, key, table, flags)
    taken = list(references.columns.values()) if in_sheet else [key]
    free = [column for column in table.columns.values() if column not in taken]
    given = list(dict.fromkeys(filter(None, map(table.get, flags.predicted))))
    if clash := [column for column in given if column not in free]:
        if required and in_sheet:
            raise InputError(
                f"{table.path}: `{clash[0].name}` is already the references' label, id or split. "
                "Give --predicted another column."
            )
        given = [column for column in given if column in free]
    answers = given or _answers(draft, table, key, free)
    stem = table.name
    entries = []
    for column in answers:
        name = column.name if in_sheet else stem if len(answers) == 1 else f"{stem}-{column.name}"
        entry = Entry(name, table, {"item_id": key, "label": column})
        entry.json_field = _json_field(draft, column)
        _numbers(draft, entry, free, flags, is_alone=len(answers) == 1)
        entries.append(entry)
    if not entries and required:
        entries = [_without_labels(draft, Entry(stem, table, {"item_id": key}), free, flags)]
    for entry in entries:
        _other_roles(draft, entry, free)
    if table.tool and table.get("call_failed") and answers and not answers[0].n_filled:
        draft.warnings.append(
            f"{table.path}: every call in it failed. If it is another file's errors, put both "
            "in one folder, and give that to --predictions."
        )
    is_one_run = not (table.get("model") or table.get("trial"))
    if table.path.is_dir() and is_one_run and 0 < 1.5 * key.n_distinct < table.n_rows:
        draft.warnings.append(
            f"{table.path}: its files repeat their ids, but a folder is one model. If each file "
            "is a model, name the files."
        )
    if in_sheet and key is ROW and table.get("trial"):
        draft.warnings.append("Each row counts as an item. If `trial` repeats items, give --id.")
    return entries


def _holds_labels(draft: Draft, column: Column) -> bool:
    keys = set(map(words.plain, draft.labels))
    return column.share_in(keys) >= _MOSTLY or bool(_json_field(draft, column))


def _answers(draft: Draft, table: Table, key: Column, free: list[Column]) -> list[Column]:
    if table.tool and (label := table.get("label")) and label in free:
        return [label]
    numbers = {"unanswerable", "trial", *words.SCORES, *words.CONFIDENCES, *words.WEIGHTS}
    free = [c for c in free if c.key not in numbers and not c.key.startswith("p_")]
    holding = [c for c in free if _holds_labels(draft, c)]
    named = [c for c in holding if words.names_prediction(c.key)]
    rest = [c for c in holding if c not in named and not words.names_person(c.key)]
    rest = [c for c in rest if words.truth_rank(c.key) < 2]
    unread = [c for c in free if words.names_prediction(c.key) and c not in holding]
    is_generic = words.are_generic(draft.labels)
    if table is draft.references.table:
        by_chance = is_generic and (named or unread or len(rest) > 1)
        chosen = named if by_chance else [c for c in holding if c in named + rest]
    else:
        if len(table.columns) > 2 or not table.get("label"):
            rest = [c for c in rest if not _is_copy(draft, table, key, c)]
        chosen = named or (rest if len(rest) == 1 else [c for c in rest if c.key == "label"])
    left_out = [c for c in holding + unread if c not in chosen and c.key != "model"]
    left_out = [c for c in left_out if c in holding or (c.is_categorical and not c.is_numeric)]
    if chosen and left_out:
        draft.warnings.append(
            f"{table.path}: not taken for a model's answers: "
            f"{listing(c.name for c in left_out)}. To choose otherwise, use --predicted."
        )
    return chosen


def _is_copy(draft: Draft, table: Table, key: Column, column: Column) -> bool:
    """A file of predictions often repeats the right answers, which would score 100%."""
    truth = draft.references
    (row,) = table.read(
        "is_copy",
        references=truth.table.relation,
        keys=[truth.columns["item_id"].sql_name, key.sql_name],
        names=[truth.columns["label"].sql_name],
        column=column.sql_name,
    )
    return all(row.values())


def _json_field(draft: Draft, column: Column) -> str | None:
    """The one field that holds a label in most of a column's replies."""
    sample = column.commonest[:200]
    replies = [(found[0], n) for text, n in sample if (found := re.search(r"(?s)\{.*\}", text))]
    keys = set(map(words.plain, draft.labels)) if replies else set()
    hits: Counter[str] = Counter()
    for text, n in replies:
        try:
            reply = json.loads(text)
        except (ValueError, RecursionError):
            continue
        hits.update({name: n for name, value in reply.items() if words.plain(str(value)) in keys})
    fields = [name for name, n in hits.items() if n >= _MOSTLY * sum(n for _, n in sample)]
    return fields[0] if len(fields) == 1 else None


def _numbers(
    draft: Draft, entry: Entry, free: list[Column], flags: Flags, *, is_alone: bool
) -> None:
    """Beside several models, a number belongs to the one that it is named after."""
    label = entry.columns["label"]
    for role, name in (("confidence", flags.confidence), ("score", flags.score)):
        if name and (column := entry.table.get(name)):
            if not is_alone:
                raise InputError(
                    f"{entry.table.path}: --{role} cannot tell which of its models `{name}` "
                    f"is for. Call each column <model>_{role}, or name it in sources.yaml."
                )
            entry.columns[role] = column
    for column in free:
        suffix = column.key.removeprefix(f"{label.key}_").removesuffix(f"_{label.key}")
        if column in entry.columns.values() or not (is_alone or suffix != column.key):
            continue
        if suffix in words.CONFIDENCES and column.lies_in(0, 1):
            entry.columns.setdefault("confidence", column)
        elif suffix in words.SCORES and (kind := _kind_of_score(draft, entry, column)):
            entry.columns.setdefault(kind, column)


def _kind_of_score(draft: Draft, entry: Entry, column: Column) -> str | None:
    """People say `score` both for how positive an item is and for how sure the model is."""
    if not column.is_numeric:
        return None
    found = entry.table.read("ranges", key=entry.columns["label"].sql_name, column=column.sql_name)
    positive = words.plain(draft.positive or "")
    keys = set(map(words.plain, draft.labels))
    found = [row for row in found if words.plain(row["answer"]) in keys]
    lows = [row["low"] for row in found if words.plain(row["answer"]) == positive]
    highs = [row["high"] for row in found if words.plain(row["answer"]) != positive]
    if lows and highs and min(lows) >= max(highs):
        return "score"
    overlap = len(found) > 1 and max(r["low"] for r in found) < min(r["high"] for r in found)
    if overlap and column.has_fractions and column.lies_in(1 / len(keys), 1):
        return "confidence"
    is_own = entry.table is not draft.references.table and column.key == "score"
    return "score" if is_own else None


def _without_labels(draft: Draft, entry: Entry, free: list[Column], flags: Flags) -> Entry:
    """A model that gives a probability for each label, or only a score."""
    table = entry.table
    shares = {f"p_{column_key(label)}": table.get(f"p_{label}") for label in draft.labels}
    if all(shares.values()):
        entry.columns |= {role: column for role, column in shares.items() if column}
        return entry
    scores = [c for c in free if c.key in words.SCORES and c.is_numeric]
    holding = [c for c in free if c not in scores and _holds_labels(draft, c)]
    question = f"which column holds a model's answers ({listing(draft.labels, 4)})?"
    if flags.score and (given := table.get(flags.score)):
        scores = [given]
    elif holding:
        question += f" {listing(c.name for c in holding)} may be right answers or flags instead."
        question += " If the model gave only a score, name it with --score." * bool(scores)
        scores = []
    if len(scores) != 1 or len(draft.labels) != 2:
        if not free:
            raise InputError(f"{table.path}: it has no model's answers. Give --predictions FILE.")
        choices = sorted(free, key=lambda column: column not in holding)
        raise Doubt(table, question, "predicted", choices)
    if not draft.positive:
        question = f"which label does a high `{scores[0].name}` mean?"
        raise Doubt(table, question, "positive", draft.labels)
    if flags.threshold is None and not scores[0].lies_in(0, 1):
        raise InputError(
            f"{table.path}: it has no labels, and `{scores[0].name}` is no probability. Say from "
            f"which score an item is `{draft.positive}` with --threshold X."
        )
    entry.columns["score"] = scores[0]
    entry.threshold = 0.5 if flags.threshold is None else flags.threshold
    return entry


def _other_roles(draft: Draft, entry: Entry, free: list[Column]) -> None:
    """Settles the columns whose names mean something to fourcounts."""
    table, key = entry.table, entry.columns["item_id"]
    if table.tool:
        return
    in_sheet = table is draft.references.table
    ids_repeat = 0 < key.n_distinct < table.n_different_rows
    shares = {f"p_{column_key(label)}" for label in draft.labels}
    for column in free:
        if column in entry.columns.values() or column.key in entry.columns:
            continue
        is_answer = column.key == "model" and _holds_labels(draft, column)
        if column.key in ("model", "trial") and ids_repeat and not is_answer:
            entry.columns[column.key] = column
        elif not in_sheet and (
            column.key in ("model", "label", "score", "confidence")
            or (column.key.startswith("p_") and column.key not in shares)
        ):
            entry.set_aside(column.key)
            if column.key in ("score", "confidence"):
                draft.warnings.append(
                    f"{table.path}: `{column.name}` is not used for {entry.name}. A score is a "
                    "number, and a confidence one from 0 to 1, of a single model."
                )
