"""Chooses a score threshold, and then a confidence to abstain below, on the validation split.

Either rule sends an item one way at or above a value and the other way below it. So each item is
judged both ways by the usual SQL, and `operating_points.sql` tries every value in between.
With several labels an item, each label's threshold is chosen by itself.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from fourcounts.base.database import Row, rows
from fourcounts.base.figures import percent
from fourcounts.expectations.runner import MAX_EXAMPLES, Finding, Summary
from fourcounts.rubric.keys import Threshold
from fourcounts.rubric.label_sets import DEFAULT_THRESHOLD, Cutoff
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import engine, plan
from fourcounts.scoring.plan import Job
from fourcounts.store.store import Store

CHECKS = ("validation_items_exist", "threshold_meets_limits", "threshold_separates")
MOST_POINTS = 20_000  # that a stored curve keeps; the search itself skips none

_CURVE_COLUMNS = {
    "pair": "INTEGER",
    "split": "VARCHAR",
    "class": "VARCHAR",
    "threshold": "DOUBLE",
    **dict.fromkeys(("tp", "fp", "fn", "tn"), "BIGINT"),
    **dict.fromkeys(("precision", "recall", "f1", "alert_rate", "expected_cost"), "DOUBLE"),
    **dict.fromkeys(("meets_limits", "is_chosen"), "BOOLEAN"),
}

Rule = Literal["threshold", "abstain_below"]


def tune(store: Store, jobs: Sequence[Job], summaries: Mapping[str, Summary]) -> list[Job]:
    """Also makes `pair_threshold_curve`. A job that cannot be tuned is left with no batches."""
    rubric, tuned = store.rubric, list(jobs)
    no_curves(store)
    rules: dict[Rule, Threshold | None] = {
        "threshold": rubric.threshold,
        "abstain_below": Threshold(objective="min_cost"),
    }
    for rule, goal in rules.items():
        applies = plan.tunes_threshold if rule == "threshold" else plan.tunes_abstention
        due = {
            i: job
            for i, job in enumerate(tuned)
            if job.batches and job.pair.is_tuned and applies(rubric, job.pair.revision)
        }
        if due and goal:
            for i, value in _search(store, due, rule, goal, summaries).items():
                tuned[i] = (
                    replace(due[i], batches=[]) if value is None else _with(due[i], rule, value)
                )
    return tuned


def no_curves(store: Store) -> None:
    store.graph.load("pair_threshold_curve", _CURVE_COLUMNS, [])


def objective_of(rubric: Rubric, job: Job) -> str | None:
    """What set a job's rule. None for a model that is scored as given."""
    if job.threshold is not None:
        is_tuned = rubric.threshold and plan.tunes_threshold(rubric, job.pair.revision)
        return rubric.threshold.objective if rubric.threshold and is_tuned else "fixed"
    return "min_cost" if job.pair.is_tuned else None


def _with(job: Job, rule: Rule, value: Cutoff) -> Job:
    if rule == "threshold" or isinstance(value, dict):
        return replace(job, threshold=value)
    return replace(job, abstain_below=value)


def _pin(job: Job, rule: Rule) -> Cutoff | None:
    return job.pair.pinned[rule == "abstain_below"] if job.pair.pinned else None


def _search(
    store: Store,
    due: Mapping[int, Job],
    rule: Rule,
    goal: Threshold,
    summaries: Mapping[str, Summary],
) -> dict[int, Cutoff | None]:
    rubric, graph = store.rubric, store.graph
    is_by_label = rule == "threshold" and rubric.multi_label is not None
    values = (math.inf,) if is_by_label else (math.inf, -math.inf)
    engine.judge_items(store, [_with(j, rule, v) for j in due.values() for v in values])
    swept = "chance" if is_by_label else "score" if rule == "threshold" else "confidence"
    changes = "tuning/label_changes" if is_by_label else "tuning/rule_changes"
    graph.define(changes, swept=swept, places=list(due))
    graph.define("tuning/operating_points", swept=swept, goal=goal)
    pins = {i: pin for i, job in due.items() if (pin := _pin(job, rule)) is not None}
    if rule == "threshold":
        _keep_curves(store, pins)
    best = rows(store.con, f"FROM {graph.relation('best_points')}")
    found = {(row["pair"], row["class"]): row for row in best}
    chosen: dict[int, Cutoff | None] = {}
    for i, job in due.items():
        summary = summaries[job.pair.model]
        if i in pins:
            chosen[i] = pins[i]
        elif is_by_label:
            own = {label: found.get((i, code)) for code, label in enumerate(rubric.labels)}
            chosen[i] = _choose_each(own, summary)
        else:
            chosen[i] = _choose(found.get((i, -1)), rule, summary)
    return chosen


def _keep_curves(store: Store, pins: Mapping[int, Cutoff]) -> None:
    rubric, graph = store.rubric, store.graph
    pinned: list[tuple[int, int, Cutoff]] = []
    for i, pin in pins.items():
        if rubric.multi_label:
            pinned += [(i, *own) for own in enumerate(rubric.label_thresholds(pin).values())]
        elif not isinstance(pin, dict):
            pinned.append((i, -1, pin))
    columns = {"pair": "INTEGER", "class": "INTEGER", "threshold": "DOUBLE"}
    graph.load("pinned_thresholds", columns, pinned)
    most = max(100, MOST_POINTS // len(rubric.labels)) if rubric.multi_label else MOST_POINTS
    graph.gather(
        "pair_threshold_curve", graph.select("tuning/kept_points", most=most), is_first=False
    )


def _choose(row: Row | None, rule: Rule, summary: Summary, label: str = "") -> float | None:
    named = f"the `{rule}` of `{label}`" if label else f"`{rule}`"
    if row is None or row["lowest"] == math.inf:
        needed = "score" if rule == "threshold" else "confidence"
        _note(summary, CHECKS[0], f"{named} needs validation items that have a {needed}")
        return None
    if row["chosen"] is None and row["best_recall"] is None:
        _note(summary, CHECKS[0], f"{named} needs validation items that are `positive`")
    elif row["chosen"] is None:
        best = f"recall {percent(row['best_recall'])}, precision {percent(row['best_precision'])}"
        whose = f" for `{label}`" if label else ""
        _note(summary, CHECKS[1], f"taken alone, the best on validation{whose} are {best}")
    elif row["chosen"] == math.inf:
        does = "flags nothing" if rule == "threshold" else "withdraws every answer"
        _note(summary, CHECKS[2], f"{named} {does}")
    elif row["chosen"] == row["lowest"] and rule == "threshold":
        _note(summary, CHECKS[2], f"{named} flags every validation item")
    elif row["chosen"] == row["lowest"]:
        return 0.0  # withdrawing never paid, so a new low in test is no reason to
    return None if row["chosen"] is None else float(row["chosen"])


def _choose_each(best: Mapping[str, Row | None], summary: Summary) -> dict[str, float] | None:
    """A label that no validation item has keeps the default, so that it blocks no other."""
    tunable = {label: row for label, row in best.items() if row and row["best_recall"] is not None}
    if not tunable:
        _note(summary, CHECKS[0], "`threshold` needs validation items that have labels")
        return None
    chosen = {}
    for label in best:
        if label not in tunable:
            kept = f"no validation item has `{label}`, so its threshold stays {DEFAULT_THRESHOLD}"
            _note(summary, CHECKS[2], kept)
            chosen[label] = DEFAULT_THRESHOLD
        elif (value := _choose(tunable[label], "threshold", summary, label)) is not None:
            chosen[label] = value
    return chosen if len(chosen) == len(best) else None


def _note(summary: Summary, check: str, example: str) -> None:
    """Adds to what was found of other labels, or of the other rule."""
    found = summary.findings.get(check, Finding())
    summary.findings[check] = Finding(
        found.n_failing + 1, [*found.examples, example][:MAX_EXAMPLES]
    )
