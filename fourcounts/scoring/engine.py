"""Runs the SQL from stored rows to result tables, for many models at once."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from fourcounts import sql
from fourcounts.base.metrics import ALL, HEADLINE, OUTCOMES
from fourcounts.scoring import calibration
from fourcounts.scoring.plan import Job, Pair, needed_batches
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.staging.views import load_items, load_predictions, load_references
from fourcounts.store.store import Store

TABLES = ("outcomes", "confusion", "class_counts", "metrics", "scorecard", *calibration.TABLES)

# Small data takes all its slices in one pass. Past this many rows it is split, to bound memory.
ROWS_IN_A_PASS = 1_000_000

# Merging a unit's like items keeps its sums short. In smaller units it costs more than it saves.
LARGE_UNIT = 100

# Units of so many different weights hardly collapse, and each has a share in dozens of means.
MANY_WEIGHTS = 50_000

FEATURES = ("reference", "predicted", "outcome", "is_excluded", "cost", "multiplier")


def load_inputs(store: Store, pairs: Mapping[str, Pair], batches: list[str]) -> None:
    """Makes the views of some pairs' rows. The pairs share a reference version."""
    (reference,) = {pair.reference for pair in pairs.values()}
    version = store.manifest.references[reference]
    needed = needed_batches(store.manifest, reference, batches)
    load_rubric(store.graph, store.rubric)
    load_references(store, {b: version.batches[b] for b in needed}, dedupe=version.has_duplicates)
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
    store: Store, jobs: Sequence[Job], adjust: Callable[[], None] | None = None
) -> None:
    """Makes the table `scored`. A job's place in the list is its `pair` there.

    `adjust` may replace the views of the inputs before they are used.
    """
    batches = sorted({batch for job in jobs for batch in job.batches})
    load_inputs(store, {str(i): job.pair for i, job in enumerate(jobs)}, batches)
    if adjust:
        adjust()
    store.graph.load(
        "pairs",
        {
            "pair": "INTEGER",
            "owner": "VARCHAR",
            "rethresholds": "BOOLEAN",
            "threshold": "DOUBLE",
            "abstain_below": "DOUBLE",
        },
        [(i, str(i), j.pair.is_tuned, j.threshold, j.abstain_below) for i, j in enumerate(jobs)],
    )
    covered = [(i, batch) for i, job in enumerate(jobs) for batch in job.batches]
    store.graph.load("covered", {"pair": "INTEGER", "batch": "VARCHAR"}, covered)
    store.run("scoring/formulas")
    load_items(store)
    shards = (part for job in jobs for part in job.pair.revision.shards.values())
    has_trials = any("trial" in part.columns for part in shards)
    store.graph.define("scoring/outcomes/answers", has_trials=has_trials)
    left_out = [(i, job.leaves_out) for i, job in enumerate(jobs) if job.leaves_out]
    store.graph.define("scoring/outcomes/scored", left_out=left_out)
    store.graph.changed("reference_rows")
    store.graph.relation("scored")


def compute(store: Store, jobs: Sequence[Job]) -> None:
    """Makes `pair_<table>` for each of TABLES."""
    rubric, con = store.rubric, store.con
    judge_items(store, jobs)
    headline = list(rubric.all_weightings).index(rubric.headline_weighting)
    outcomes = sql.render("scoring/outcomes", headline_position=headline)
    con.execute(f"CREATE OR REPLACE TEMP VIEW pair_outcomes AS {outcomes}")
    one_batch = rubric.all_slices != rubric.slices and all(len(job.batches) == 1 for job in jobs)
    slices = rubric.slices if one_batch else rubric.all_slices
    has_scores = calibration.has_scores(store)
    for number in passes(store, "scored", FEATURES, slices, one_batch=one_batch):
        estimate(store)
        store.run("scoring/baselines")
        for table in ("confusion", "class_counts", "metrics"):
            store.graph.gather(f"pair_{table}", sql.render(f"scoring/{table}"), is_first=not number)
        if has_scores:
            store.graph.gather("pair_metrics", calibration.metrics(store), is_first=False)
    calibration.make_tables(store)
    figures = [(name, *rubric.figure(name)) for name in HEADLINE]
    scorecard = sql.render(
        "scoring/scorecard",
        outcomes=OUTCOMES,
        weighting=rubric.headline_weighting,
        headline=[(name, metric, class_ or ALL) for name, metric, class_ in figures],
    )
    con.execute(f"CREATE OR REPLACE TEMP TABLE pair_scorecard AS {scorecard}")


def passes(
    store: Store, source: str, features: Sequence[str], slices: Sequence[str], *, one_batch: bool
) -> Iterator[int]:
    """Makes `cells` and `tallies` for the whole set and some slices, a few at a time."""
    rubric = store.rubric
    columns = [(ALL, None), *((name, f"slice_{rubric.all_slices.index(name)}") for name in slices)]
    size = store.run("scoring/size", relation=source, has_unit=rubric.unit is not None)
    ((n_rows, largest_unit, has_trials),) = size.fetchall()
    step = max(1, ROWS_IN_A_PASS // max(1, n_rows))
    for number, start in enumerate(range(0, len(columns), step)):
        if n_rows > ROWS_IN_A_PASS:
            name = "the whole set" if number == 0 else f"each {columns[start][0]}"
            store.progress(f"Computing figures for {name} ({number + 1} of {len(columns)})")
        store.run(
            "scoring/cells",
            relation=source,
            slices=columns[start : start + step],
            weighting_names=list(rubric.all_weightings),
            one_batch=one_batch,
        )
        store.run(
            "scoring/tallies",
            features=features,
            n_weightings=len(rubric.all_weightings),
            has_units=rubric.unit is not None or has_trials,
            has_large_units=largest_unit > LARGE_UNIT,
        )
        yield number


def estimate(store: Store) -> None:
    """From `cells` and `tallies` to `estimates`."""
    store.run("scoring/unit_sums")
    store.run("scoring/stakes")
    whole_set = sql.render("scoring/whole_set_means", relation="tallies", keeps_units=False)
    store.run("scoring/class_sums")
    average_classes(store, whole_set, sql.render("scoring/class_means"), is_paired=False)
    for step in ("mean_estimates", "average_terms", "average_estimates"):
        store.run(f"scoring/{step}")
    store.run("scoring/agreement_terms")
    store.run("scoring/agreement_estimates")
    if store.rubric.costs:
        store.run("scoring/cost_estimates")


def average_classes(store: Store, *queries: str, is_paired: bool) -> None:
    """`average`, with the units in which a class does not occur."""
    store.run("scoring/weight_sums", is_paired=is_paired)
    ((n_weights,),) = store.con.execute("SELECT count(*) FROM unit_weights").fetchall()
    negatives = sql.render("scoring/true_negatives")
    average(store, *queries, negatives, are_many=n_weights > MANY_WEIGHTS)


def average(store: Store, *queries: str, are_many: bool = False) -> None:
    """Makes `means` from queries of units' shares. They are read twice, and stored if few."""
    shares = sql.union(*queries)
    if not are_many:
        store.graph.gather("unit_shares", shares, is_first=True)
        shares = "FROM unit_shares"
    store.run("scoring/means", shares=shares)
