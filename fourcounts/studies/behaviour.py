"""Behavioural tests: each model's failure rate by capability and test type."""

from fourcounts.scoring import cases, plan
from fourcounts.scoring.plan import Job
from fourcounts.staging.views import has_tests
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.studies.study import Study


def _jobs(manifest: Manifest, reference: str) -> list[Job]:
    return list(plan.current_jobs(manifest, reference, all_of_them=True).values())


def _inputs(manifest: Manifest, reference: str) -> list[str] | None:
    if not has_tests(manifest.references[reference].batches):
        return None
    return sorted(plan.inputs_of(manifest, job.pair) for job in _jobs(manifest, reference)) or None


def _compute(store: Store, reference: str) -> dict[str, str]:
    jobs = _jobs(store.manifest, reference)
    cases.judge(store, jobs, list(store.manifest.references[reference].batches))
    cases.note_looks(store, jobs)
    return {"capability_results": "FROM case_results", "capability_failures": "FROM case_failures"}


STUDIES = (
    Study(
        name="capability_results",
        about="Behavioural tests: failure rates by capability and test type.",
        tables=("capability_results", "capability_failures"),
        inputs=_inputs,
        compute=_compute,
    ),
)
