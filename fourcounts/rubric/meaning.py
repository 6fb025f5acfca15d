"""What a rubric means, apart from how it is written: the thing that `freeze` hashes.

Keys at their defaults are left out, so that a key added by a later release unfreezes nothing.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

from fourcounts.base.text import column_key, fold, listing
from fourcounts.rubric.costs import default_guess_cost
from fourcounts.rubric.keys import Costs, Threshold, Weighting
from fourcounts.rubric.label_sets import MultiLabel
from fourcounts.rubric.model import Rubric

Meaning = dict[str, Any]


def meaning_of(rubric: Rubric) -> Meaning:
    return _present(
        labels=_words(rubric.labels),
        multi_label=rubric.multi_label and _multi_label(rubric.multi_label),
        ordered=_order(rubric.labels) if rubric.ordered else None,
        buckets={fold(name): _words(words) for name, words in rubric.buckets.items()},
        bucket_answers=rubric.bucket_answers or None,
        positive=rubric.positive and fold(rubric.positive),
        abstain=_words(rubric.abstain),
        abstain_below=rubric.abstain_below,
        unanswerable=_words(rubric.unanswerable),
        ignore=_words(rubric.ignore),
        unit=rubric.unit and column_key(rubric.unit),
        weightings={name: _weighting(w) for name, w in rubric.weightings.items()},
        difficulty=rubric.difficulty and rubric.difficulty.meaning(),
        costs=rubric.costs and _costs(rubric, rubric.costs),
        missing=None if rubric.missing == "wrong" else rubric.missing,
        rank_by=None if rubric.rank_by == rubric.default_rank_by else rubric.rank_by,
        threshold=rubric.threshold and _threshold(rubric.threshold),
    )


def sha256_of(meaning: Meaning) -> str:
    text = json.dumps(meaning, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def differences(old: Any, new: Any, at: str = "") -> Iterator[str]:
    """Each changed key, as `costs.cross_bucket: 10 -> 20`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            yield from differences(old.get(key), new.get(key), f"{at}.{key}" if at else key)
    elif isinstance(old, list) and isinstance(new, list):
        before, after = set(map(_shown, old)), set(map(_shown, new))
        for verb, items in (("removed", before - after), ("added", after - before)):
            if items:
                yield f"{at}: {verb} {listing(sorted(items))}"
    elif old != new:
        yield f"{at}: {_shown(old)} -> {_shown(new)}"


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return "not set" if value is None else json.dumps(value, ensure_ascii=False)


def _present(**keys: Any) -> Meaning:
    return {key: value for key, value in keys.items() if value not in (None, [], {})}


def _words(words: Iterable[str]) -> list[str]:
    return sorted(set(map(fold, words)))


def _weighting(weighting: Weighting) -> Meaning:
    return _present(
        column=weighting.column and column_key(weighting.column),
        per_unit=weighting.per_unit or None,
        by=weighting.by and column_key(weighting.by),
        shares={fold(group): share for group, share in (weighting.shares or {}).items()},
        weights={fold(group): weight for group, weight in (weighting.weights or {}).items()},
    )


def _multi_label(keys: MultiLabel) -> Meaning:
    return _present(separator=keys.separator, none=_words(keys.none), blank=keys.blank)


def _order(labels: Iterable[str]) -> Meaning:
    return {fold(label): place for place, label in enumerate(labels, start=1)}


def _threshold(threshold: Threshold) -> Meaning:
    keys = threshold.model_dump(exclude_none=True)
    if isinstance(threshold.fixed, dict):
        keys["fixed"] = {fold(label): value for label, value in threshold.fixed.items()}
    return keys


def _costs(rubric: Rubric, costs: Costs) -> Meaning:
    pairs = {(fold(pair.reference), fold(pair.predicted), pair.cost) for pair in costs.pairs}
    is_usual = costs.confident_guess == default_guess_cost(rubric, costs)
    return _present(
        cross_bucket=costs.cross_bucket,
        within_bucket=costs.within_bucket or None,
        confident_guess=None if is_usual else costs.confident_guess,
        abstained=costs.abstained,
        pairs=[list(pair) for pair in sorted(pairs)],
        multiplier=costs.multiplier and column_key(costs.multiplier),
        per_step=costs.per_step,
        missed=costs.missed,
        false_alarm=costs.false_alarm,
        labels={fold(word): _present(**own.model_dump()) for word, own in costs.labels.items()},
    )
