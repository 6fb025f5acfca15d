"""Notices when predictions stop arriving."""

import itertools
import statistics
from datetime import UTC, datetime, timedelta

from fourcounts.base import environment
from fourcounts.base.text import natural_key
from fourcounts.expectations.runner import Summary, run_checks
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import Manifest, Verdict
from fourcounts.store.store import Store
from fourcounts.validation import references

_LEAST_PATIENCE = timedelta(hours=36)
_DAYS_THAT_MAKE_A_HABIT = 3


def inputs_of(manifest: Manifest) -> str:
    return fingerprint([*silences(manifest).values()])


def check(store: Store) -> None:
    manifest, summary = store.manifest, Summary("predictions")
    found = [*silences(manifest).values()]
    summary.note("predictions_keep_arriving", found)
    checks = run_checks("arrivals", {"": summary})[""]
    manifest.arrivals_verdict = Verdict(
        input=summary.input, fingerprint=fingerprint(found), checks=checks
    )
    store.commit()


def silences(manifest: Manifest, n_batches: int = 1) -> dict[str, str]:
    """A sentence for each cause. Predictions may lack fewer than `n_batches` of the newest."""
    found = {}
    times = [datetime.fromisoformat(time) for time in manifest.arrivals]
    if (
        times
        and (patience := _patience(times)) is not None
        and datetime.now(UTC) - times[-1] > patience
    ):
        found["time"] = f"none has arrived since {times[-1]:%Y-%m-%d %H:%M} UTC"
    latest = references.latest(manifest)
    results = [result for result in manifest.results if result.reference == latest]
    if latest and results and len(batches := manifest.references[latest].batches) > 1:
        recent = sorted(batches, key=natural_key)[-n_batches:]
        live = {result.model for result in results if set(recent) & set(result.batches)}
        lacking = f"for the newest batch, {recent[-1]}"
        if not live:
            found["all"] = f"no model has any {lacking}"
        elif manifest.promoted and manifest.promoted.model not in live:
            found["promoted"] = f"the promoted {manifest.promoted.model} has none {lacking}"
    return found


def _patience(times: list[datetime]) -> timedelta | None:
    """As set, or else twice the usual gap, once predictions have come on a few days."""
    if (hours := environment.number("QUIET_HOURS")) is not None:
        return timedelta(hours=min(hours, 1e6))
    if len(times) < _DAYS_THAT_MAKE_A_HABIT:
        return None
    gaps = [(later - earlier).total_seconds() for earlier, later in itertools.pairwise(times)]
    return max(_LEAST_PATIENCE, timedelta(seconds=2 * statistics.median(gaps)))
