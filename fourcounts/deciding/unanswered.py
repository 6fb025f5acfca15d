"""No answer is not a good answer: what a gate makes of the items that a model leaves open.

Many metrics improve when a model fails to answer. Past a limit, a gate can pass only if its rules
count those items against the model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from fourcounts import sql
from fourcounts.base.database import Row, create_table, rows
from fourcounts.base.figures import percent
from fourcounts.base.metrics import ALL, METRICS
from fourcounts.rubric.keys import Gate
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import engine
from fourcounts.scoring.plan import Job
from fourcounts.staging.views import load_tests
from fourcounts.store.store import Store

MOST_UNANSWERED = 0.05  # of the items: missing, invalid, or in a batch that was skipped
MOST_ABSTAINED = 0.5  # of the answerable items

_ROUNDING = 1e-12

Cell = tuple[str, str, str, str, str]  # split, weighting, slice, slice_value, class


@dataclass(frozen=True)
class Counting:
    """Items on which some rule holds these kinds of non-answer against the model."""

    split: str
    kinds: Sequence[str]
    codes: Sequence[int] = ()  # of their reference labels; none means any
    column: str | None = None  # of a slice, and its value
    value: str | None = None
    capability: str | None = None  # of a behavioural test with known answers


@dataclass(frozen=True)
class Gap:
    """A share of non-answers that is over its limit."""

    kinds: tuple[str, ...]  # of outcome
    reason: str
    is_counted: bool = False
    can_be_counted: bool = True


def counted_by(rubric: Rubric, gate: Gate, *, has_rival: bool) -> tuple[list[str], list[int]]:
    """The kinds of non-answer that can break a rule, and the labels of the items where they can."""
    name, class_ = rubric.figure(gate.metric, gate.class_)
    metric = METRICS[name]
    limit = gate.min if metric.better == "higher" else gate.max
    if limit is None and not (has_rival and gate.worse_by_at_most is not None):
        return [], []
    kinds = list(metric.penalises)
    if metric.is_cost and not (rubric.costs and rubric.costs.abstained):
        kinds.remove("abstained")
    labels = {
        "any": [],
        "labelled": rubric.labels,
        "class": labels_of(rubric, name, class_ or rubric.positive),
    }[metric.penalises_on]
    return kinds, [rubric.labels.index(label) for label in labels]


def labels_of(rubric: Rubric, metric: str, class_: str | None) -> list[str]:
    if class_ is None:
        return []
    if METRICS[metric].level == "label":
        return [class_]
    return rubric.members(class_) if METRICS[metric].level == "bucket" else rubric.expand(class_)


def measure(
    store: Store,
    job: Job,
    offered: list[str],
    gates: Sequence[Gate],
    slices: Sequence[str],
    counting: Sequence[Counting],
) -> dict[Cell, Row]:
    """The rows of `sql/deciding/unanswered.sql`, for the slices and classes that the rules name."""
    rubric, con = store.rubric, store.con
    engine.judge_items(store, [replace(job, batches=offered)])
    if any(rule.capability for rule in counting):
        load_tests(store)
    skipped = [(batch,) for batch in offered if batch not in job.batches]
    create_table(con, "skipped_batches", {"batch": "VARCHAR"}, skipped)
    figures = {rubric.figure(gate.metric, gate.class_) for gate in gates}
    members = {
        (class_, rubric.labels.index(label))
        for metric, class_ in figures
        for label in labels_of(rubric, metric, class_)
    }
    create_table(con, "gated_classes", {"class": "VARCHAR", "code": "SMALLINT"}, members)
    query = sql.render(
        "deciding/unanswered",
        counting_rules=counting,
        slices=[(name, f"slice_{rubric.all_slices.index(name)}") for name in slices],
        weighting_names=list(rubric.all_weightings),
    )
    keys = ("split", "weighting", "slice", "slice_value", "class")
    return {tuple(row[key] for key in keys): row for row in rows(con, query)}


def gaps(shares: dict[Cell, Row], cell: Cell, model: str) -> Iterator[Gap]:
    """By count or by weight, in the whole split or in the rule's slice, and of the rule's class."""
    split, weighting, name, value, class_ = cell
    cells = (
        (split, w, *group, c)
        for w in ("none", weighting)
        for group in ((ALL, ALL), (name, value))
        for c in (ALL, class_)
    )
    found = [shares[key] for key in cells if key in shares]

    def over(column: str, limit: float) -> tuple[str, set[str]] | None:
        beyond = [row for row in found if is_over(row[column], limit)]
        uncounted = {kind for row in beyond for kind in row["uncounted"]}
        return (percent(max(row[column] for row in beyond)), uncounted) if beyond else None

    limit = f"which is over {MOST_UNANSWERED:.0%}"
    if excluded := over("excluded", MOST_UNANSWERED):
        yield Gap(("missing",), excluded_reason(excluded[0], f"`{model}`"), can_be_counted=False)
    elif skipped := over("skipped", MOST_UNANSWERED):
        advice = "predict them, or leave them out with `fourcounts gate --since --until`"
        reason = f"{skipped[0]} of the items are in batches that `{model}` skipped, {limit}"
        yield Gap(("skipped",), f"{reason}: {advice}", can_be_counted=False)
    elif unanswered := over("unanswered", MOST_UNANSWERED):
        is_counted = unanswered[1].isdisjoint(("skipped", "missing", "invalid"))
        reason = f"{unanswered[0]} of the items are missing or invalid, {limit}"
        yield Gap(("missing", "invalid"), reason, is_counted)
    if abstained := over("abstained", MOST_ABSTAINED):
        reason = f"`{model}` abstains on {abstained[0]} of the answerable items, which is over half"
        yield Gap(("abstained", "correct_abstention"), reason, "abstained" not in abstained[1])


def excluded_reason(share: str, whom: str) -> str:
    return (
        f"{share} of the items are excluded as missing for {whom}, "
        f"which is over {MOST_UNANSWERED:.0%}"
    )


def is_over(share: float | None, limit: float) -> bool:
    return (share or 0) > limit + _ROUNDING
