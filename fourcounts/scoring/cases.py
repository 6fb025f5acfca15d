"""Judges the cases of behavioural tests, for the warehouse and for gates."""

from collections.abc import Sequence
from dataclasses import replace

from fourcounts.scoring import engine, jobs, results
from fourcounts.scoring.plan import Job
from fourcounts.staging.views import load_tests
from fourcounts.store.store import Store


def judge(store: Store, settled: Sequence[Job], offered: Sequence[str]) -> None:
    """Makes `case_results` and `case_failures`, of the cases with a row in the `offered` batches.

    The jobs share a reference version. All of it is read, since an original may lie in any batch.
    """
    rubric = store.rubric
    every = list(store.manifest.references[settled[0].pair.reference].batches)
    own = {job.pair.model: job.batches for job in settled}
    store.graph.load("offered_batches", {"batch": "VARCHAR"}, [(name,) for name in offered])
    widened = [replace(job, batches=every) for job in settled]
    for number, chunk in enumerate(jobs.chunks(store.manifest, widened)):
        engine.judge_items(store, chunk)
        load_tests(store)
        store.graph.load(
            "tested_models",
            {"pair": "INTEGER", "model_version": "VARCHAR", "revision": "INTEGER"},
            [(i, job.pair.model, job.pair.revision.number) for i, job in enumerate(chunk)],
        )
        answered = [(i, batch) for i, job in enumerate(chunk) for batch in own[job.pair.model]]
        store.graph.load("answered_batches", {"pair": "INTEGER", "batch": "VARCHAR"}, answered)
        store.graph.define("behaviour/case_members", has_unit=bool(rubric.unit))
        store.graph.define("behaviour/behaviour_tries", is_binary=rubric.is_binary)
        for table, file in {"results": "behaviour_rates", "failures": "failed_tries"}.items():
            query = store.graph.select(f"behaviour/{file}")
            store.graph.gather(f"case_{table}", query, is_first=not number)


def note_looks(store: Store, settled: Sequence[Job]) -> None:
    """Counts a look for each job that `judge` gave a figure on test."""
    query = "SELECT model_version FROM case_results WHERE split = 'test' AND n_cases > 0"
    looked = {model for (model,) in store.con.execute(query).fetchall()}
    for job in settled:
        if job.pair.model in looked:
            results.note_look(store, job)
