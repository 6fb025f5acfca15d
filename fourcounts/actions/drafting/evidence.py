"""What the cells of two columns say about each other. Empty cells take no part."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Cells = Sequence[str | None]
Numbers = NDArray[np.float64]  # NaN where a cell is empty

_CHANCE = 1e-3  # how seldom unrelated columns may pass for related ones
_STANDARD_ERRORS = 3.1  # the same, one-sided, for a statistic that is about normal


def pairs(ones: Cells, others: Cells) -> Counter[tuple[str, str]]:
    found = Counter(zip(ones, others, strict=True))
    return Counter({(a, b): n for (a, b), n in found.items() if a is not None and b is not None})


def share_alike(ones: Cells, others: Cells) -> float:
    found = pairs(ones, others)
    return sum(n for (a, b), n in found.items() if a == b) / max(1, found.total())


def is_copy(ones: Cells, others: Cells) -> bool:
    return share_alike(ones, others) == 1


def are_twins(ones: Cells, others: Cells) -> bool:
    """Whether two columns say the same, perhaps in different codes."""
    found = pairs(ones, others)
    is_one_to_one = len({a for a, _ in found}) == len({b for _, b in found}) == len(found)
    return is_one_to_one and len(found) > 1 and found.total() >= 3 * len(found)


def kappa(ones: Cells, others: Cells) -> float:
    """Cohen's kappa, or 0 where chance could have given it."""
    found = pairs(ones, others)
    total = found.total()
    left: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for (a, b), n in found.items():
        left[a] += n
        right[b] += n
    shares = [(left[key] / total, right[key] / total) for key in left]
    expected = sum(p * q for p, q in shares)
    excess = sum(n for (a, b), n in found.items() if a == b) / max(1, total) - expected
    variance = expected + expected**2 - sum(p * q * (p + q) for p, q in shares)
    if variance < 1e-12 or abs(excess) < _STANDARD_ERRORS * math.sqrt(variance / total):
        return 0
    return excess / (1 - expected)


def is_closer(cells: Cells, near: Cells, far: Cells) -> bool:
    """Whether the cells agree more with `near` than with `far`: McNemar's test, one-sided at 5%."""
    rows = [(c == a) - (c == b) for c, a, b in zip(cells, near, far, strict=True) if c and a and b]
    return sum(rows) > 1.645 * math.sqrt(sum(map(abs, rows)))


def matching(codes: Cells, labels: Cells) -> dict[str, str]:
    """A label of its own for each code, taking the commonest pairs first."""
    found: dict[str, str] = {}
    taken = set()
    for (code, label), _ in pairs(codes, labels).most_common():
        if code not in found and label not in taken:
            found[code] = label
            taken.add(label)
    return found


def go_together(codes: Cells, labels: Cells) -> bool:
    """Whether the codes could be a fair model's answers, in another coding of the labels."""
    meanings = matching(codes, labels)
    is_enough = pairs(codes, labels).total() >= 5 * len(meanings)
    return is_enough and kappa([meanings.get(c, c) if c else None for c in codes], labels) >= 0.3


def follows_from(causes: Iterable[Hashable], cells: Cells) -> bool:
    """Whether equal causes always go with equal cells, and too often for chance."""
    seen: dict[Hashable, str | None] = {}
    counts = Counter(cells)
    log_chance = 0.0
    for cause, cell in zip(causes, cells, strict=True):
        if cause not in seen:
            seen[cause] = cell
        elif seen[cause] != cell:
            return False
        else:
            log_chance += math.log(counts[cell] / len(cells))
    return log_chance < math.log(_CHANCE)


def sides(numbers: Numbers, cells: Cells, key: str) -> tuple[Numbers, Numbers]:
    """The numbers beside `key`, and those beside anything else."""
    is_known = np.array([cell is not None for cell in cells]) & ~np.isnan(numbers)
    is_key = np.array([cell == key for cell in cells])
    return numbers[is_known & is_key], numbers[is_known & ~is_key]


def auc(highs: Numbers, lows: Numbers) -> float:
    """The chance that one of `highs` exceeds one of `lows`, or 0.5 where chance could give it."""
    m, n = len(highs), len(lows)
    if not m or not n:
        return 0.5
    lows = np.sort(lows)
    ranks = np.searchsorted(lows, highs, "left") + np.searchsorted(lows, highs, "right")
    area = float(ranks.sum()) / (2 * m * n)
    error = math.sqrt((m + n + 1) / (12 * m * n))
    return area if abs(area - 0.5) >= _STANDARD_ERRORS * error else 0.5


def lie_above(highs: Numbers, lows: Numbers) -> bool:
    """Whether a threshold parts them. Rounding may leave some of each on the threshold itself."""
    if not len(highs) or not len(lows):
        return False
    return bool(highs.min() >= lows.max() and np.median(highs) > np.median(lows))


def cut_from(numbers: Numbers, cells: Cells) -> str | None:
    """Where a threshold on the numbers gives a column's two values, the value above it."""
    keys = set(cells) - {None}
    for key in keys if len(keys) == 2 else ():
        highs, lows = sides(numbers, cells, key or "")
        if lie_above(highs, lows) and auc(highs, lows) > 0.5:
            return key
    return None
