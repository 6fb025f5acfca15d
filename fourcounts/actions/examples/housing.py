"""Housing filings: a newer prompt trades harmless misses for ones that cross the rental line.

Every draw is a call of `Random.random`, the one method whose sequence Python promises to keep.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_SEED = 1
_DEVELOPERS = {"dev": 60, "validation": 50, "test": 240}
_COUNTIES = {"north": 0.35, "east": 0.25, "south": 0.2, "west": 0.2}
_LABELS = {"single_family": 0.42, "townhome": 0.28, "multifamily": 0.3}
_UNANSWERABLE = "cannot_tell"
_ABSTAIN = "unknown"

# Challenge cases are a quarter of the sample and a tenth of the traffic.
_DIFFICULTIES = {"routine": 0.75, "challenge": 0.25}
_SAMPLING_WEIGHT = {"routine": "3", "challenge": "1"}
_UNANSWERABLE_CHANCE = {"routine": 0.025, "challenge": 0.1}

# Factors on the chance of a miss. A few developers file documents that mislead both prompts.
_DIFFICULTY_RISK = {"routine": 0.85, "challenge": 1.9}
_DEVELOPER_RISK = {0.75: 0.93, 4.0: 0.07}


class _Prompt(NamedTuple):
    """The chance of each kind of miss, before the risk factors."""

    cross_bucket: float
    within_bucket: float
    abstained: float
    confident_guess: float


_PROMPTS = {
    "prompt-1": _Prompt(0.015, 0.235, 0.02, 0.25),
    "prompt-2": _Prompt(0.07, 0.08, 0.006, 0.45),
}


@dataclass(frozen=True)
class _Filing:
    item_id: str
    label: str
    split: str
    developer: str
    county: str
    difficulty: str
    dwellings: int
    developer_risk: float


def tables() -> dict[str, list[dict[str, str]]]:
    """The rows of each file, by its path in the evaluation folder."""
    random = Random(_SEED)
    filings = list(_filings(random))
    result = {
        "references/v1.csv": [_reference(f, _first_label(random, f)) for f in filings],
        "references/v2.csv": [_reference(f, f.label) for f in filings],
    }
    # The prompts share a draw for each filing, so they tend to stumble on the same ones.
    draws = [random.random() for _ in filings]
    for name, prompt in _PROMPTS.items():
        result[f"predictions/{name}.csv"] = [
            _prediction(random, filing, _answer(filing, prompt, draw))
            for filing, draw in zip(filings, draws, strict=True)
        ]
    return result


def _pick(random: Random, chances: Mapping[T, float]) -> T:
    draw = random.random()
    for option, chance in chances.items():
        draw -= chance
        if draw < 0:
            return option
    return list(chances)[-1]


def _filings(random: Random) -> Iterator[_Filing]:
    splits = [split for split, n in _DEVELOPERS.items() for _ in range(n)]
    count = 0
    for number, split in enumerate(splits, start=1):
        county, risk = _pick(random, _COUNTIES), _pick(random, _DEVELOPER_RISK)
        for _ in range(6 + int(30 * random.random() * random.random())):
            count += 1
            difficulty, label = _pick(random, _DIFFICULTIES), _pick(random, _LABELS)
            dwellings = (2 if label == "multifamily" else 1) + int(2 * random.random())
            if random.random() < _UNANSWERABLE_CHANCE[difficulty]:
                label = _UNANSWERABLE
            yield _Filing(
                f"F-{count:04}", label, split, f"D-{number:03}", county, difficulty, dwellings, risk
            )


def _first_label(random: Random, filing: _Filing) -> str:
    """The label in v1, which has a few slips and forces a label on some unanswerable filings."""
    slip_chance = 0.06 if filing.label == _UNANSWERABLE else 0.006
    return _pick(random, _LABELS) if random.random() < slip_chance else filing.label


def _reference(filing: _Filing, label: str) -> dict[str, str]:
    return {
        "item_id": filing.item_id,
        "label": label,
        "split": filing.split,
        "developer_id": filing.developer,
        "county": filing.county,
        "difficulty": filing.difficulty,
        "sampling_weight": _SAMPLING_WEIGHT[filing.difficulty],
        "dwellings": str(filing.dwellings),
    }


def _answer(filing: _Filing, prompt: _Prompt, draw: float) -> str:
    if filing.label == _UNANSWERABLE:
        guess = "multifamily" if filing.dwellings > 1 else "single_family"
        return guess if draw < prompt.confident_guess else _ABSTAIN
    risk = _DIFFICULTY_RISK[filing.difficulty]
    crosses = prompt.cross_bucket * risk * filing.developer_risk
    if draw < crosses:
        return "townhome" if filing.label == "multifamily" else "multifamily"
    if filing.label != "multifamily" and draw < crosses + prompt.within_bucket * risk:
        return "townhome" if filing.label == "single_family" else "single_family"
    return _ABSTAIN if draw > 1 - prompt.abstained * risk else filing.label


def _prediction(random: Random, filing: _Filing, answer: str) -> dict[str, str]:
    doubt = random.random()
    confidence = 0.99 - 0.39 * (doubt * doubt * doubt if answer == filing.label else doubt)
    return {
        "item_id": filing.item_id,
        "label": answer,
        "confidence": "" if answer == _ABSTAIN else f"{confidence:.2f}",
    }
