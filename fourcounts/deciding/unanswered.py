"""No answer is not a good answer: what a gate makes of the items that a model leaves open.

Many metrics improve when a model fails to answer. Past a limit, a gate can pass only if its rules
count those items against the model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from fourcounts.base.database import Row, rows
from fourcounts.base.figures import percent
from fourcounts.base.metrics import ALL, METRICS
from fourcounts.rubric.costs import codes_of
from fourcounts.rubric.keys import Gate
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import engine
from fourcounts.scoring.plan import Job
from fourcounts.staging.rubric_tables import UNANSWERABLE
from fourcounts.staging.views import load_tests, slice_columns
from fourcounts.store.store import Store

MOST_UNANSWERED = 0.05  # of the items: missing, invalid, or in a batch that was skipped
MOST_ABSTAINED = 0.5  # of the answerable items
# In a small group one stray reply is over 5%, so this many are let by, up to this share of it.
STRAYS, _MOST_STRAY = 2, 0.25

_ROUNDING = 1e-12

Cell = tuple[str, str, str, str, str]  # split, weighting, slice, slice_value, subset


@dataclass(frozen=True)
class Counting:
    """Items on which some rule holds these kinds of non-answer against the model."""

    split: str
    kinds: Sequence[str]
    weight: str = "1"  # a column. An item does not count where it is 0.
    is_cost: bool = False  # nor where it costs nothing
    batches: Sequence[str] | None = None  # that it sees, unless all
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


def has_own_limit(rubric: Rubric, gate: Gate) -> bool:
    """Whether a rule limits its figure from the bad side, whatever the baseline does."""
    better = METRICS[rubric.figure(gate.metric, gate.class_)[0]].better
    return (gate.min if better == "higher" else gate.max) is not None


def counted_by(rubric: Rubric, gate: Gate) -> tuple[list[str], list[int]]:
    """The kinds of non-answer that a rule's metric counts, and the labels of the items it sees."""
    name, class_ = rubric.figure(gate.metric, gate.class_)
    metric = METRICS[name]
    labels = {
        "any": [],
        "labelled": rubric.labels,
        "class": labels_of(rubric, name, class_ or rubric.positive),
    }[metric.penalises_on]
    return list(metric.penalises), [rubric.labels.index(label) for label in labels]


def labels_of(rubric: Rubric, metric: str, class_: str | None) -> list[str]:
    if class_ is None:
        return []
    if METRICS[metric].level == "label":
        return [class_]
    return rubric.members(class_) if METRICS[metric].level == "bucket" else rubric.expand(class_)


def subset_of(rubric: Rubric, metric: str, class_: str | None) -> tuple[str, list[int]]:
    """The items that a figure rests on, in words and as the codes of their labels."""
    class_ = rubric.positive if class_ in (None, ALL) else class_
    if (rests_on := METRICS[metric].rests_on) == "any":
        return ALL, []
    if rests_on == "unanswerable":
        return "that are unanswerable", [UNANSWERABLE]
    own = [rubric.labels.index(label) for label in labels_of(rubric, metric, class_)]
    if rubric.bucket_answers:
        own = codes_of(rubric, class_ or "")
    if rests_on == "class":
        return f"of `{class_}`", own
    others = [code for code in range(len(rubric.answers)) if code not in own]
    return f"outside `{class_}`", [*others, UNANSWERABLE]


def measure(
    store: Store,
    job: Job,
    offered: list[str],
    gates: Sequence[Gate],
    slices: Sequence[str],
    counting: Sequence[Counting],
) -> dict[Cell, Row]:
    """The rows of `unanswered_shares.sql`, for the slices and subsets that the rules name."""
    rubric, con = store.rubric, store.con
    _load_offered(store, job, offered)
    if any(rule.capability for rule in counting):
        load_tests(store)
    subsets = (subset_of(rubric, *rubric.figure(gate.metric, gate.class_)) for gate in gates)
    members = {(subset, code) for subset, codes in subsets for code in codes}
    store.graph.load("gated_subsets", {"subset": "VARCHAR", "code": "SMALLINT"}, members)
    query = store.graph.select(
        "deciding/gates/unanswered_shares",
        counting_rules=counting,
        slices=slice_columns(rubric, slices),
        weighting_names=list(rubric.all_weightings),
    )
    keys = ("split", "weighting", "slice", "slice_value", "subset")
    return {tuple(row[key] for key in keys): row for row in rows(con, query)}


def measure_pool(
    store: Store, job: Job, offered: list[str], slices: Sequence[str]
) -> dict[tuple[str, str, str, str], Row]:
    """The rows of `pool_gaps.sql`."""
    rubric, pools = store.rubric, store.manifest.references[job.pair.reference].pools
    _load_offered(store, job, offered)
    late = [(s, batch) for s, pool in pools.items() if not pool.design for batch in pool.uncovered]
    store.graph.load("unreached_batches", {"split": "VARCHAR", "batch": "VARCHAR"}, late)
    query = store.graph.select(
        "deciding/gates/pool_gaps",
        slices=slice_columns(rubric, slices),
        weighting_names=list(rubric.all_weightings),
    )
    found = rows(store.con, query)
    return {(r["split"], r["weighting"], r["slice"], r["slice_value"]): r for r in found}


def _load_offered(store: Store, job: Job, offered: list[str]) -> None:
    engine.judge_items(store, [replace(job, batches=offered)], is_read_once=True)
    skipped = [(batch,) for batch in offered if batch not in job.batches]
    store.graph.load("skipped_batches", {"batch": "VARCHAR"}, skipped)


def gaps(shares: dict[Cell, Row], cell: Cell, model: str) -> Iterator[Gap]:
    """By count or by weight, in the whole split or in the rule's slice, and in its subset."""
    split, weighting, name, value, subset = cell
    cells = (
        (split, w, *group, s)
        for s in (ALL, subset)
        for group in ((ALL, ALL), (name, value))
        for w in ("none", weighting)
    )
    found = [shares[key] for key in cells if key in shares]

    def over(column: str, limit: float) -> tuple[str, set[str]] | None:
        """Tells of the widest cell that is over the limit."""
        beyond = [row for row in found if is_over(row[column], _limit(row, column, limit))]
        uncounted = {kind for row in beyond for kind in row["uncounted"]}
        return (_share(beyond[0], column), uncounted) if beyond else None

    limit = f"which is over {MOST_UNANSWERED:.0%}"
    if excluded := over("excluded", MOST_UNANSWERED):
        yield Gap(("missing",), excluded_reason(excluded[0], f"`{model}`"), can_be_counted=False)
    elif skipped := over("skipped", MOST_UNANSWERED):
        advice = "predict them, or leave them out with `fourcounts gate --since --until`"
        reason = f"{skipped[0]} are in batches that `{model}` skipped, {limit}"
        yield Gap(("skipped",), f"{reason}: {advice}", can_be_counted=False)
    elif unanswered := over("unanswered", MOST_UNANSWERED):
        is_counted = unanswered[1].isdisjoint(("missing", "invalid"))
        reason = f"{unanswered[0]} are missing or invalid, {limit}"
        yield Gap(("missing", "invalid"), reason, is_counted)
    if abstained := over("abstained", MOST_ABSTAINED):
        reason = f"`{model}` abstains on {abstained[0]}, which is over half"
        yield Gap(("abstained", "correct_abstention"), reason, "abstained" not in abstained[1])


def _limit(row: Row, column: str, limit: float) -> float:
    is_part = (row["slice"], row["subset"]) != (ALL, ALL)
    return limit_for(row["n_unanswered"]) if is_part and column == "unanswered" else limit


def limit_for(n_lacking: float | None) -> float:
    """On the share of a group or a class that lacks an answer or a score."""
    return _MOST_STRAY if (n_lacking or 0) <= STRAYS else MOST_UNANSWERED


def _share(row: Row, column: str) -> str:
    words = [
        f"{percent(row[column])} of the {'answerable ' * (column == 'abstained')}items",
        row["subset"] != ALL and row["subset"],
        row["slice"] != ALL and f"with {row['slice']} `{row['slice_value']}`",
        row["weighting"] != "none" and f"by {row['weighting']}",
    ]
    return " ".join(filter(None, words))


def excluded_reason(share: str, whom: str) -> str:
    return f"{share} are excluded as missing for {whom}, which is over {MOST_UNANSWERED:.0%}"


def is_over(share: float | None, limit: float) -> bool:
    return (share or 0) > limit + _ROUNDING
