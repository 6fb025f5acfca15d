"""Chooses a score threshold, and then a confidence to abstain below, on the validation split.

Either rule sends an item one way at or above a value and the other way below it. So each item is
judged both ways by the usual SQL, and `operating_points.sql` tries every value in between.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from fourcounts.base.database import rows
from fourcounts.base.figures import percent
from fourcounts.expectations.runner import Summary
from fourcounts.rubric.keys import Threshold
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import engine, plan
from fourcounts.scoring.plan import Job
from fourcounts.store.store import Store

CHECKS = ("validation_items_exist", "threshold_meets_limits", "threshold_separates")
MOST_POINTS = 20_000  # that a stored curve keeps; the search itself skips none

_CURVE_COLUMNS = {
    "pair": "INTEGER",
    "split": "VARCHAR",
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


def _with(job: Job, rule: Rule, value: float) -> Job:
    return (
        replace(job, threshold=value) if rule == "threshold" else replace(job, abstain_below=value)
    )


def _pin(job: Job, rule: Rule) -> float | None:
    return job.pair.pinned[rule == "abstain_below"] if job.pair.pinned else None


def _search(
    store: Store,
    due: Mapping[int, Job],
    rule: Rule,
    goal: Threshold,
    summaries: Mapping[str, Summary],
) -> dict[int, float | None]:
    rubric, graph = store.rubric, store.graph
    engine.judge_items(
        store, [_with(j, rule, v) for j in due.values() for v in (math.inf, -math.inf)]
    )
    graph.define(
        "tuning/operating_points",
        swept="score" if rule == "threshold" else "confidence",
        goal=goal,
        places=list(due),
        headline_position=list(rubric.all_weightings).index(rubric.headline_weighting),
    )
    pins = {i: pin for i, job in due.items() if (pin := _pin(job, rule)) is not None}
    if rule == "threshold":
        graph.load("pinned_thresholds", {"pair": "INTEGER", "threshold": "DOUBLE"}, pins.items())
        kept = graph.select("tuning/kept_points", most=MOST_POINTS)
        graph.gather("pair_threshold_curve", kept, is_first=False)
    found = {row["pair"]: row for row in rows(store.con, f"FROM {graph.relation('best_points')}")}
    chosen: dict[int, float | None] = dict.fromkeys(due)
    for i, job in due.items():
        summary, row = summaries[job.pair.model], found.get(i)
        if i in pins:
            chosen[i] = pins[i]
        elif row is None or row["lowest"] == math.inf:
            needed = "score" if rule == "threshold" else "confidence"
            summary.note(CHECKS[0], [f"`{rule}` needs validation items that have a {needed}"])
        elif row["chosen"] is None and row["best_recall"] is None:
            summary.note(CHECKS[0], [f"`{rule}` needs validation items that are `positive`"])
        elif row["chosen"] is None:
            best = (
                f"recall {percent(row['best_recall'])}, precision {percent(row['best_precision'])}"
            )
            summary.note(CHECKS[1], [f"taken alone, the best on validation are {best}"])
        else:
            chosen[i] = row["chosen"]
            if row["chosen"] == math.inf:
                does = "flags nothing" if rule == "threshold" else "withdraws every answer"
                summary.note(CHECKS[2], [f"`{rule}` {does}"])
            elif row["chosen"] == row["lowest"] and rule == "threshold":
                summary.note(CHECKS[2], [f"`{rule}` flags every validation item"])
            elif row["chosen"] == row["lowest"]:
                chosen[i] = 0.0  # withdrawing never paid, so a new low in test is no reason to
    return chosen
