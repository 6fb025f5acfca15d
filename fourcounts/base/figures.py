"""Figures as people read them. The only place that rounds."""

import math

from fourcounts.base.database import Row
from fourcounts.base.metrics import METRICS

UNDEFINED = "n/a"
WEAK = "†"  # after a figure that rests on few events


def percent(value: float | None, *, signed: bool = False) -> str:
    """Never shows 0% or 100% for a figure that is not."""
    if value is None:
        return UNDEFINED
    if abs(value) < 1e-12:
        return "0.0%"
    digits = 1
    while digits < 6 and 1e-12 < min(abs(value), abs(1 - abs(value))) < 0.5 / 10 ** (digits + 2):
        digits += 1
    return f"{100 * value:{'+' if signed else ''}.{digits}f}%"


def amount(value: float | None, *, signed: bool = False) -> str:
    """Three significant digits, and every digit before the point."""
    if value is None:
        return UNDEFINED
    if abs(value) < 1e-12:
        return "0"
    digits = max(0, 2 - math.floor(math.log10(abs(value))))
    return f"{value:{'+' if signed else ''},.{digits}f}"


def roughly(n: int) -> str:
    """Rounded up to two significant digits."""
    step = 10 ** max(0, len(str(n)) - 2)
    return f"{math.ceil(n / step) * step:,}"


def number(metric: str, value: float | None, *, signed: bool = False) -> str:
    if METRICS[metric].is_cost:
        return amount(value, signed=signed)
    if METRICS[metric].is_share or value is None:
        return percent(value, signed=signed)
    return f"{value:{'+' if signed else ''}.3f}"


def interval(metric: str, low: float | None, high: float | None, *, signed: bool = False) -> str:
    if low is None or high is None:
        return ""
    ends = number(metric, low, signed=signed).removesuffix("%"), number(metric, high, signed=signed)
    return (" to " if signed or low < 0 else "–").join(ends)


def is_weak(row: Row) -> bool:
    return not {"few_events", "one_unit"}.isdisjoint((row.get("note") or "").split("; "))


def title(metric: str) -> str:
    if metric in ("mcc", "roc_auc", "cohen_kappa"):
        return "Cohen's kappa" if metric == "cohen_kappa" else metric.upper().replace("_", " ")
    plain = metric if metric == "bucket_kappa" else metric.removeprefix("bucket_")
    words = plain.replace("_", " ").replace("f1", "F1").replace("roc auc", "ROC AUC")
    for compound in ("cross bucket", "within bucket", "false positive", "macro F1", "micro F1"):
        words = words.replace(compound, compound.replace(" ", "-"))
    return words[0].upper() + words[1:]


def spoken(metric: str) -> str:
    """A metric's name, for the middle of a sentence."""
    name = title(metric)
    return name if name[:2].isupper() or metric == "cohen_kappa" else name[0].lower() + name[1:]


def no_answer(card: Row) -> str:
    """The name of `abstention_rate` on a scorecard, whose mistakes have only the wrong ones."""
    return "No answer, rightly or not" if card["n_correct_abstention"] else "Abstentions"
