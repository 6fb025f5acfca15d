"""How much of a figure, or of a difference, is owed to labels that were edited in place."""

from collections.abc import Sequence
from dataclasses import dataclass

from fourcounts.base.database import Row, rows
from fourcounts.base.metrics import ALL, METRICS
from fourcounts.deciding import matchups
from fourcounts.deciding.matchups import Matchup
from fourcounts.scoring import earlier_labels, engine
from fourcounts.scoring.plan import Job
from fourcounts.store.store import Store

Figure = tuple[str, str]  # a metric and its class


@dataclass(frozen=True)
class Before:
    """A comparison on the labels as they were when the earlier of its two sides came."""

    n_edited: int  # of its items
    differences: dict[Figure, Row]  # rows of `verdicts`


def figures_before(
    store: Store, job: Job, last_edit: int, split: str, names: Sequence[str]
) -> dict[str, float | None]:
    """Some whole-set figures under the headline weighting. Empty where the edits are lost."""
    reference, rubric = job.pair.reference, store.rubric
    if not earlier_labels.can_undo(store.manifest, reference, last_edit):
        return {}
    with earlier_labels.restored(store, reference, last_edit):
        engine.judge_items(store, [job])
        for each in engine.passes(store):
            store.graph.gather(
                "figures", store.graph.select("scoring/marts/label_metrics"), is_first=True
            )
            if any(METRICS[name].uses_scores for name in names):
                if each.has_scores:
                    store.graph.gather(
                        "figures", store.graph.select("calibration/score_metrics"), is_first=False
                    )
                if each.has_label_scores:
                    engine.gather_label_scores(store, "figures")
    query = "FROM figures WHERE split = $1 AND weighting = $2"
    found = rows(store.con, query, split, rubric.headline_weighting)
    values = {(row["metric"], row["class"]): row["value"] for row in found}
    return {name: values.get(_figure(store, name)) for name in names}


def comparison_before(
    store: Store, matchup: Matchup, weighting: str, cell: tuple[str, str]
) -> Before | None:
    """None where no edit bears on it. `compared_items` is defined, and is left out of date."""
    sides = matchup.baseline.pair, matchup.candidate.pair
    reference, last_edit = sides[0].reference, min(pair.revision.last_edit for pair in sides)
    if not earlier_labels.can_undo(store.manifest, reference, last_edit):
        return None
    with earlier_labels.restored(store, reference, last_edit):
        matchups.judge(store, [matchup], [cell[0]] * (cell[0] != ALL))
        ((n_edited,),) = store.run("revisions/edited_compared_items").fetchall()
    query = "FROM verdicts WHERE (weighting, slice, slice_value) = ($1, $2, $3)"
    found = rows(store.con, query, weighting, *cell)
    return Before(n_edited, {(r["metric"], r["class"]): r for r in found}) if n_edited else None


def split_moves(store: Store, before: Before, today: Sequence[Row]) -> list[Row]:
    """From the baseline's figure then to the candidate's now, for strict accuracy and `rank_by`."""
    rubric = store.rubric
    ranked = rubric.ranking_metric
    names = ["strict_accuracy", *[ranked] * bool(rubric.buckets or ranked != "bucketed_accuracy")]
    now = {(row["metric"], row["class"]): row for row in today}
    found = []
    for key in dict.fromkeys(_figure(store, name) for name in names):
        old, new = before.differences.get(key), now.get(key)
        if old and new and None not in (old["difference"], new["difference"]):
            found.append(
                {
                    "metric": key[0],
                    "class": key[1],
                    "n_edited": before.n_edited,
                    "baseline_before": old["baseline"],
                    "from_labels": new["baseline"] - old["baseline"],
                    "from_model": new["difference"],
                    "candidate": new["candidate"],
                    "difference_before": old["difference"],
                }
            )
    return found


def _figure(store: Store, name: str) -> Figure:
    metric, class_ = store.rubric.figure(name)
    return metric, class_ or ALL
