"""A run of the stages, inside one of Dagster's."""

import contextlib
import os
from collections import Counter
from collections.abc import Collection, Iterator

import dagster as dg

from fourcounts.assets.evaluation import Evaluation
from fourcounts.assets.mirror import Mirror
from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.text import count, printable
from fourcounts.build import runner
from fourcounts.build.alerts import gate_sentence
from fourcounts.build.outcome import Outcome
from fourcounts.build.stage import Key

Context = dg.OpExecutionContext | dg.AssetExecutionContext

UNFINISHED = [
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]
LAUNCHED_FOR = "fourcounts/launched_for"
OUTCOME = "fourcounts/outcome"  # a run's tag, once it has done all that it could
REFUSED = "refused"

_DEEDS = {
    "input_files": ("read", "file"),
    "scores": ("scored", "pair"),
    "rankings": ("ranked", "version"),
}


@contextlib.contextmanager
def bringing_up(
    context: Context,
    evaluation: Evaluation,
    options: runner.Options,
    asset: str,
    keys: Collection[Key] = (),
) -> Iterator[tuple[Mirror, Outcome]]:
    """Does what an asset needs, and reports on all the other assets. The store stays locked."""
    instance = context.instance
    with as_failure(context), started(context, evaluation, options) as run:
        outcome = work(context, run)
        mirror = Mirror(evaluation, instance, outcome.done)
        for event in mirror.events(but=asset):
            instance.report_runless_asset_event(event)
        mirror.fail_partitions(tags_of(evaluation, instance), {(asset, key) for key in keys})
        yield mirror, outcome


def started(
    context: Context, evaluation: Evaluation, options: runner.Options
) -> contextlib.AbstractContextManager[runner.Run]:
    return runner.starting(
        evaluation.project, options, lambda step: context.log.info(printable(step))
    )


def work(context: Context, run: runner.Run) -> Outcome:
    outcome = run.work()
    for message in (*outcome.warnings, *outcome.failures, *map(gate_sentence, outcome.gates)):
        context.log.warning(printable(message))
    done = Counter(name for name, _ in outcome.done)
    deeds = [f"{verb} {count(done[n], noun)}" for n, (verb, noun) in _DEEDS.items() if done[n]]
    deeds += [f"gated {count(len(outcome.gates), 'model')}"] * bool(outcome.gates)
    deeds += ["published"] * ("warehouse" in done)
    if n_tried := done["publication"]:
        n_failed = len(outcome.failures)
        deeds += [f"mirrored to {count(n_tried - n_failed, 'target')}"] * (n_tried > n_failed)
        deeds += [f"failed to mirror to {count(n_failed, 'target')}"] * bool(n_failed)
    if deeds or OUTCOME not in context.run.tags:
        _tag(context, ", ".join(deeds) or "nothing new")
    return outcome


@contextlib.contextmanager
def as_failure(context: Context) -> Iterator[None]:
    """Trying again can mend a fault of the disk, but not an input that is refused."""
    try:
        yield
    except InputError as error:
        is_refusal = not isinstance(error, StoreError)
        if is_refusal:
            _tag(context, REFUSED)
        raise dg.Failure(printable(str(error)), allow_retries=not is_refusal) from error


def tags_of(evaluation: Evaluation, instance: dg.DagsterInstance) -> dict[str, str]:
    """Marks a run that holds the store's lock for as long as it is alive."""
    # Relative, so that it holds when a folder moves with its own instance.
    home = os.path.realpath(instance.root_directory)
    return {LAUNCHED_FOR: os.path.relpath(evaluation.project.root, home)}


def close_abandoned(evaluation: Evaluation, instance: dg.DagsterInstance, own: str = "") -> None:
    """The caller holds the store's lock, so no other run that took it is still at work."""
    tags = tags_of(evaluation, instance)
    for run in instance.get_runs(dg.RunsFilter(statuses=UNFINISHED, tags=tags)):
        # One that the daemon launched lets go of the lock a moment before it ends.
        is_ending = run.remote_job_origin and OUTCOME in run.tags
        if run.run_id != own and not is_ending:
            instance.report_run_canceled(run, "Its process ended. A later run took over.")


def _tag(context: Context, outcome: str) -> None:
    context.instance.add_run_tags(context.run.run_id, {OUTCOME: outcome})
