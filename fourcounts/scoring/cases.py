"""Judges the cases of behavioural tests, for the warehouse and for gates."""

from collections.abc import Sequence
from dataclasses import replace

from fourcounts import sql
from fourcounts.base.database import create_table
from fourcounts.scoring import engine, jobs, results
from fourcounts.scoring.plan import Job
from fourcounts.staging.views import load_tests
from fourcounts.store.store import Store


def judge(store: Store, settled: Sequence[Job], offered: Sequence[str]) -> None:
    """Makes `case_results` and `case_failures`, of the cases with a row in the `offered` batches.

    The jobs share a reference version. All of it is read, since an original may lie in any batch.
    """
    rubric, con = store.rubric, store.con
    every = list(store.manifest.references[settled[0].pair.reference].batches)
    own = {job.pair.model: job.batches for job in settled}
    create_table(con, "offered_batches", {"batch": "VARCHAR"}, [(name,) for name in offered])
    widened = [replace(job, batches=every) for job in settled]
    for number, chunk in enumerate(jobs.chunks(store.manifest, widened)):
        engine.judge_items(store, chunk)
        load_tests(store)
        create_table(
            con,
            "tested_models",
            {"pair": "INTEGER", "model_version": "VARCHAR", "revision": "INTEGER"},
            [(i, job.pair.model, job.pair.revision.number) for i, job in enumerate(chunk)],
        )
        answered = [(i, batch) for i, job in enumerate(chunk) for batch in own[job.pair.model]]
        create_table(con, "answered_batches", {"pair": "INTEGER", "batch": "VARCHAR"}, answered)
        store.run("studies/behaviour_tries", has_unit=bool(rubric.unit), is_binary=rubric.is_binary)
        store.run("studies/behaviour_cases")
        engine.average(store, sql.render("studies/behaviour_shares"))
        for table in ("results", "failures"):
            query = sql.render(f"studies/behaviour_{table}")
            engine.accumulate(store, f"case_{table}", query, is_first=not number)


def note_looks(store: Store, settled: Sequence[Job]) -> None:
    """Counts a look for each job that `judge` gave a figure on test."""
    query = "SELECT model_version FROM case_results WHERE split = 'test' AND n_cases > 0"
    looked = {model for (model,) in store.con.execute(query).fetchall()}
    for job in settled:
        if job.pair.model in looked:
            results.note_look(store, job)
