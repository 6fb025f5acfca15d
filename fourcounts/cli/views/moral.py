"""How a demo ends: with what the newer model's higher score hides."""

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.store.manifest import GateRun

_ENDINGS = {"pass": "passes its gate", "fail": "fails its gate", "inconclusive": "is not cleared"}


def sentence(old: Row, new: Row, gated: GateRun) -> str:
    """From two rows of `scorecard`. It holds for whatever the example's files have become."""
    scores = [figures.percent(card["strict_accuracy"]) for card in (new, old)]
    costs = [figures.amount(card["expected_cost"]) for card in (new, old)]
    is_higher, is_dearer = (
        (new[name] or 0) > (old[name] or 0) for name in ("strict_accuracy", "expected_cost")
    )
    return (
        f"{new['model_version']} scores {'higher' if is_higher else 'no higher'} than "
        f"{old['model_version']} ({' against '.join(scores)}), costs "
        f"{'more' if is_dearer else 'no more'} ({' against '.join(costs)} an item), and "
        f"{_ENDINGS[gated.verdict]}."
    )
