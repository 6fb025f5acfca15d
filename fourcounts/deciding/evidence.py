"""Gathers the figures that a gate's rules are judged on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.database import Row, rows
from fourcounts.base.metrics import ALL, METRICS, NON_ANSWERS, SHARE, SPLITS
from fourcounts.base.text import column_key, fold, listing, natural_key
from fourcounts.deciding import matchups, planning, unanswered, unscored
from fourcounts.deciding.comparison import matching_values
from fourcounts.deciding.question import job_of, splits_of
from fourcounts.deciding.unanswered import Cell, Counting
from fourcounts.pool import estimating
from fourcounts.rubric.keys import Gate
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import cases, engine, jobs, plan, pools, results
from fourcounts.scoring.plan import Job
from fourcounts.staging.views import has_tests, slice_column, slice_columns
from fourcounts.store.manifest import Pool
from fourcounts.store.store import Store

Key = tuple[str, str, str, str, str, str]  # split, weighting, slice, slice_value, metric, class

_DIFFERENCES = "SELECT *, difference AS value FROM verdicts"
RATES = ("missing_rate", "invalid_rate", "abstention_rate")


@dataclass
class Evidence:
    split: str | None  # for the rules that name none
    own: dict[Key, Row] = field(default_factory=dict)
    against: dict[Key, Row] = field(default_factory=dict)  # differences from the baseline
    # The same without the items that the baseline failed on, where there are some.
    against_answered: dict[Key, Row] = field(default_factory=dict)
    unpaired: dict[Key, Row] = field(default_factory=dict)  # what those differences leave out
    unanswered: dict[Cell, Row] = field(default_factory=dict)  # empty where all is answered
    unscored: list[Row] = field(default_factory=list)  # empty where no rule is on scores
    baseline_unscored: list[Row] = field(default_factory=list)
    cases: list[Row] = field(default_factory=list)  # as in `capability_results`
    pool_gaps: dict[tuple[str, str, str, str], Row] = field(default_factory=dict)  # by cell
    skipped: list[str] = field(default_factory=list)  # batches
    shared: list[str] = field(default_factory=list)  # batches, with a baseline that is another
    caveats: list[str] = field(default_factory=list)  # which a reader should know, even of a pass
    pools: dict[str, Pool] = field(default_factory=dict)  # by split

    @property
    def looks(self) -> dict[str, int]:
        return {split: pool.looks for split, pool in self.pools.items()}

    def sample(self, split: str) -> planning.Sample | None:
        size = self.own.get((split, "none", ALL, ALL, "strict_accuracy", ALL))
        if not size or not size["n_items"]:
            return None
        counts = size["n_items"], size["n_units"], size["effective_n"]
        if not (pool := self.pools.get(split)):
            return planning.Sample(*counts)
        left = pool.n_rows - (pool.n_drawn if pool.design else pool.n_labelled)
        # A few stray blanks do not make a pool.
        is_pool = pool.design or left >= pool.n_labelled
        return planning.Sample(*counts, left if is_pool else None, pool.n_skipped)

    def values(self, split: str, weighting: str, name: str) -> list[str]:
        """A slice's groups in the references, whether or not the model has rows in them."""
        pool = self.pools.get(split)
        gaps = self.pool_gaps if pool and pool.is_spoken_for(weighting) else {}
        unlabelled = (key for key, row in gaps.items() if row["n_rows"] > unanswered.STRAYS)
        keys = (*self.own, *self.unanswered, *unlabelled)
        return sorted({k[3] for k in keys if (k[0], k[2]) == (split, name)}, key=natural_key)

    def cases_of(self, gate: Gate) -> list[Row]:
        return [
            cell
            for cell in self.cases
            if cell["split"] == (gate.split or self.split)
            and (not gate.capability or fold(cell["capability"]) == fold(gate.capability))
            and (not gate.test_type or cell["test_type"] == gate.test_type.upper())
        ]


def gather(
    store: Store,
    candidate: ModelRef,
    baseline: ModelRef | None,
    question: Question,
    leaves_out: tuple[str, ...] = (),
) -> Evidence:
    """With `leaves_out`, only the ordinary figures, without the items that have those outcomes."""
    reference, rules = question.reference, store.rubric.gates
    job = replace(job_of(store, candidate, question), leaves_out=leaves_out)
    every = sorted(store.manifest.references[reference].batches, key=natural_key)
    offered = jobs.within(replace(job, batches=every), question.since, question.until).batches
    # The references set the split, so that a candidate cannot pass on dev by skipping test.
    version = store.manifest.references[reference]
    labelled = splits_of(store, reference, offered) or list(version.pools)
    awaited = [split for split, pool in version.pools.items() if pool.n_waiting]
    held_out = max([*labelled, *awaited], key=SPLITS.index, default=None)
    found = Evidence(question.split or held_out, pools=version.pools)
    behavioural = [gate for gate in rules if gate.is_behavioural and not leaves_out]
    if behavioural and has_tests(version.batches):
        _add_cases(store, found, job, offered, behavioural)
    gates = [gate for gate in rules if not gate.is_behavioural]
    asked = {gate.split or found.split for gate in gates}
    splits = [split for split in splits_of(store, reference, job.batches) if split in asked]
    found.skipped = [batch for batch in offered if batch not in job.batches]
    if found.skipped:
        found.caveats.append(
            f"`{candidate}` has no rows in these batches: {listing(found.skipped)}"
        )
    if job.pair.is_tuned and "validation" in {*splits, *(row["split"] for row in found.cases)}:
        found.caveats.append(f"`{candidate}` was tuned on validation, which flatters it there")
    slices = sorted({slice_of(store, gate) for gate in gates} - {ALL})
    if splits:
        found.own = _metrics(store, job, splits)
        found.unscored = unscored.measure(store, job, gates, slices)
        if of_pool := [gate for gate in gates if gate.metric == SHARE and not leaves_out]:
            found.own |= _shares(store, job, splits, {slice_of(store, g) for g in of_pool} - {ALL})
        relative = [gate for gate in gates if gate.worse_by_at_most is not None]
        if baseline and relative:
            _add_differences(store, found, job, job_of(store, baseline, question), relative)
    if leaves_out or not offered:
        return found
    if behavioural or not _answers_all(found):
        counting = list(_counting(store, found, question.weighting))
        found.unanswered = unanswered.measure(store, job, offered, gates, slices, counting)
    if any(pool.n_unlabelled or pool.design for s, pool in version.pools.items() if s in asked):
        found.pool_gaps = unanswered.measure_pool(store, job, offered, pools.known(slices))
    return found


def slice_of(store: Store, gate: Gate) -> str:
    names = {column_key(name): name for name in store.rubric.all_slices}
    return names[column_key(gate.slice)] if gate.slice else ALL


def _answers_all(found: Evidence) -> bool:
    rates = (row["value"] for key, row in found.own.items() if key[4] in RATES)
    return not found.skipped and not any(rates)


def _counting(store: Store, found: Evidence, weighting: str) -> Iterator[Counting]:
    rubric = store.rubric
    for gate in rubric.gates:
        split = gate.split or found.split or ALL
        if gate.is_behavioural:
            known = (cell for cell in found.cases_of(gate) if cell["test_type"] == "MFT")
            yield from (Counting(split, NON_ANSWERS, capability=c["capability"]) for c in known)
            continue
        kinds, codes = unanswered.counted_by(rubric, gate)
        sees_all = unanswered.has_own_limit(rubric, gate)
        if not kinds or not (sees_all or (found.shared and gate.worse_by_at_most is not None)):
            continue
        counting = Counting(
            split,
            kinds,
            weight=f"weight_{list(rubric.all_weightings).index(gate.weighting or weighting)}",
            is_cost=METRICS[gate.metric].is_cost,
            batches=None if sees_all else found.shared,
            codes=codes,
        )
        if gate.slice_value:
            name = slice_of(store, gate)
            column = slice_column(rubric, name)
            values = matching_values(gate.slice_value, found.values(split, weighting, name))
            yield from (replace(counting, column=column, value=value) for value in values)
        else:
            yield counting


def _add_cases(
    store: Store, found: Evidence, job: Job, offered: list[str], gates: Sequence[Gate]
) -> None:
    cases.judge(store, [job], offered)
    query = f"""
        SELECT *, failure_rate AS value, n_cases AS n_items
        FROM case_results LEFT JOIN ({store.graph.select("deciding/gates/abstained_cases")})
        USING (split, capability, test_type)
    """
    cells = rows(store.con, query)
    # Batches that hold only variants have no labelled item to set the split.
    found.split = found.split or max((c["split"] for c in cells), key=SPLITS.index, default=None)
    asked = {gate.split or found.split for gate in gates}
    found.cases = [cell for cell in cells if cell["split"] in asked]
    if "test" in asked:
        cases.note_looks(store, [job])


def _metrics(store: Store, job: Job, splits: list[str]) -> dict[Key, Row]:
    if job == plan.stored_job(store.manifest, job.pair):
        name = plan.object_of(store.manifest, job.pair, job.batches)
        metrics = store.objects.scan([name], "metrics")
    else:
        engine.compute(store, [job])
        metrics = "pair_metrics"
    if "test" in splits:
        results.note_look(store, job)
    return _keyed(rows(store.con, f"FROM {metrics} WHERE list_contains($1, split)", splits))


def _shares(store: Store, job: Job, splits: list[str], slices: set[str]) -> dict[Key, Row]:
    """Corrected, and as all of a gate's figures, for new items like the pool's."""
    subjects = [pools.Subject(0, None, 0, split) for split in splits]
    estimating.estimate(store, [job], subjects, pools.known(slices), is_general=True, names=[SHARE])
    query = """
        SELECT *, $1 AS weighting, n_labelled AS n_items FROM estimated
        WHERE method = 'corrected' ORDER BY level = 'label'
    """
    return _keyed(rows(store.con, query, store.rubric.headline_weighting))


def _add_differences(
    store: Store, found: Evidence, job: Job, rival: Job, gates: Sequence[Gate]
) -> None:
    rubric = store.rubric
    shared = [batch for batch in job.batches if batch in rival.batches]
    if skipped := [batch for batch in job.batches if batch not in shared]:
        found.caveats.append(f"the baseline has no rows in these batches: {listing(skipped)}")
    if (job.pair.model, job.pair.revision) == (rival.pair.model, rival.pair.revision):
        found.caveats.append("it is its own baseline, so `worse_by_at_most` says nothing of it")
    else:
        found.shared = shared
    job, rival = replace(job, batches=shared), replace(rival, batches=shared)
    asked = {gate.split or found.split for gate in gates}
    slices = sorted({slice_of(store, gate) for gate in gates} - {ALL})
    if found.shared:
        found.baseline_unscored = unscored.measure(store, rival, gates, slices)
    for split in splits_of(store, job.pair.reference, shared):
        if split in asked:
            matchups.judge(store, [matchups.Matchup(rival, job, split)], slices)
            found.against |= _keyed(rows(store.con, _DIFFERENCES))
            unpaired = store.graph.select(
                "deciding/gates/unpaired_shares",
                slices=slice_columns(rubric, slices),
                weighting_names=list(rubric.all_weightings),
            )
            found.unpaired |= _keyed(rows(store.con, unpaired))
            if failures := _failures(rubric, found, split):
                answered = replace(rival, leaves_out=(*rival.leaves_out, *failures))
                matchups.judge(store, [matchups.Matchup(answered, job, split)], slices)
                found.against_answered |= _keyed(rows(store.con, _DIFFERENCES))
            if split == "test":
                results.note_look(store, rival)


def _failures(rubric: Rubric, found: Evidence, split: str) -> list[str]:
    """The baseline's kinds of failure, of those that count against it."""
    kinds = ["invalid", *["missing"] * (rubric.missing != "exclude")]
    rates = {k: found.against.get((split, "none", ALL, ALL, f"{k}_rate", ALL)) for k in kinds}
    return [kind for kind, row in rates.items() if row and row["baseline"]]


def _keyed(found: list[Row]) -> dict[Key, Row]:
    return {
        (r["split"], r["weighting"], r["slice"], r["slice_value"], r["metric"], r["class"]): r
        for r in found
    }
