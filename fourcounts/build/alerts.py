"""What someone should be told of. An alert stands for as long as its cause does."""

from collections.abc import Iterator
from dataclasses import dataclass

from fourcounts.base import figures
from fourcounts.base.metrics import ALL
from fourcounts.build import arrivals
from fourcounts.build.declared.outputs import holdings_of
from fourcounts.build.stage import Build
from fourcounts.scoring import plan
from fourcounts.store.manifest import GateRun
from fourcounts.store.store import Store
from fourcounts.validation import references, verdicts
from fourcounts.warehouse.holdings import Holdings


@dataclass(frozen=True)
class Alert:
    cause: str  # stays the same from run to run, whatever the figures in the text
    text: str


def refused(message: str) -> Alert:
    return Alert(message, f"Refused: {message}")


def standing(store: Store, build: Build) -> list[Alert]:
    manifest, holdings = store.manifest, holdings_of(build)
    # A night's references often come before its predictions, so one bare batch alerts nobody.
    silences = arrivals.silences(manifest, n_batches=2)
    return [
        *map(refused, verdicts.refusals(manifest)),
        *(Alert(target, failure) for target, failure in build.failures.items()),
        *(
            Alert(
                f"{r.model} {r.revision} {r.reference} {r.scope}"
                + " unanswered" * (r.verdict != "fail"),
                gate_sentence(r),
            )
            for r in holdings.gates
            if r.verdict == "fail" or r.lacks_answers
        ),
        *_costly_trades(store, holdings),
        *(
            Alert(cause, f"Predictions seem to have stopped: {why}.")
            for cause, why in silences.items()
        ),
    ]


def gate_sentence(run: GateRun) -> str:
    broken = dict.fromkeys(
        figures.title(row["metric"]).lower()
        + (f" of {row['class']}" if row["class"] != ALL else "")
        + f" ({row['kind']} {row['bound']:g})"
        for row in run.rows
        if row["verdict"] == "fail"
    )
    reasons = broken or dict.fromkeys(
        part for row in run.rows if row["reason"] for part in row["reason"].split("; ")
    )
    verdict = {"pass": "passed", "fail": "failed", "inconclusive": "is inconclusive"}[run.verdict]
    why = f": {'; '.join(reasons)}" if reasons else ""
    return f"The gate {verdict} for {run.model} (revision {run.revision}) on {run.reference}{why}."


def _costly_trades(store: Store, holdings: Holdings) -> Iterator[Alert]:
    """On the latest reference version, under the headline weighting."""
    manifest = store.manifest
    latest = references.latest(manifest)
    name = manifest.standings.get(latest or "", "")
    if not holdings.tables["comparisons"].get(name):
        return
    store.graph.provide("stored_comparisons", store.objects.scan([name], "comparisons"))
    found = store.run("deciding/ranking/held_out_trades", weighting=store.rubric.headline_weighting)
    for model, revision, baseline in found.fetchall():
        if model in plan.entrants(manifest):
            text = (
                f"Costly trade: on {latest}, {model} (revision {revision}) has a higher strict "
                f"accuracy than {baseline}, but more cross-bucket misses, guesses or cost."
            )
            yield Alert(text, text)
