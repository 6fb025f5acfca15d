"""What a gate must know of labels that are only a sample of their pool."""

from collections.abc import Iterator

from fourcounts.base.database import Row
from fourcounts.base.figures import percent
from fourcounts.deciding.unanswered import MOST_UNANSWERED, is_over
from fourcounts.rubric.keys import Gate
from fourcounts.store.manifest import ReferenceVersion

_UNLIKE = "the labelled rows are unlike a random sample of the pool (see `fourcounts status`)"


def looks_allowed(gate: Gate, counted: int) -> int:
    """A rule that declares `looks` pays for more, once more were taken."""
    return max(gate.looks, counted) if gate.looks and gate.judge_by == "interval" else 1


def hold_to_pool(version: ReferenceVersion, gate: Gate, line: Row, *, is_window: bool) -> None:
    """Takes the pass from a line whose labels do not stand for the rows that it speaks of."""
    if not (pool := version.pools.get(line["split"])):
        return
    doubts = list(_doubts(version, line, is_window=is_window))
    if doubts and line["verdict"] == "pass":
        line["verdict"] = "inconclusive"
    is_unlike = line["split"] in version.unlike and _UNLIKE not in doubts
    caveats = [f"{_UNLIKE}, so this is of them alone"] * is_unlike
    if pool.looks > 1 and not gate.looks and gate.judge_by == "interval":
        caveats.append(
            f"this is look {pool.looks} at a growing sample, and each is a chance to pass by "
            "luck: give the rule `looks`"
        )
    line["looks"] = pool.looks
    line["reason"] = "; ".join(filter(None, [*doubts, line["reason"], *caveats])) or None


def _doubts(version: ReferenceVersion, line: Row, *, is_window: bool) -> Iterator[str]:
    pool = version.pools[line["split"]]
    if not pool.n_labelled:
        yield "no item is labelled yet: `fourcounts sample` draws some"
    if line["split"] in version.unlike and line["weighting"] == "traffic":
        yield _UNLIKE
    # The rows that came later may be all that some batches hold.
    uncovered = pool.n_uncovered / pool.n_rows
    if is_over(uncovered, 0 if is_window or line["slice"] != "(all)" else MOST_UNANSWERED):
        yield (
            f"{percent(uncovered)} of the rows came after the draw, and its figures leave them "
            "out: `fourcounts sample` draws from them"
        )
