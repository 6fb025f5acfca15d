"""The leader of each reference version and split, and the tables that compare the models."""

import math
from collections.abc import Iterable, Mapping

from fourcounts import sql
from fourcounts.base.database import rows
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import METRICS
from fourcounts.base.text import natural_key
from fourcounts.deciding import duels
from fourcounts.deciding.duels import Duel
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
    """The fingerprint of each version that has a field to rank, or had one that is now stale."""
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


def rank(store: Store, reference: str, field: dict[str, Job], target: str) -> None:
    """Writes each of TABLES under the name `target`."""
    rubric = store.rubric
    _load_field(store, field)
    ranked_by, leaders = _first_leaders(store)
    promoted = _promoted(store, reference, field)
    splits = dict(
        store.con.execute("SELECT model, list(DISTINCT split) FROM own GROUP BY 1").fetchall()
    )
    for challenge in range(_MOST_CHALLENGES + 1):
        fixtures = [
            Duel(baseline, job, split)
            for model, job in field.items()
            for split in splits[model]
            for baseline in _opponents(job, field[leaders[split]], promoted)
        ]
        _fight(store, fixtures, field, leaders, promoted)
        store.graph.load(
            "leaders",
            dict.fromkeys(("split", "leader", "ranked_by"), "VARCHAR"),
            [(split, leaders[split], ranked_by[split]) for split in leaders],
        )
        better = store.run("deciding/challengers", weighting=rubric.headline_weighting).fetchall()
        if not better or challenge == _MOST_CHALLENGES:
            break
        leaders |= dict(better)
    _load_corrections(store)
    for table in TABLES:
        query = sql.render(f"deciding/{table}", reference=reference, rubric_version=rubric.version)
        store.objects.write(target, table, query)


def _load_field(store: Store, field: Mapping[str, Job]) -> None:
    """Makes `own`: each model's own figures for the metrics that are ranked."""
    manifest = store.manifest
    objects = {m: plan.object_of(manifest, job.pair, job.batches) for m, job in field.items()}
    order = sorted({batch for job in field.values() for batch in job.batches}, key=natural_key)
    store.graph.load(
        "field",
        {"model": "VARCHAR", "object": "VARCHAR", "position": "INTEGER", "last_batch": "INTEGER"},
        [
            (m, objects[m], i, order.index(job.batches[-1]))
            for i, (m, job) in enumerate(field.items())
        ],
    )
    columns = dict.fromkeys(("name", "metric", "class"), "VARCHAR") | {"direction": "INTEGER"}
    store.graph.load("ranked_metrics", columns, store.rubric.ranked_figures)
    store.run(
        "deciding/own_figures",
        stored=store.objects.scan(objects.values(), "metrics"),
        weighting=store.rubric.headline_weighting,
        exclude_missing=store.rubric.missing == "exclude",
        ranked=METRICS[store.rubric.rank_by or store.rubric.default_rank_by],
        limit=MOST_UNANSWERED,
    )


def _first_leaders(store: Store) -> tuple[dict[str, str], dict[str, str]]:
    rubric = store.rubric
    query = sql.render(
        "deciding/first_leaders",
        name=rubric.rank_by or rubric.default_rank_by,
        weighting=rubric.headline_weighting,
    )
    found = rows(store.con, query)
    return {r["split"]: r["name"] for r in found}, {r["split"]: r["model"] for r in found}


def _promoted_pair(manifest: Manifest, reference: str) -> Pair | None:
    promotion = manifest.promoted
    if not promotion or not (source := plan.entrants(manifest).get(promotion.model)):
        return None
    return plan.pair_of(manifest, promotion.model, source, promotion.revision, reference)


def _promoted(store: Store, reference: str, field: Mapping[str, Job]) -> Job | None:
    if not (pair := _promoted_pair(store.manifest, reference)):
        return None
    if pair.model in field and field[pair.model].pair == pair:
        return field[pair.model]
    try:
        return jobs.settle(store, pair)
    except InputError:  # it cannot be tuned on this version, which its own check reports
        return None


def _opponents(job: Job, leader: Job, promoted: Job | None) -> list[Job]:
    rivals = [leader] if promoted is None or promoted is leader else [leader, promoted]
    return [r for r in rivals if r is not job and not set(r.batches).isdisjoint(job.batches)]


def _fight(
    store: Store,
    fixtures: list[Duel],
    field: Mapping[str, Job],
    leaders: Mapping[str, str],
    promoted: Job | None,
) -> None:
    """Makes `verdicts`, `crossings` and `sweeps`; and `fixtures`, which names each duel's sides."""
    store.graph.load(
        "fixtures",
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
                duel.candidate.pair.model,
                duel.candidate.pair.revision.number,
                duel.baseline.pair.model,
                duel.baseline.pair.revision.number,
                duel.baseline is field[leaders[duel.split]],
                promoted is None or duel.baseline is promoted,
            )
            for i, duel in enumerate(fixtures)
        ],
    )
    sweeps = Sweeps(store, fixtures)
    if fixtures:
        duels.judge(store, fixtures, on_paired=sweeps.add)
    else:
        store.run("deciding/no_verdicts")
    sweeps.load()


def _load_corrections(store: Store) -> None:
    """How much to widen a 95% interval, by Bonferroni's rule over all pairs of models.

    All pairs, not only those with the leader, because the leader is picked from the same figures.
    """
    found = store.run("deciding/comparison_counts").fetchall()
    widenings = []
    for split, degrees, n_models in found:
        from scipy.special import stdtrit

        n_pairs = max(1, math.comb(n_models, 2))
        factor = stdtrit(degrees, 1 - 0.025 / n_pairs) / stdtrit(degrees, 0.975)
        widenings.append((split, degrees, float(factor)))
    columns = {"split": "VARCHAR", "degrees": "INTEGER", "factor": "DOUBLE"}
    store.graph.load("widenings", columns, widenings)
