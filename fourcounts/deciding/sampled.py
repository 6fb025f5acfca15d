"""What a gate must know of labels that are only a sample of their pool."""

import itertools
from collections.abc import Iterator

from fourcounts.base.database import Row
from fourcounts.base.figures import percent
from fourcounts.base.metrics import ALL
from fourcounts.deciding import planning
from fourcounts.deciding.evidence import RATES, Evidence
from fourcounts.deciding.unanswered import MOST_UNANSWERED, is_over
from fourcounts.expectations.checks import ALL_ABSENT, FEW_NON_ANSWERS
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
    asked = evidence.pool_gaps.get((split, "none", ALL, ALL))
    if not pool.n_labelled:
        yield estimating.no_labels(pool)
    if pool.chosen_by:
        yield estimating.without_their_draw(pool)
    elif split in version.unlike and not (asked and asked["is_all_labelled"]):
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
    if pool.design and (hidden := _hidden_non_answers(line, evidence)):
        yield hidden
    if line["judge_by"] == "estimate" and pool.n_skipped > MOST_UNANSWERED * pool.n_drawn:
        yield f"{pool.n_skipped:,} of the {pool.n_drawn:,} drawn items were skipped: label them"


def _cells(line: Row, evidence: Evidence) -> Iterator[tuple[Row, str]]:
    """The gaps of the pool and of the line's group, by count and by weight, each with its words."""
    for name, value in dict.fromkeys([(ALL, ALL), (line["slice"], line["slice_value"])]):
        for weighting in dict.fromkeys(["none", line["weighting"]]):
            if row := evidence.pool_gaps.get((line["split"], weighting, name, value)):
                group = f" with {name} `{value}`" * (name != ALL)
                yield row, "rows" + group + f" by {weighting}" * (weighting != "none")


def _over(line: Row, evidence: Evidence, column: str) -> str | None:
    over = (cell for cell in _cells(line, evidence) if is_over(cell[0][column], MOST_UNANSWERED))
    return next((f"{percent(row[column])} of the {words}" for row, words in over), None)


def _hidden_non_answers(line: Row, evidence: Evidence) -> str | None:
    """The whole pool's are known, and show it if only the drawn items' calls were tried again."""
    for (row, words), rate in itertools.product(_cells(line, evidence), RATES):
        cell = row["split"], row["weighting"], row["slice"], row["slice_value"]
        drawn = evidence.own.get((*cell, rate, ALL))
        is_unasked = rate == "missing_rate" and (row["absent"] or 0) >= ALL_ABSENT
        if is_unasked or not drawn or drawn["ci_high"] is None:
            continue
        if is_over(row[rate], max(FEW_NON_ANSWERS, drawn["ci_high"])):
            return (
                f"the model's {rate} is {percent(row[rate])} on the pool's {words}, but "
                f"{percent(drawn['value'])} on the drawn ones: predict every row in the same way"
            )
    return None
