"""Judges a candidate by the rubric's release rules. What is not shown to pass does not pass."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL, METRICS, SHARE
from fourcounts.base.text import natural_key
from fourcounts.deciding import rules, sampled, unanswered, verdict_log
from fourcounts.deciding.evidence import Evidence, Key, gather
from fourcounts.deciding.question import is_stale, misalignment
from fourcounts.deciding.unanswered import Gap
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import plan
from fourcounts.store import retention
from fourcounts.store.manifest import GateRun, Kind, Manifest, now
from fourcounts.store.store import Store
from fourcounts.validation import features, references

Verdict = Literal["pass", "fail", "inconclusive"]

_ADVICE = {
    "missing": "mend the predictions, or add a rule on strict_accuracy",
    "abstained": "add a rule on strict_accuracy or abstention_rate",
}


def judge(
    store: Store,
    candidate: ModelRef,
    baseline: ModelRef | None,
    question: Question,
    doubts: Sequence[str] = (),
    after: Manifest | None = None,
    gap: float | None = None,
) -> GateRun:
    """`doubts` are reasons, known to the caller, why the figures may be out of date.

    `after` is the manifest without the files that have gone since the last run. `gap` is the
    distance from each limit to plan for.
    """
    manifest, gates = store.manifest, store.rubric.gates
    blockers = [*doubts, *_blockers(manifest, candidate, baseline, question.reference)]
    evidence = Evidence(question.split)
    if gates and references.is_usable(manifest, question.reference):
        evidence = gather(store, candidate, baseline, question)

    def lines_of(found: Evidence) -> list[Row]:
        return [
            line | {"rule": number}
            for number, gate in enumerate(gates, start=1)
            for line in rules.apply(
                store, gate, question.weighting, found, candidate, baseline, gap
            )
        ]

    def answered_only(kinds: tuple[str, ...]) -> list[Row]:
        return lines_of(gather(store, candidate, baseline, question, kinds))

    lines = lines_of(evidence)
    lacking = _hold_to_answers(store.rubric, lines, evidence, str(candidate), answered_only)
    version = manifest.references[question.reference]
    for line in lines:
        if not (gate := gates[line["rule"] - 1]).is_behavioural:
            sampled.hold_to_pool(version, gate, line, evidence)
    lines = lines or [
        rules.new_line(_whole(question), None, None, "the rubric has no `gates`") | {"rule": 0}
    ]
    deleted = _deleted_files(after or manifest, candidate, baseline, question.reference)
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
        # A night's references often come before its predictions.
        lacks_answers=bool(lacking - {"skipped"})
        or bool(lacking and evidence.skipped != [max(version.batches, key=natural_key)]),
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


def _hold_to_answers(
    rubric: Rubric,
    lines: list[Row],
    evidence: Evidence,
    model: str,
    answered_only: Callable[[tuple[str, ...]], list[Row]],
) -> set[str]:
    """Takes the pass from each line that non-answers could have earned. Returns their kinds.

    Where a rule does count them, they must still not be what lets another rule pass: a model that
    answers half of the items makes half as many mistakes. So each must hold without them too.
    """
    lacking: set[str] = set()
    again = functools.cache(lambda kinds: {_identity(line): line for line in answered_only(kinds)})
    for line in (line for line in lines if line["verdict"] != "fail" and line["metric"] != SHARE):
        subset, _ = unanswered.subset_of(rubric, line["metric"], line["class"])
        cell = (line["split"], line["weighting"], line["slice"], line["slice_value"], subset)
        gaps = list(unanswered.gaps(evidence.unanswered, cell, model))
        reasons = [_uncounted(gap) for gap in gaps if not gap.is_counted]
        is_ordinary = METRICS[line["metric"]].level != "case"
        if gaps and not reasons and line["verdict"] == "pass" and is_ordinary:
            kinds = tuple(kind for gap in gaps for kind in gap.kinds)
            if again(kinds).get(_identity(line), {}).get("verdict") != "pass":
                reasons = [f"{gaps[0].reason}, and the rule is not shown to hold on the rest"]
        if reasons:
            lacking.update(kind for gap in gaps for kind in gap.kinds)
            line["verdict"] = "inconclusive"
            line["reason"] = "; ".join(filter(None, [*reasons, line["reason"]]))
    return lacking


def _identity(line: Row) -> tuple[object, ...]:
    return line["rule"], line["kind"], line["slice_value"]


def _uncounted(gap: Gap) -> str:
    if not gap.can_be_counted:
        return gap.reason
    return f"{gap.reason}, and no rule counts them all against the model: {_ADVICE[gap.kinds[0]]}"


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
        if model and (reason := misalignment(manifest, model, reference)):
            yield reason


def _whole(question: Question) -> Key:
    return question.split or ALL, question.weighting, ALL, ALL, ALL, ALL


def _scope(baseline: ModelRef | None, question: Question) -> str:
    parts = {
        "baseline": baseline and f"{baseline.name}@{baseline.revision}",
        "split": question.split,
        "weighting": question.weighting,
        "since": question.since,
        "until": question.until,
    }
    return ", ".join(f"{name} {value}" for name, value in parts.items() if value)
