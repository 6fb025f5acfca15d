"""The rules that hold for several, nested and ordered labels."""

from collections.abc import Iterator

from fourcounts.base.metrics import NO_LABELS
from fourcounts.base.settings_file import Problem
from fourcounts.base.text import fold
from fourcounts.rubric.keys import MAX_ORDERED_LABELS, Costs, RubricKeys
from fourcounts.rubric.label_sets import MultiLabel

_OTHER_WORDS = ("abstain", "unanswerable", "ignore")


def problems(rubric: RubricKeys) -> Iterator[Problem]:
    shapes = [key for key in ("multi_label", "ordered", "bucket_answers") if getattr(rubric, key)]
    if len(shapes) > 1:
        yield (shapes[1],), f"it does not go with `{shapes[0]}`. Keep one."
    if rubric.ordered and len(rubric.labels) > MAX_ORDERED_LABELS:
        yield ("ordered",), f"the limit is {MAX_ORDERED_LABELS} ordered labels. Merge some."
    if rubric.bucket_answers and not rubric.buckets:
        yield ("bucket_answers",), "there is no bucket to answer with. Add `buckets`."
    for key in _OTHER_WORDS if rubric.bucket_answers else ():
        for i, word in enumerate(getattr(rubric, key)):
            if rubric.bucket(word):
                yield (key, i), f"`{word}` is also a bucket, and so an answer. Rename the bucket."
    if rubric.multi_label:
        yield from _multi_label(rubric, rubric.multi_label)
    if rubric.costs:
        yield from _costs(rubric, rubric.costs)


def _multi_label(rubric: RubricKeys, keys: MultiLabel) -> Iterator[Problem]:
    separators = rubric.separators
    for i, label in enumerate(rubric.labels):
        if fold(label) == NO_LABELS:
            yield ("labels", i), f"`{label}` is reserved in the result tables. Choose another name."
        elif any(mark in fold(label) for mark in separators):
            yield ("labels", i), f"`{label}` holds the separator. Choose another `separator`."
    for i, word in enumerate(keys.none):
        for key in ("labels", *_OTHER_WORDS):
            if fold(word) in map(fold, getattr(rubric, key)):
                at = "multi_label", "none", i
                yield at, f"`{word}` is also under `{key}`. Keep it in one list."


def _costs(rubric: RubricKeys, costs: Costs) -> Iterator[Problem]:
    given = costs.model_dump(exclude_defaults=True)
    if rubric.multi_label:
        for key in ("cross_bucket", "within_bucket", "pairs", "per_step"):
            if key in given:
                yield (
                    ("costs", key),
                    "with `multi_label`, use `missed`, `false_alarm` and `labels`.",
                )
        for key in ("missed", "false_alarm"):
            if key not in given:
                yield ("costs", key), "this key is required. Add it."
        return
    for key in ("missed", "false_alarm", "labels"):
        if key in given:
            yield ("costs", key), "it needs `multi_label`. For one label an item, use `pairs`."
    if costs.per_step is not None and not rubric.ordered:
        yield ("costs", "per_step"), "it needs `ordered: true`. Add that."
    elif costs.per_step is None and costs.cross_bucket is None:
        advice = "Add it, or `per_step`." if rubric.ordered else "Add it."
        yield ("costs", "cross_bucket"), f"this key is required. {advice}"
