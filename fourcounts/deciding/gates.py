"""Judges a candidate by the rubric's release rules. What is not shown to pass does not pass."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.database import Row
from fourcounts.base.figures import percent
from fourcounts.base.metrics import ALL, METRICS
from fourcounts.base.text import fold, natural_key
from fourcounts.deciding import verdict_log
from fourcounts.deciding.comparison import matching_values
from fourcounts.deciding.evidence import Evidence, Key, gather, slice_of
from fourcounts.deciding.question import is_stale
from fourcounts.rubric.keys import Gate
from fourcounts.scoring import plan
from fourcounts.store import retention
from fourcounts.store.manifest import GateRun, Kind, Manifest, now
from fourcounts.store.store import Store
from fourcounts.validation import features, references

MOST_EXCLUDED = 0.05
_ROUNDING = 1e-12

Verdict = Literal["pass", "fail", "inconclusive"]
_KEY = ("split", "weighting", "slice", "slice_value", "metric", "class")


def judge(
    store: Store,
    candidate: ModelRef,
    baseline: ModelRef | None,
    question: Question,
    doubts: Sequence[str] = (),
    just_deleted: Collection[str] = (),
) -> GateRun:
    """`doubts` are reasons, known to the caller, why the figures may be out of date.

    `just_deleted` has the keys of the files that have gone since the last run.
    """
    manifest, gates = store.manifest, store.rubric.gates
    blockers = [*doubts, *_blockers(manifest, candidate, baseline, question.reference)]
    evidence = Evidence(question.split)
    if gates and references.is_usable(manifest, question.reference):
        evidence = gather(store, candidate, baseline, question, gates)
    lines: list[Row] = [
        line | {"rule": number}
        for number, gate in enumerate(gates, start=1)
        for line in (
            _apply_to_cases(gate, evidence)
            if gate.is_behavioural
            else _apply(store, gate, question.weighting, evidence, candidate, baseline)
        )
    ] or [_line(_whole(question), None, None, "the rubric has no `gates`") | {"rule": 0}]
    left = {key: file for key, file in manifest.files.items() if key not in just_deleted}
    deleted = _deleted_files(
        manifest.model_copy(update={"files": left}), candidate, baseline, question.reference
    )
    for line in lines:
        if blockers and line["verdict"] == "pass":
            line["verdict"] = "inconclusive"
        reasons = [*blockers, line["reason"], *evidence.caveats, *deleted]
        line["reason"] = "; ".join(filter(None, reasons)) or None
    found = {line["verdict"] for line in lines}
    verdict: Verdict = (
        "fail" if "fail" in found else "pass" if found == {"pass"} else "inconclusive"
    )
    run = GateRun(
        model=candidate.name,
        revision=candidate.revision,
        reference=question.reference,
        scope=_scope(baseline, replace(question, split=evidence.split)),
        verdict=verdict,
        rows=[],
    )
    shared = {
        "model_version": run.model,
        "revision": run.revision,
        "reference_version": run.reference,
        "rubric_version": store.rubric.version,
        "baseline_version": baseline and baseline.name,
        "baseline_revision": baseline and baseline.revision,
        "scope": run.scope,
        "gated_at": now(),
        "gate_verdict": verdict,
    }
    run.rows = [shared | {"line": i} | line for i, line in enumerate(lines, start=1)]
    if not doubts:
        run.fingerprint = verdict_log.inputs_now(manifest, run) or ""
    return run


def _deleted_files(
    manifest: Manifest, candidate: ModelRef, baseline: ModelRef | None, reference: str
) -> list[str]:
    sources = plan.entrants(manifest)
    owners: list[tuple[Kind, str]] = [("references", reference)]
    if features.needs_annotations(manifest):
        owners.append(("annotations", features.annotated_version(manifest, reference) or ""))
    models = [m for m in (candidate, baseline) if m and m.is_newest and m.name in sources]
    owners += [("predictions", sources[model.name]) for model in models]
    gone = {p.object: p for owner in owners for p in retention.retained(manifest, *owner).values()}
    return [
        f"it rests on deleted files, whose rows the store keeps: {retention.paths(gone)}"
    ] * bool(gone)


def _blockers(
    manifest: Manifest, candidate: ModelRef, baseline: ModelRef | None, reference: str
) -> Iterator[str]:
    if not manifest.in_force.frozen:
        yield "the rubric is not frozen: run `fourcounts freeze`, then `fourcounts run`"
    if not references.is_usable(manifest, reference):
        yield f"stale: the rubric or references {reference} are refused or unchecked"
    for model in (candidate, baseline):
        if model and is_stale(manifest, model):
            yield f"stale: newer predictions for `{model}` are refused or unchecked"


def _apply(
    store: Store,
    gate: Gate,
    weighting: str,
    evidence: Evidence,
    candidate: ModelRef,
    baseline: ModelRef | None,
) -> Iterator[Row]:
    """A line for each of the rule's limits and slice values."""
    metric, class_ = store.rubric.figure(gate.metric, gate.class_)
    cut = (
        gate.split or evidence.split or ALL,
        gate.weighting or weighting,
        slice_of(store, gate),
    )
    values = sorted({key[3] for key in evidence.own if key[:3] == cut}, key=natural_key)
    if gate.slice_value:
        values = matching_values(gate.slice_value, values)
    is_itself = baseline is not None and baseline == candidate
    for value in values or [gate.slice_value or ALL]:
        key: Key = (*cut, value, metric, class_ or ALL)
        for kind in ("min", "max", "worse_by_at_most"):
            if (bound := getattr(gate, kind)) is None:
                continue
            is_relative = kind == "worse_by_at_most"
            figure = (evidence.against if is_relative else evidence.own).get(key)
            if figure and is_relative and is_itself and figure["value"] is not None:
                figure = figure | {"ci_low": 0.0, "ci_high": 0.0}
            reason = _no_figure(key, figure, evidence, needs_baseline=is_relative and not baseline)
            line = _line(key, figure, gate, reason) | {"kind": kind, "bound": bound}
            if figure and not reason:
                line |= _decide(gate, kind, bound, figure)
            if line["verdict"] == "pass" and store.rubric.missing == "exclude":
                line |= _too_many_excluded(key, evidence.own, f"`{candidate}`")
                if is_relative and line["verdict"] == "pass":
                    line |= _too_many_excluded(key, evidence.unpaired, "one model or the other")
            yield line


def _apply_to_cases(gate: Gate, evidence: Evidence) -> Iterator[Row]:
    """A line for each capability and test type that the rule covers, as slice value and class."""
    split, test_type = gate.split or evidence.split or ALL, (gate.test_type or ALL).upper()
    cells = {
        (cell["capability"], cell["test_type"]): cell
        for cell in evidence.cases
        if cell["split"] == split
        and (not gate.capability or fold(cell["capability"]) == fold(gate.capability))
        and (not gate.test_type or cell["test_type"] == test_type)
    }
    asked = gate.capability or ALL, test_type if gate.test_type else ALL
    for capability, kind in sorted(cells) or [asked]:
        cell = cells.get((capability, kind))
        key = (split, "none", "capability", capability, gate.metric, kind)
        line: Row = _line(key, cell, gate, None) | {"kind": "max", "bound": gate.max}
        if cell and cell["value"] is not None:
            yield line | _decide(gate, "max", line["bound"], cell)
        else:
            why = cell["note"] if cell else METRICS[gate.metric].undefined
            yield line | {"reason": f"undefined: {why}"}


def _no_figure(
    key: Key, figure: Row | None, evidence: Evidence, *, needs_baseline: bool
) -> str | None:
    if needs_baseline:
        return "there is no baseline: give --baseline, or `fourcounts promote` a model"
    if figure:
        return f"undefined: {figure['note']}" if figure["value"] is None else None
    if not any(other[:4] == key[:4] for other in evidence.own):
        return "the candidate has no scored item in that split and slice"
    if METRICS[key[4]].uses_scores:
        return "undefined: a model has no scores or confidences for these items"
    if key not in evidence.own:
        return f"undefined: {METRICS[key[4]].undefined}"
    return "the baseline shares no such item with the candidate"


def _decide(gate: Gate, kind: str, bound: float, figure: Row) -> Row:
    by_estimate = gate.judge_by == "estimate"
    low, high = (figure["value"],) * 2 if by_estimate else (figure["ci_low"], figure["ci_high"])
    if low is None or high is None:
        return {"reason": "the figure has no interval"}
    is_floor = kind == "min" or (kind != "max" and METRICS[gate.metric].better == "higher")
    if is_floor:  # mirrored, so that every limit is a ceiling
        low, high, bound = -high, -low, -bound if kind == "min" else bound
    costs = abs(bound), figure.get("baseline") or 0  # which are in a unit of any size
    ceiling = bound + _ROUNDING * (max(costs) if METRICS[gate.metric].is_cost else 1)
    if high <= ceiling:
        return {"verdict": "pass"}
    return {"verdict": "fail"} if low > ceiling else {"reason": "the interval spans the limit"}


def _too_many_excluded(key: Key, rates: dict[Key, Row], whom: str) -> Row:
    """By count or by weight, in the whole split or in the rule's slice, and of the rule's class."""
    split, weighting, name, value = key[:4]
    cells = [
        (split, w, *group) for w in ("none", weighting) for group in ((ALL, ALL), (name, value))
    ]
    found = (rates.get((*cell, "missing_rate", c)) for cell in cells for c in (ALL, key[5]))
    worst = max((row["value"] or 0 for row in found if row), default=0)
    if worst <= MOST_EXCLUDED + _ROUNDING:
        return {}
    reason = f"{percent(worst)} of the items are excluded as missing for {whom}"
    return {"verdict": "inconclusive", "reason": f"{reason}, which is over {MOST_EXCLUDED:.0%}"}


def _whole(question: Question) -> Key:
    return question.split or ALL, question.weighting, ALL, ALL, ALL, ALL


def _line(key: Key, figure: Row | None, gate: Gate | None, reason: str | None) -> Row:
    return {
        **dict(zip(_KEY, key, strict=True)),
        "kind": None,
        "bound": None,
        "judge_by": gate and gate.judge_by,
        **{name: figure and figure[name] for name in ("value", "ci_low", "ci_high")},
        "verdict": "inconclusive",
        "reason": reason,
    }


def _scope(baseline: ModelRef | None, question: Question) -> str:
    parts = {
        "baseline": baseline and f"{baseline.name}@{baseline.revision}",
        "split": question.split,
        "weighting": question.weighting,
        "since": question.since,
        "until": question.until,
    }
    return ", ".join(f"{name} {value}" for name, value in parts.items() if value)
