"""Whether labels that no draw chose look like a random sample of their pool."""

from collections.abc import Sequence

from fourcounts.expectations.runner import Summary, run_checks
from fourcounts.scoring import engine, pools
from fourcounts.scoring.plan import Job
from fourcounts.staging.views import slice_columns
from fourcounts.store.manifest import Verdict
from fourcounts.store.store import Store
from fourcounts.validation import parts


def check(store: Store, reference: str, jobs: Sequence[Job], splits: Sequence[str]) -> None:
    """Records the verdict on the version. Only the predictions and the slices can show a bias."""
    version, rubric = store.manifest.references[reference], store.rubric
    partly = [split for split in version.undrawn if split in splits]
    found = []
    if partly:
        engine.judge_items(store, jobs)
        names = enumerate(job.pair.model for job in jobs)
        store.graph.load("model_names", {"pair": "INTEGER", "name": "VARCHAR"}, names)
        slices = slice_columns(rubric, pools.known(rubric.all_slices))
        found = store.run("checks/unlike_labels", splits=partly, slices=slices).fetchall()
    summary = Summary(parts.shown("references", reference, version.batches))
    summary.note("labels_look_random", [example for _, example in found])
    checks = run_checks("labels", {"": summary})[""]
    version.labels_verdict = Verdict(input=summary.input, checks=checks)
    version.unlike_splits = sorted({split for split, _ in found})
