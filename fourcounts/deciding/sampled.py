"""What a gate must know of labels that are only a sample of their pool."""

from collections.abc import Iterator, Sequence

from fourcounts.base.database import Row
from fourcounts.base.figures import percent
from fourcounts.base.metrics import ALL
from fourcounts.deciding import planning
from fourcounts.deciding.unanswered import MOST_UNANSWERED, is_over
from fourcounts.pool import estimating
from fourcounts.rubric.keys import Gate
from fourcounts.store.manifest import ReferenceVersion


def looks_allowed(gate: Gate, counted: int) -> int:
    """A rule that declares `looks` pays for more, once more were taken."""
    return max(gate.looks, counted) if gate.looks and gate.judge_by == "interval" else 1


def hold_to_pool(version: ReferenceVersion, gate: Gate, line: Row, batches: Sequence[str]) -> None:
    """Takes the pass from a line whose labels do not stand for the rows that it speaks of."""
    if not (pool := version.pools.get(line["split"])):
        return
    doubts = list(_doubts(version, line, batches))
    # Without either, a figure claims to be of the labelled rows alone.
    speaks_for_pool = pool.design or line["weighting"] == "traffic" or not pool.n_labelled
    if doubts and speaks_for_pool:
        line |= dict.fromkeys(planning.COLUMNS)  # more of the same labels would not help
        line["reason"] = None
        line["verdict"] = "fail" if line["verdict"] == "fail" else "inconclusive"
    notes = [*doubts, line["reason"]]
    if pool.looks > 1 and not gate.looks and gate.judge_by == "interval":
        notes.append(
            f"this is look {pool.looks} at a growing sample, and each is a chance to pass by "
            "luck: give the rule `looks`"
        )
    line |= {"looks": pool.looks, "reason": "; ".join(filter(None, notes)) or None}


def _doubts(version: ReferenceVersion, line: Row, batches: Sequence[str]) -> Iterator[str]:
    pool = version.pools[line["split"]]
    if not pool.n_labelled:
        yield estimating.no_labels(pool)
    if line["split"] in version.unlike:
        yield estimating.UNLIKE
    n_rows = min(pool.n_rows, sum(version.batches[name].n_rows for name in batches))
    uncovered = sum(pool.uncovered.get(name, 0) for name in batches) / max(1, n_rows)
    # The rows that came later may be all that a group holds.
    if is_over(uncovered, MOST_UNANSWERED if line["slice"] == ALL else 0):
        advice = "`fourcounts sample` draws from them" if pool.design else "label some of them"
        yield (
            f"{percent(uncovered)} of the rows came after the sample, and the figures leave them "
            f"out: {advice}, or give `fourcounts gate --until`"
        )
