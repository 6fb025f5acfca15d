"""Drafts a sheet with decoys, and holds the draft to the sheet's known figures."""

import json
import re
from collections import Counter

from fourcounts.actions.drafting import plan
from fourcounts.actions.drafting.choices import Doubt, Flags
from fourcounts.base.database import connect
from fourcounts.base.errors import InputError
from harness.decoys import CODES, sheet

KINDS = {
    "plain": {"is_plain": True, "has_decoys": False},
    "plain, with decoys": {"is_plain": True, "has_decoys": True},
    "odd, with decoys": {"is_plain": False, "has_decoys": True},
}
# `partly`: every figure is right, but a model is left out, and a warning names its column.
# `question`: some run of the offered choices ends in the right figures. Otherwise it is `stuck`.
OUTCOMES = ("right", "partly", "question", "stuck", "wrong")
_MOST_QUESTIONS = 4


def trial(path, seed, kind):
    """The sheet, its outcome, and the draft or the error."""
    made = sheet(seed, **KINDS[kind])
    made.write(path)
    with connect() as con:
        return made, *_attempt(made, plan.read(con, path, (), Flags()), Flags(), _MOST_QUESTIONS)


def _attempt(made, tables, flags, n_questions):
    try:
        draft = plan.decide(*tables, flags)
    except Doubt as doubt:
        choices = doubt.choices if n_questions else []
        ends = (_attempt(made, tables, flags.answered(c), n_questions - 1)[0] for c in choices)
        return "question" if any(end in OUTCOMES[:3] for end in ends) else "stuck", doubt
    except InputError as error:
        return "stuck", error
    return _outcome(made, draft, is_told=bool(flags.predicted)), draft


def _outcome(made, draft, *, is_told):
    if draft.references.columns["label"].name in CODES:  # the truth itself, by number
        made = made.numbered()
    found = [confusion(made, draft, model) for model in draft.models]
    if sorted(draft.labels) != sorted(made.labels) or any(c not in made.confusions for c in found):
        return "wrong"
    for model, counts in zip(draft.models, found, strict=True):
        for role, column in model.columns.items():
            if role in ("score", "confidence") or role.startswith("p_"):
                meant, owner = made.numbers.get(column.name, (None, 0))
                wanted = {"score": f"p:{draft.positive}"}.get(
                    role, f"p:{role[2:]}".replace("_", " ")
                )
                is_right = str(meant).lower() in (role, wanted.lower())
                is_upright = meant != "score" or draft.positive == made.labels[1]
                if not (is_right and is_upright and made.confusions[owner] == counts):
                    return "wrong"
    if all(counts in found for counts in made.confusions):
        return "right"
    return (
        "partly" if is_told or any("not taken for" in text for text in draft.warnings) else "wrong"
    )


def confusion(made, draft, model):
    """What the drafted settings count on the most held-out split, worked out without the SQL."""
    truth = plan.reading_of(draft.references, in_sheet=True)
    reading = plan.reading_of(model, in_sheet=True)
    rows = [
        dict(zip(made.columns, row, strict=True))
        for row in zip(*made.columns.values(), strict=True)
    ]
    if name := truth["columns"].get("split"):
        order = ["train", "dev", "validation", "test"]
        meanings = {"Training": "train", **truth.get("splits", {})}
        places = [order.index(meanings.get(row[name], row[name])) for row in rows]
        rows = [
            row
            for row, place in zip(rows, places, strict=True)
            if place >= max(places) or max(places) == 1
        ]
    pairs = ((_label(row, truth, draft), _label(row, reading, draft)) for row in rows)
    return Counter(pair for pair in pairs if pair[0] not in ("", *draft.ignore))


def _label(row, reading, draft):
    columns = reading["columns"]
    if flags := reading.get("one_hot"):
        return "|".join(label for label, name in flags.items() if row[name] in ("1", "True"))
    if threshold := reading.get("threshold"):
        is_high = float(row[columns["score"]]) >= threshold["fixed"]
        return next(label for label in draft.labels if (label == draft.positive) == is_high)
    if "label" not in columns:
        return max(
            draft.labels, key=lambda x: float(row[columns[f"p_{x.lower().replace(' ', '_')}"]])
        )
    text, extract = row[columns["label"]], reading.get("extract", {})
    if "json" in extract:
        text = json.loads(text)[extract["json"]]
    if "pattern" in extract and (match := re.search(extract["pattern"], text, re.I | re.M)):
        text = match[1]
    text = reading.get("aliases", {}).get(text, text)
    return next((label for label in draft.labels if label.lower() == text.lower()), text)
