"""Holds one rule of a gate against the evidence: a line for each limit and group."""

from collections.abc import Iterator

from fourcounts.base.asking import ModelRef
from fourcounts.base.database import Row
from fourcounts.base.figures import percent
from fourcounts.base.metrics import ALL, METRICS, SHARE
from fourcounts.deciding import planning, sampled, unscored
from fourcounts.deciding.comparison import matching_values
from fourcounts.deciding.evidence import Evidence, Key, slice_of
from fourcounts.deciding.unanswered import MOST_ABSTAINED, MOST_UNANSWERED, excluded_reason, is_over
from fourcounts.rubric.keys import Gate
from fourcounts.rubric.model import Rubric
from fourcounts.store.store import Store

KEY = ("split", "weighting", "slice", "slice_value", "metric", "class")

_ROUNDING = 1e-12
_ORDER = ("fail", "inconclusive", "pass")
_ANSWERED = "the baseline has a missing or invalid answer for some items, and this leaves those out"
_SPANS = "the interval spans the limit"
_SKIPPED = "the skipped items could put the estimate on either side of the limit: label them"


def apply(
    store: Store,
    gate: Gate,
    weighting: str,
    evidence: Evidence,
    candidate: ModelRef,
    baseline: ModelRef | None,
    gap: float | None = None,
) -> Iterator[Row]:
    """`gap` is the distance from a limit to plan for, in place of the one that is seen."""
    if gate.is_behavioural:
        yield from _apply_to_cases(gate, evidence)
        return
    metric, class_ = store.rubric.figure(gate.metric, gate.class_)
    split, name = gate.split or evidence.split or ALL, slice_of(store, gate)
    if metric == SHARE:
        weighting = store.rubric.headline_weighting
    looks = sampled.looks_allowed(gate, evidence.looks.get(split, 1))

    def judged(key: Key, kind: str, bound: float, figure: Row | None, reason: str | None) -> Row:
        wide = figure and planning.widened(figure, looks, is_difference=kind == "worse_by_at_most")
        line = new_line(key, wide, gate, reason) | {"kind": kind, "bound": bound}
        if wide and not reason:
            line |= _decide(gate, kind, bound, wide)
        if figure and line["reason"] == _SPANS and (sample := evidence.sample(split)):
            line |= _planned(figure, _limit(gate, kind, bound), sample, looks, gap)
        return line

    values = evidence.values(split, gate.weighting or weighting, name)
    if gate.slice_value:
        values = matching_values(gate.slice_value, values)
    for value in values or [gate.slice_value or ALL]:
        key: Key = (split, gate.weighting or weighting, name, value, metric, class_ or ALL)
        for kind in ("min", "max", "worse_by_at_most"):
            if (bound := getattr(gate, kind)) is None:
                continue
            is_relative = kind == "worse_by_at_most"
            figure = (evidence.against if is_relative else evidence.own).get(key)
            if figure and is_relative and baseline == candidate and figure["value"] is not None:
                figure = figure | {"ci_low": 0.0, "ci_high": 0.0}
            reason = _no_figure(key, figure, evidence, needs_baseline=is_relative and not baseline)
            line = judged(key, kind, bound, figure, reason)
            # Rows that were added after the baseline ran must not be what the candidate gains.
            if is_relative and baseline != candidate and key in evidence.against_answered:
                figure = evidence.against_answered[key]
                other = judged(key, kind, bound, figure, _no_figure(key, figure, evidence))
                if _ORDER.index(other["verdict"]) < _ORDER.index(line["verdict"]):
                    line = other | {"reason": "; ".join(filter(None, [other["reason"], _ANSWERED]))}
            if is_relative and line["verdict"] == "pass" and store.rubric.missing == "exclude":
                line |= _too_few_shared(key, evidence)
            if METRICS[metric].uses_scores and line["verdict"] == "pass":
                line |= _too_few_scores(store.rubric, line, evidence)
            yield line


def new_line(key: Key, figure: Row | None, gate: Gate | None, reason: str | None) -> Row:
    return {
        **dict(zip(KEY, key, strict=True)),
        "kind": None,
        "bound": None,
        "judge_by": gate and gate.judge_by,
        **{name: figure and figure[name] for name in ("value", "ci_low", "ci_high", "n_items")},
        "verdict": "inconclusive",
        "reason": reason,
        **dict.fromkeys(("looks", *planning.COLUMNS)),
    }


def _planned(
    figure: Row, limit: float, sample: planning.Sample, looks: int, given: float | None
) -> Row:
    """For the end of the interval that lies past the limit."""
    half_width = planning.half_width_of(
        figure, "ci_high" if figure["value"] <= limit else "ci_low", looks
    )
    gap = given or abs(limit - figure["value"])
    found = planning.plan(half_width, sample, gap, is_given=given is not None)
    return found | {"reason": f"{_SPANS}: {planning.advice(found, half_width, sample, gap)}"}


def _is_floor(gate: Gate, kind: str) -> bool:
    return kind == "min" or (kind != "max" and METRICS[gate.metric].better == "higher")


def _limit(gate: Gate, kind: str, bound: float) -> float:
    """On the figure's own scale."""
    return -bound if kind == "worse_by_at_most" and _is_floor(gate, kind) else bound


def _apply_to_cases(gate: Gate, evidence: Evidence) -> Iterator[Row]:
    """The capability is the line's slice value, and the test type is its class."""
    cells = {(cell["capability"], cell["test_type"]): cell for cell in evidence.cases_of(gate)}
    asked = gate.capability or ALL, gate.test_type.upper() if gate.test_type else ALL
    for capability, kind in sorted(cells) or [asked]:
        cell = cells.get((capability, kind))
        key = (gate.split or evidence.split or ALL, "none", "capability", capability)
        line = new_line((*key, gate.metric, kind), cell, gate, None)
        line |= {"kind": "max", "bound": gate.max}
        if cell and cell["value"] is not None:
            line |= _decide(gate, "max", line["bound"], cell)
            yield line if line["verdict"] == "fail" else line | _too_few_cases(cell)
        else:
            why = cell["note"] if cell else METRICS[gate.metric].undefined
            yield line | {"reason": f"undefined: {why}"}


def _too_few_cases(cell: Row) -> Row:
    """A missing or invalid answer fails its case. One that is skipped or withheld cannot."""
    not_run = cell["n_not_run"] / (cell["n_not_run"] + cell["n_cases"] + cell["n_cannot_fail"])
    if is_over(not_run, MOST_UNANSWERED):
        reason = f"{percent(not_run)} of the cases are in batches that the model skipped"
    elif cell["test_type"] != "MFT" and is_over(cell["abstained"], MOST_ABSTAINED):
        reason = f"the model abstains on {percent(cell['abstained'])} of the variants"
    else:
        return {}
    return {"verdict": "inconclusive", "reason": reason}


def _too_few_shared(key: Key, evidence: Evidence) -> Row:
    split, weighting, name, value = key[:4]
    cells = [(split, w, *g) for w in ("none", weighting) for g in ((ALL, ALL), (name, value))]
    found = (evidence.unpaired.get((*cell, "missing_rate", ALL)) for cell in cells)
    worst = max((row["value"] or 0 for row in found if row), default=0)
    if not is_over(worst, MOST_UNANSWERED):
        return {}
    reason = excluded_reason(f"{percent(worst)} of the items", "one model or the other")
    return {"verdict": "inconclusive", "reason": reason}


def _too_few_scores(rubric: Rubric, line: Row, evidence: Evidence) -> Row:
    """An answer with no score is no non-answer, so no other rule can count it."""
    reason = unscored.reason(rubric, evidence.unscored, line, "the model")
    if not reason and line["kind"] == "worse_by_at_most":
        reason = unscored.reason(rubric, evidence.baseline_unscored, line, "the baseline")
    return {"verdict": "inconclusive", "reason": reason} if reason else {}


def _no_figure(
    key: Key, figure: Row | None, evidence: Evidence, *, needs_baseline: bool = False
) -> str | None:
    if needs_baseline:
        return "there is no baseline: use `fourcounts gate --baseline`, or `fourcounts promote`"
    if figure:
        return f"undefined: {figure['note']}" if figure["value"] is None else None
    if not any(other[:4] == key[:4] for other in evidence.own):
        if key[0] in evidence.pools and key[:4] in evidence.pool_gaps:
            return "the candidate has no labelled item in that split and slice: label some"
        return "the candidate has no scored item in that split and slice"
    if METRICS[key[4]].uses_scores:
        return "undefined: a model has no scores or confidences for these items"
    if key not in evidence.own:
        return f"undefined: {METRICS[key[4]].undefined}"
    return "the baseline shares no such item with the candidate"


def _decide(gate: Gate, kind: str, bound: float, figure: Row) -> Row:
    by_estimate = gate.judge_by == "estimate"
    value, margin = figure["value"], figure.get("skip_margin") or 0
    ends = figure["ci_low"], figure["ci_high"]
    low, high = (value - margin, value + margin) if by_estimate else ends
    if low is None or high is None:
        return {"reason": "the figure has no interval"}
    if _is_floor(gate, kind):  # mirrored, so that every limit is a ceiling
        low, high, bound = -high, -low, -_limit(gate, kind, bound)
    costs = abs(bound), figure.get("baseline") or 0  # which are in a unit of any size
    ceiling = bound + _ROUNDING * (max(costs) if METRICS[gate.metric].is_cost else 1)
    if high <= ceiling:
        return {"verdict": "pass"}
    return {"verdict": "fail"} if low > ceiling else {"reason": _SKIPPED if by_estimate else _SPANS}
