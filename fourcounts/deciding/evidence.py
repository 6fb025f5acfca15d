"""Gathers the figures that a gate's rules are judged on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from fourcounts import sql
from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.database import Row, create_table, rows
from fourcounts.base.metrics import ALL, SPLITS
from fourcounts.base.text import column_key, listing, natural_key
from fourcounts.deciding import duels
from fourcounts.deciding.question import job_of, splits_of
from fourcounts.rubric.keys import Gate
from fourcounts.scoring import cases, engine, jobs, plan, results
from fourcounts.scoring.plan import Job
from fourcounts.staging.views import has_tests
from fourcounts.store.store import Store

Key = tuple[str, str, str, str, str, str]  # split, weighting, slice, slice_value, metric, class


@dataclass
class Evidence:
    split: str | None  # for the rules that name none
    own: dict[Key, Row] = field(default_factory=dict)
    against: dict[Key, Row] = field(default_factory=dict)  # differences from the baseline
    unpaired: dict[Key, Row] = field(default_factory=dict)  # what those differences leave out
    cases: list[Row] = field(default_factory=list)  # as in `capability_results`
    caveats: list[str] = field(default_factory=list)  # which a reader should know, even of a pass


def gather(
    store: Store,
    candidate: ModelRef,
    baseline: ModelRef | None,
    question: Question,
    gates: Sequence[Gate],
) -> Evidence:
    reference = question.reference
    job = job_of(store, candidate, question)
    every = sorted(store.manifest.references[reference].batches, key=natural_key)
    offered = jobs.within(replace(job, batches=every), question.since, question.until).batches
    # The references set the split, so that a candidate cannot pass on dev by skipping test.
    found = Evidence(question.split or next(reversed(splits_of(store, reference, offered)), None))
    behavioural = [gate for gate in gates if gate.is_behavioural]
    if behavioural and has_tests(store.manifest.references[reference].batches):
        _add_cases(store, found, job, offered, behavioural)
    gates = [gate for gate in gates if not gate.is_behavioural]
    asked = {gate.split or found.split for gate in gates}
    splits = [split for split in splits_of(store, reference, job.batches) if split in asked]
    if skipped := [batch for batch in offered if batch not in job.batches]:
        found.caveats.append(f"`{candidate}` has no rows in these batches: {listing(skipped)}")
    if job.pair.is_tuned and "validation" in {*splits, *(row["split"] for row in found.cases)}:
        found.caveats.append(f"`{candidate}` was tuned on validation, which flatters it there")
    if splits:
        found.own = _metrics(store, job, splits, gates)
        relative = [gate for gate in gates if gate.worse_by_at_most is not None]
        if baseline and relative:
            _add_differences(store, found, job, job_of(store, baseline, question), relative)
    return found


def slice_of(store: Store, gate: Gate) -> str:
    names = {column_key(name): name for name in store.rubric.all_slices}
    return names[column_key(gate.slice)] if gate.slice else ALL


def _add_cases(
    store: Store, found: Evidence, job: Job, offered: list[str], gates: Sequence[Gate]
) -> None:
    cases.judge(store, [job], offered)
    cells = rows(store.con, "SELECT *, failure_rate AS value FROM case_results")
    # Batches that hold only variants have no labelled item to set the split.
    found.split = found.split or max((c["split"] for c in cells), key=SPLITS.index, default=None)
    asked = {gate.split or found.split for gate in gates}
    found.cases = [cell for cell in cells if cell["split"] in asked]
    if "test" in asked:
        cases.note_looks(store, [job])


def _metrics(store: Store, job: Job, splits: list[str], gates: Sequence[Gate]) -> dict[Key, Row]:
    """The job's metrics, and a `missing_rate` for each class that a rule is about."""
    rubric, tables = store.rubric, ("metrics", "confusion")
    if job == plan.stored_job(store.manifest, job.pair):
        name = plan.object_of(store.manifest, job.pair, job.batches)
        metrics, confusion = (store.objects.scan([name], table) for table in tables)
    else:
        engine.compute(store, [job])
        metrics, confusion = (f"pair_{table}" for table in tables)
    if "test" in splits:
        results.note_look(store, job)
    figures = {rubric.figure(gate.metric, gate.class_) for gate in gates}
    members = [
        (class_, label)
        for metric, class_ in figures
        if class_
        for label in (rubric.members(class_) if metric.startswith("bucket_") else [class_])
    ]
    create_table(store.con, "gated_classes", {"class": "VARCHAR", "label": "VARCHAR"}, set(members))
    query = sql.union(f"FROM {metrics}", sql.render("deciding/class_missing", stored=confusion))
    return _keyed(rows(store.con, f"FROM ({query}) WHERE list_contains($1, split)", splits))


def _add_differences(
    store: Store, found: Evidence, job: Job, rival: Job, gates: Sequence[Gate]
) -> None:
    rubric = store.rubric
    shared = [batch for batch in job.batches if batch in rival.batches]
    if skipped := [batch for batch in job.batches if batch not in shared]:
        found.caveats.append(f"the baseline has no rows in these batches: {listing(skipped)}")
    job, rival = replace(job, batches=shared), replace(rival, batches=shared)
    asked = {gate.split or found.split for gate in gates}
    slices = sorted({slice_of(store, gate) for gate in gates} - {ALL})
    unpaired = sql.render(
        "deciding/unpaired",
        slices=[(name, f"slice_{rubric.all_slices.index(name)}") for name in slices],
        weighting_names=list(rubric.all_weightings),
    )
    for split in splits_of(store, job.pair.reference, shared):
        if split in asked:
            duels.judge(store, [duels.Duel(rival, job, split)], slices)
            found.against |= _keyed(rows(store.con, "SELECT *, difference AS value FROM verdicts"))
            found.unpaired |= _keyed(rows(store.con, unpaired))
            if split == "test":
                results.note_look(store, rival)


def _keyed(found: list[Row]) -> dict[Key, Row]:
    return {
        (r["split"], r["weighting"], r["slice"], r["slice_value"], r["metric"], r["class"]): r
        for r in found
    }
