"""The leader of each reference version and split, and the tables that compare the models."""

import math
from collections.abc import Iterable, Mapping

from fourcounts import sql
from fourcounts.base.database import rows
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import METRICS
from fourcounts.base.quantiles import critical_t
from fourcounts.base.text import natural_key
from fourcounts.deciding import matchups
from fourcounts.deciding.matchups import Matchup
from fourcounts.deciding.sweeps import Sweeps
from fourcounts.deciding.unanswered import MOST_UNANSWERED
from fourcounts.scoring import jobs, plan
from fourcounts.scoring.plan import Job, Pair
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.validation import references

TABLES = ("rankings", "comparisons", "tipping_points", "sensitivity")

# On unequal items "better" can go round in a circle, so the lead changes hands only so often.
_MOST_CHALLENGES = 3


def inputs(manifest: Manifest) -> dict[str, str | None]:
    """The fingerprint of each version that has models to rank, or had some that are now stale."""
    found: dict[str, str | None] = {}
    for name in references.names(manifest):
        if target := _fingerprint(manifest, name):
            found[name] = target
        elif not references.is_usable(manifest, name) or any(
            result.object for result in manifest.results if result.reference == name
        ):
            found[name] = None
    return found


def update(store: Store, versions: Iterable[str]) -> None:
    manifest = store.manifest
    for name in versions:
        store.progress(f"Ranking the models on {name}")
        target = str(_fingerprint(manifest, name))
        rank(store, name, plan.current_jobs(manifest, name), target)
        manifest.standings[name] = target
        store.commit()


def _fingerprint(manifest: Manifest, reference: str) -> str | None:
    results = [
        (result.model, result.revision, result.object)
        for result in plan.current_results(manifest, reference)
        if result.object
    ]
    if not results:
        return None
    promoted = manifest.promoted and _promoted_pair(manifest, reference)
    pinned = promoted and (promoted.model, plan.inputs_of(manifest, promoted))
    return fingerprint(reference, results, pinned, manifest.in_force.rubric.version, code())


def rank(store: Store, reference: str, models: dict[str, Job], target: str) -> None:
    """Writes each of TABLES under the name `target`."""
    rubric = store.rubric
    _load_models(store, models)
    ranked_by, leaders = _first_leaders(store)
    promoted = _promoted(store, reference, models)
    own = store.graph.relation("own_figures")
    query = f"SELECT model, list(DISTINCT split) FROM {own} GROUP BY model"
    splits = dict(store.con.execute(query).fetchall())
    for challenge in range(_MOST_CHALLENGES + 1):
        planned = [
            Matchup(baseline, job, split)
            for model, job in models.items()
            for split in splits[model]
            for baseline in _baselines(job, models[leaders[split]], promoted)
        ]
        _compare(store, planned, models, leaders, promoted)
        store.graph.load(
            "leaders",
            dict.fromkeys(("split", "leader", "ranked_by"), "VARCHAR"),
            [(split, leaders[split], ranked_by[split]) for split in leaders],
        )
        weighting = rubric.headline_weighting
        better = store.run("deciding/ranking/challengers", weighting=weighting).fetchall()
        if not better or challenge == _MOST_CHALLENGES:
            break
        leaders |= dict(better)
    _load_corrections(store)
    for table in TABLES:
        file = sql.file_of(f"new_{table}")
        query = store.graph.select(file, reference=reference, rubric_version=rubric.version)
        store.objects.write(target, table, query)


def _load_models(store: Store, models: Mapping[str, Job]) -> None:
    """Defines `own_figures`: each model's own figures for the metrics that are ranked."""
    manifest = store.manifest
    objects = {m: plan.object_of(manifest, job.pair, job.batches) for m, job in models.items()}
    order = sorted({batch for job in models.values() for batch in job.batches}, key=natural_key)
    store.graph.load(
        "ranked_models",
        {"model": "VARCHAR", "object": "VARCHAR", "position": "INTEGER", "last_batch": "INTEGER"},
        [
            (m, objects[m], i, order.index(job.batches[-1]))
            for i, (m, job) in enumerate(models.items())
        ],
    )
    columns = dict.fromkeys(("name", "metric", "class"), "VARCHAR") | {"direction": "INTEGER"}
    store.graph.load("ranked_metrics", columns, store.rubric.ranked_figures)
    store.graph.provide("ranked_figures", store.objects.scan(objects.values(), "metrics"))
    store.graph.define(
        "deciding/ranking/own_figures",
        weighting=store.rubric.headline_weighting,
        exclude_missing=store.rubric.missing == "exclude",
        ranked=METRICS[store.rubric.ranking_metric],
        limit=MOST_UNANSWERED,
    )


def _first_leaders(store: Store) -> tuple[dict[str, str], dict[str, str]]:
    rubric = store.rubric
    query = store.graph.select(
        "deciding/ranking/first_leaders",
        name=rubric.ranking_metric,
        weighting=rubric.headline_weighting,
    )
    found = rows(store.con, query)
    return {r["split"]: r["name"] for r in found}, {r["split"]: r["model"] for r in found}


def _promoted_pair(manifest: Manifest, reference: str) -> Pair | None:
    promotion = manifest.promoted
    if not promotion or not (source := plan.entrants(manifest).get(promotion.model)):
        return None
    return plan.pair_of(manifest, promotion.model, source, promotion.revision, reference)


def _promoted(store: Store, reference: str, models: Mapping[str, Job]) -> Job | None:
    if not (pair := _promoted_pair(store.manifest, reference)):
        return None
    if pair.model in models and models[pair.model].pair == pair:
        return models[pair.model]
    try:
        return jobs.settle(store, pair)
    except InputError:  # it cannot be tuned on this version, which its own check reports
        return None


def _baselines(job: Job, leader: Job, promoted: Job | None) -> list[Job]:
    rivals = [leader] if promoted is None or promoted is leader else [leader, promoted]
    return [r for r in rivals if r is not job and not set(r.batches).isdisjoint(job.batches)]


def _compare(
    store: Store,
    planned: list[Matchup],
    models: Mapping[str, Job],
    leaders: Mapping[str, str],
    promoted: Job | None,
) -> None:
    """Supplies `verdicts`, `crossings`, `sweeps`, and the sides of `planned_comparisons`."""
    store.graph.load(
        "planned_comparisons",
        {
            "pair": "INTEGER",
            "model_version": "VARCHAR",
            "revision": "INTEGER",
            "baseline_version": "VARCHAR",
            "baseline_revision": "INTEGER",
            "is_for_ranking": "BOOLEAN",
            "is_for_comparing": "BOOLEAN",
        },
        [
            (
                i,
                each.candidate.pair.model,
                each.candidate.pair.revision.number,
                each.baseline.pair.model,
                each.baseline.pair.revision.number,
                each.baseline is models[leaders[each.split]],
                promoted is None or each.baseline is promoted,
            )
            for i, each in enumerate(planned)
        ],
    )
    sweeps = Sweeps(store, [each.split for each in planned])
    matchups.judge(store, planned, on_paired=sweeps.add)
    sweeps.load()


def _load_corrections(store: Store) -> None:
    """How much to widen a 95% interval, by Bonferroni's rule over all pairs of models.

    All pairs, not only those with the leader, because the leader is picked from the same figures.
    """
    found = store.run("deciding/ranking/comparison_counts").fetchall()
    factors = []
    for split, degrees, n_models in found:
        n_pairs = max(1, math.comb(n_models, 2))
        factor = critical_t(degrees, 0.05 / n_pairs) / critical_t(degrees, 0.05)
        factors.append((split, degrees, factor))
    columns = {"split": "VARCHAR", "degrees": "INTEGER", "factor": "DOUBLE"}
    store.graph.load("bonferroni_factors", columns, factors)
