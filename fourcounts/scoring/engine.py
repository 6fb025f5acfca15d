"""Runs the SQL from stored rows to result tables, for many models at once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fourcounts import sql
from fourcounts.base.metrics import ALL
from fourcounts.base.text import column_key
from fourcounts.expectations.checks import ROUNDING
from fourcounts.scoring import pools
from fourcounts.scoring.plan import Job, Pair, needed_batches
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.staging.views import (
    has_chances,
    has_ranking,
    load_items,
    load_predictions,
    load_references,
    slice_columns,
)
from fourcounts.store.store import Store

_BY_CELL = {
    "confusion": "scoring/marts/cell_confusion",
    "class_counts": "scoring/marts/cell_class_counts",
    "metrics": "scoring/marts/label_metrics",
}
_OF_SCORES = {"calibration": "reliability_bins", "risk_coverage": "risk_curves"}
TABLES = (*_BY_CELL, "scorecard", *_OF_SCORES)

# The slices share a pass while their rows come to no more than this, which bounds the memory.
ROWS_IN_A_PASS = 4_000_000

# A unit that holds no more than this share of its classes is light: the jackknife does not leave it
# out by itself. That moves an interval's ends by under 0.0001, and no value or standard error.
LIGHT_SHARE = 0.001

# Each label's scores are ranked in each cell. Past so many in all, a model gets those figures only
# for the whole set, and then not at all, unless the rubric decides by them.
MOST_LABEL_SCORES = 2_000_000


def load_version(store: Store, reference: str, batches: list[str] | None = None) -> None:
    """Makes the views of a reference version's rows: by default of every batch."""
    version = store.manifest.references[reference]
    parts = version.batches if batches is None else {b: version.batches[b] for b in batches}
    load_rubric(store.graph, store.rubric)
    load_references(store, parts, dedupe=version.has_duplicates)


def load_inputs(store: Store, pairs: Mapping[str, Pair], batches: list[str]) -> None:
    """Makes the views of some pairs' rows. The pairs share a reference version."""
    (reference,) = {pair.reference for pair in pairs.values()}
    version = store.manifest.references[reference]
    load_version(store, reference, needed_batches(store.manifest, reference, batches))
    parts = [
        *version.batches.values(),
        *(s for p in pairs.values() for s in p.revision.shards.values()),
    ]
    has_float_ids = any(part.has_float_ids for part in parts)
    load_predictions(
        store,
        {owner: pair.revision.shards for owner, pair in pairs.items()},
        has_float_ids=has_float_ids,
        dedupe=any(pair.revision.has_duplicates for pair in pairs.values()),
    )


def judge_items(
    store: Store,
    jobs: Sequence[Job],
    adjust: Callable[[], None] | None = None,
    *,
    is_read_once: bool = False,
) -> None:
    """Gives the graph the sources of `scored`. A job's place in the list is its `pair` there.

    `adjust` may replace the views of the inputs before they are used. Items that are read only
    once are not kept as a table.
    """
    batches = sorted({batch for job in jobs for batch in job.batches})
    load_inputs(store, {str(i): job.pair for i, job in enumerate(jobs)}, batches)
    if adjust:
        adjust()
    _load_pairs(store, jobs)
    covered = [(i, batch) for i, job in enumerate(jobs) for batch in job.batches]
    store.graph.load("covered", {"pair": "INTEGER", "batch": "VARCHAR"}, covered)
    store.graph.prepare("statements/formulas")
    load_items(store, store.manifest.references[jobs[0].pair.reference].designs)
    columns = {
        c for job in jobs for part in job.pair.revision.shards.values() for c in part.columns
    }
    versions = store.manifest.references.values()
    store.graph.share(
        is_read_once=is_read_once,
        is_hypothetical=False,
        has_undecided=store.rubric.multi_label is not None
        and any("undecided" in part.columns for v in versions for part in v.batches.values()),
        has_trials="trial" in columns,
        has_numbers=any(c in ("score", "confidence") or c.startswith("p_") for c in columns),
        left_out=[(i, job.leaves_out) for i, job in enumerate(jobs) if job.leaves_out],
    )


def _load_pairs(store: Store, jobs: Sequence[Job]) -> None:
    rubric, pairs, thresholds = store.rubric, [], []
    for i, job in enumerate(jobs):
        parts, threshold = job.pair.revision.shards.values(), job.threshold
        rethresholds = job.pair.is_tuned and threshold is not None
        if isinstance(threshold, dict) or (rubric.multi_label and threshold is not None):
            own = enumerate(rubric.label_thresholds(threshold).items())
            thresholds += [(i, code, column_key(label), value) for code, (label, value) in own]
            threshold = None
        is_ranked = all(has_ranking(part, rubric) for part in parts)
        rule = rethresholds, threshold, job.abstain_below
        pairs.append((i, str(i), *rule, is_ranked, _label_score_reach(store, job)))
    columns = {"pair": "INTEGER", "owner": "VARCHAR", "rethresholds": "BOOLEAN"}
    columns |= dict.fromkeys(("threshold", "abstain_below"), "DOUBLE")
    store.graph.load("pairs", columns | {"is_ranked": "BOOLEAN", "reach": "TINYINT"}, pairs)
    if rubric.multi_label:
        columns = {"pair": "INTEGER", "code": "SMALLINT", "column_key": "VARCHAR"}
        store.graph.load("pair_thresholds", columns | {"threshold": "DOUBLE"}, thresholds)
    store.graph.share(
        has_ranks=any(is_ranked for *_, is_ranked, _ in pairs),
        has_label_scores=any(reach is not None for *_, reach in pairs),
    )


def _label_score_reach(store: Store, job: Job) -> int | None:
    """Where each label's scores are judged: 2 in every cell, 1 in the whole set, and 0 nowhere."""
    rubric, parts = store.rubric, job.pair.revision.shards.values()
    if not any(has_chances(part, rubric) for part in parts):
        return None
    if rubric.decides_by_label_scores:
        return 2
    size = sum(part.n_rows for part in parts) * len(rubric.labels) * len(rubric.all_weightings)
    return sum(size * n <= MOST_LABEL_SCORES for n in (1, 1 + len(rubric.all_slices)))


def compute(store: Store, jobs: Sequence[Job]) -> None:
    """Makes `pair_<table>` for each of TABLES."""
    rubric, graph = store.rubric, store.graph
    judge_items(store, jobs)
    one_batch = rubric.all_slices != rubric.slices and all(len(job.batches) == 1 for job in jobs)
    slices = rubric.slices if one_batch else rubric.all_slices
    for each in passes(store, slices, one_batch=one_batch):
        for table, file in _BY_CELL.items():
            graph.gather(f"pair_{table}", graph.select(file), is_first=each.is_first)
        if each.has_scores:
            graph.gather("pair_metrics", graph.select("calibration/score_metrics"), is_first=False)
        if each.is_first:
            for table, name in _OF_SCORES.items():
                file = f"calibration/{name}" if each.has_scores else f"calibration/no_{name}"
                graph.gather(f"pair_{table}", graph.select(file), is_first=True)
        if each.has_label_scores:
            gather_label_scores(store, "pair_metrics")
    drawn = graph.shared["drawn_splits"]
    subjects = [pools.Subject(i, None, i, split) for i in range(len(jobs)) for split in drawn]
    pools.apply_design(store, "pair_metrics", subjects, rubric.all_slices)
    graph.relation("pair_scorecard")


def gather_label_scores(store: Store, table: str) -> None:
    """Ends a pass, by turning the SQL that judges scores to each label's own."""
    store.graph.share(by_label=True)
    store.graph.gather(table, store.graph.select("calibration/label_score_metrics"), is_first=False)


class Pass(NamedTuple):
    is_first: bool  # it holds the whole set
    has_scores: bool
    has_label_scores: bool


def passes(
    store: Store, slices: Sequence[str] = (), *, is_paired: bool = False, one_batch: bool = False
) -> Iterator[Pass]:
    """Points the graph at `scored` or `paired`: the whole set and some slices, a few at once."""
    rubric, graph = store.rubric, store.graph
    sides = [(-1, "_a"), (1, "_b")] if is_paired else [(1, "")]
    graph.share(
        is_paired=is_paired,
        sides=sides,
        one_batch=one_batch,
        score_rounding=ROUNDING,
        light_share=LIGHT_SHARE,
        by_label=False,
    )
    (size,) = store.run("scoring/sums/sample_size").fetchall()
    n_rows, has_trials, has_label_scores, has_scores = size
    cuts = slice_columns(rubric, slices)
    cuts.insert(0, (ALL, sql.literal(ALL)))
    # Scores are ranked item by item under each weighting, which takes more memory.
    load = n_rows * len(sides) * (2 * len(rubric.all_weightings) if has_scores else 1)
    if has_label_scores and rubric.decides_by_label_scores:
        load *= len(rubric.labels)
    step = max(1, ROWS_IN_A_PASS // max(1, load))
    for start in range(0, len(cuts), step):
        if load > ROWS_IN_A_PASS:
            name = f"each {cuts[start][0]}" if start else "the whole set"
            store.progress(f"Computing figures for {name} ({start + 1} of {len(cuts)})")
        has_units = bool(rubric.unit or has_trials)
        graph.share(cut_by=cuts[start : start + step], has_units=has_units, by_label=False)
        yield Pass(not start, has_scores, has_label_scores)
