"""The metrics of scores leave out the items that have none, and a few of a rare class matter."""

from collections.abc import Sequence

from fourcounts.base.database import Row, rows
from fourcounts.base.figures import percent
from fourcounts.base.metrics import ALL, METRICS
from fourcounts.deciding.unanswered import MOST_ABSTAINED, MOST_UNANSWERED, is_over, limit_for
from fourcounts.expectations.checks import ROUNDING
from fourcounts.rubric.keys import Gate
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import engine
from fourcounts.scoring.plan import Job
from fourcounts.staging.views import slice_columns
from fourcounts.store.store import Store


def measure(store: Store, job: Job, gates: Sequence[Gate], slices: Sequence[str]) -> list[Row]:
    """The rows of `unscored_shares.sql`, if a rule needs them."""
    rubric = store.rubric
    figures = [rubric.figure(gate.metric, gate.class_) for gate in gates]
    classes = {c for f in figures if METRICS[f[0]].uses_scores for c in _classes(rubric, *f)}
    if not classes:
        return []
    engine.judge_items(store, [job])
    store.graph.share(score_rounding=ROUNDING)
    query = store.graph.select(
        "deciding/gates/unscored_shares",
        codes=[code for code, label in enumerate(rubric.labels) if label in classes],
        slices=slice_columns(rubric, slices),
        weighting_names=list(rubric.all_weightings),
    )
    return rows(store.con, f"FROM ({query}) ORDER BY ALL")


def reason(rubric: Rubric, shares: list[Row], line: Row, whom: str) -> str | None:
    """Why the line cannot pass, if too many of one side lack a score, by count or by weight."""
    classes = _classes(rubric, line["metric"], line["class"])
    cell = line["split"], line["slice"], line["slice_value"]
    for row in shares:
        is_own = (row["split"], row["slice"], row["slice_value"]) == cell
        if not (is_own and row["class"] in classes):
            continue
        limits = {"lacking": limit_for(row["n_lacking"]), "lacking_or_withheld": MOST_ABSTAINED}
        for column, limit in limits.items():
            if row["weighting"] in ("none", line["weighting"]) and is_over(row[column], limit):
                most = MOST_UNANSWERED if column == "lacking" else limit
                return (
                    f"{whom} has no score or confidence for {percent(row[column])} of the "
                    f"{_side(row)}, which is over {most:.0%}"
                )
    return None


def _classes(rubric: Rubric, metric: str, class_: str | None) -> Sequence[str]:
    return rubric.labels if metric == "macro_roc_auc" else [class_ or ALL]


def _side(row: Row) -> str:
    if row["class"] != ALL:
        return f"items {'of' if row['hit'] else 'outside'} `{row['class']}`"
    return "positives or right answers" if row["hit"] else "negatives or wrong answers"
