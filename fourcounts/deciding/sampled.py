"""What a gate must know of labels that are only a sample of their pool."""

from collections.abc import Iterator

from fourcounts.base.database import Row
from fourcounts.base.figures import percent
from fourcounts.base.metrics import ALL
from fourcounts.deciding import planning
from fourcounts.deciding.evidence import RATES, Evidence
from fourcounts.deciding.unanswered import MOST_UNANSWERED, is_over
from fourcounts.pool import estimating
from fourcounts.rubric.keys import Gate
from fourcounts.store.manifest import ReferenceVersion


def looks_allowed(gate: Gate, counted: int) -> int:
    """A rule that declares `looks` pays for more, once more were taken."""
    return max(gate.looks, counted) if gate.looks and gate.judge_by == "interval" else 1


def hold_to_pool(version: ReferenceVersion, gate: Gate, line: Row, evidence: Evidence) -> None:
    """Takes the pass from a line whose labels do not stand for the rows that it speaks of."""
    pool = version.pools.get(line["split"])
    doubts = list(_doubts(version, line, evidence)) if pool else []
    is_blocked = bool(doubts and pool and pool.is_spoken_for(line["weighting"]))
    if unseen := version.unseen_weight.get(line["split"], {}).get(line["weighting"]):
        doubts, is_blocked = [*doubts, unseen], True
    if is_blocked:
        line |= dict.fromkeys(planning.COLUMNS)  # more of the same labels would not help
        line["reason"] = None
        line["verdict"] = "fail" if line["verdict"] == "fail" else "inconclusive"
    notes = [*doubts, line["reason"]]
    if pool and pool.looks > 1 and not gate.looks and gate.judge_by == "interval":
        notes.append(
            f"this is look {pool.looks} at a growing sample, and each is a chance to pass by "
            "luck: give the rule `looks`"
        )
    line |= {"looks": pool and pool.looks, "reason": "; ".join(filter(None, notes)) or None}


def _doubts(version: ReferenceVersion, line: Row, evidence: Evidence) -> Iterator[str]:
    split, pool = line["split"], version.pools[line["split"]]
    if not pool.n_labelled:
        yield estimating.no_labels(pool)
    if pool.chosen_by:
        yield estimating.without_their_draw(pool)
    elif split in version.unlike:
        yield estimating.UNLIKE
    if late := _over(line, evidence, "uncovered"):
        advice = "`fourcounts sample` draws from them" if pool.design else "label some of them"
        yield (
            f"{late} came after the sample, and the figures leave them out: {advice}, or give "
            "`fourcounts gate --until`"
        )
    if not pool.is_spoken_for(line["weighting"]) or line["verdict"] != "pass":
        return
    if skipped := _over(line, evidence, "skipped"):
        yield (
            f"{skipped} are in batches that the model skipped: predict them, or leave them out "
            "with `fourcounts gate --since --until`"
        )
    if pool.design:
        yield from _hidden_non_answers(split, evidence)


def _over(line: Row, evidence: Evidence, column: str) -> str | None:
    """In words, a share of the pool or of the line's group that is too large by count or weight."""
    for name, value in ((ALL, ALL), (line["slice"], line["slice_value"])):
        for weighting in ("none", line["weighting"]):
            row = evidence.pool_gaps.get((line["split"], weighting, name, value))
            if row and is_over(row[column], MOST_UNANSWERED):
                group = f" with {name} `{value}`" * (name != ALL)
                weighed = f" by {weighting}" * (weighting != "none")
                return f"{percent(row[column])} of the rows{group}{weighed}"
    return None


def _hidden_non_answers(split: str, evidence: Evidence) -> Iterator[str]:
    """The whole pool's are known, and show it if only the drawn items' calls were tried again."""
    whole = evidence.pool_gaps.get((split, "none", ALL, ALL), {})
    for rate in RATES:
        drawn = evidence.own.get((split, "none", ALL, ALL, rate, ALL))
        if drawn and is_over(whole.get(rate), max(MOST_UNANSWERED, drawn["ci_high"] or 1)):
            yield (
                f"the model's {rate} is {percent(whole[rate])} on the pool, but "
                f"{percent(drawn['value'])} on the drawn items: predict every row in the same way"
            )
