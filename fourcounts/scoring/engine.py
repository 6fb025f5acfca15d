"""Runs the SQL from stored rows to result tables, for many models at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from fourcounts import sql
from fourcounts.database import create_table
from fourcounts.inputs.rubric_tables import load_rubric
from fourcounts.inputs.views import load_predictions, load_references
from fourcounts.metrics import ALL, HEADLINE, OUTCOMES
from fourcounts.scoring.plan import Pair, needed_batches
from fourcounts.store.store import Store

TABLES = ("outcomes", "confusion", "class_counts", "metrics", "scorecard")

# Small data takes all its slices in one pass. Past this many rows it is split, to bound memory.
ROWS_IN_A_PASS = 2_000_000

_FEATURES = ("reference", "predicted", "outcome", "is_excluded", "cost", "multiplier")


@dataclass(frozen=True)
class Job:
    """A pair, and the batches to score it on."""

    pair: Pair
    batches: list[str]


def load_inputs(store: Store, pairs: Mapping[str, Pair], batches: list[str]) -> None:
    """Makes the views of some pairs' rows. The pairs share a reference version."""
    (reference,) = {pair.reference for pair in pairs.values()}
    version = store.manifest.references[reference]
    needed = needed_batches(store.manifest, reference, batches)
    load_rubric(store.con, store.rubric)
    load_references(store, {b: version.batches[b] for b in needed}, dedupe=version.has_duplicates)
    load_predictions(
        store,
        {owner: pair.revision.shards for owner, pair in pairs.items()},
        dedupe=any(pair.revision.has_duplicates for pair in pairs.values()),
    )


def judge_items(store: Store, jobs: Sequence[Job]) -> None:
    """Makes the table `scored`. A job's place in the list is its `pair` there."""
    rubric = store.rubric
    batches = sorted({batch for job in jobs for batch in job.batches})
    load_inputs(store, {str(i): job.pair for i, job in enumerate(jobs)}, batches)
    abstain_below = None if rubric.abstain_below == "min_cost" else rubric.abstain_below
    create_table(
        store.con,
        "pairs",
        {
            "pair": "INTEGER",
            "owner": "VARCHAR",
            "rethresholds": "BOOLEAN",
            "threshold": "DOUBLE",
            "abstain_below": "DOUBLE",
        },
        [(i, str(i), False, j.pair.revision.threshold, abstain_below) for i, j in enumerate(jobs)],
    )
    covered = [(i, batch) for i, job in enumerate(jobs) for batch in job.batches]
    create_table(store.con, "covered", {"pair": "INTEGER", "batch": "VARCHAR"}, covered)
    store.run("scoring/formulas")
    store.run("inputs/items", weightings=list(rubric.all_weightings.values()))
    store.run("scoring/answers")
    store.run(
        "scoring/scored", n_weightings=len(rubric.all_weightings), n_slices=len(rubric.all_slices)
    )


def compute(store: Store, jobs: Sequence[Job]) -> None:
    """Makes `pair_<table>` for each of TABLES."""
    rubric, con = store.rubric, store.con
    judge_items(store, jobs)
    headline = list(rubric.all_weightings).index(rubric.headline_weighting)
    outcomes = sql.render("scoring/outcomes", headline_position=headline)
    con.execute(f"CREATE OR REPLACE TEMP VIEW pair_outcomes AS {outcomes}")
    for number, _ in enumerate(_passes(store, jobs)):
        _estimate(store)
        for table in ("confusion", "class_counts", "metrics"):
            into = "INSERT INTO {} BY NAME" if number else "CREATE OR REPLACE TEMP TABLE {} AS"
            con.execute(f"{into.format(f'pair_{table}')} {sql.render(f'scoring/{table}')}")
    figures = [(name, *rubric.figure(name)) for name in HEADLINE]
    scorecard = sql.render(
        "scoring/scorecard",
        outcomes=OUTCOMES,
        weighting=rubric.headline_weighting,
        headline=[(name, metric, class_ or ALL) for name, metric, class_ in figures],
    )
    con.execute(f"CREATE OR REPLACE TEMP TABLE pair_scorecard AS {scorecard}")


def _passes(store: Store, jobs: Sequence[Job]) -> Iterator[None]:
    """Makes `cells` and `tallies` for a few slices at a time."""
    rubric = store.rubric
    one_batch = rubric.all_slices != rubric.slices and all(len(job.batches) == 1 for job in jobs)
    names = rubric.slices if one_batch else rubric.all_slices
    slices = [(ALL, None), *((name, f"slice_{i}") for i, name in enumerate(names))]
    ((n_rows,),) = store.con.execute("SELECT count(*) FROM scored").fetchall()
    step = max(1, ROWS_IN_A_PASS // max(1, n_rows))
    for start in range(0, len(slices), step):
        store.run(
            "scoring/cells",
            source="scored",
            slices=slices[start : start + step],
            weighting_names=list(rubric.all_weightings),
            one_batch=one_batch,
        )
        store.run(
            "scoring/tallies",
            features=_FEATURES,
            n_weightings=len(rubric.all_weightings),
            has_units=rubric.unit is not None,
        )
        yield


def _estimate(store: Store) -> None:
    store.run("scoring/unit_sums")
    shares = sql.union(sql.render("scoring/whole_set_means"), sql.render("scoring/class_means"))
    store.run("scoring/means", shares=shares)
    for step in ("mean_estimates", "average_terms", "average_estimates", "baselines"):
        store.run(f"scoring/{step}")
