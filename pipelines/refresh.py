"""The job that brings a folder up to date, and every asset with it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import dagster as dg

from fourcounts.assets import runs
from fourcounts.assets.evaluation import Evaluation, settle_seconds
from fourcounts.assets.mirror import Mirror
from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.text import printable
from fourcounts.build import runner
from fourcounts.build.outcome import Outcome


@dataclass
class Attended:
    """A run that a command has started, and what came of it."""

    run: runner.Run
    outcome: Outcome | None = None
    error: BaseException | None = None
    digest: str | None = None  # of what Dagster was told


def refresh_job(evaluation: Evaluation, attended: Attended | None = None) -> dg.JobDefinition:
    @dg.op(name=f"{evaluation.name}_run", out={})
    def run(context: dg.OpExecutionContext) -> Iterator[Any]:
        with runs.as_failure(context), contextlib.ExitStack() as stack:
            if attended:
                state = attended
            else:
                options = runner.Options(settle_seconds=settle_seconds())
                state = Attended(stack.enter_context(runs.started(context, evaluation, options)))
            try:
                yield from _refresh(context, evaluation, state)
            except BaseException as error:
                state.error = error
                raise
        if state.outcome and (faults := [*state.outcome.refusals, *state.outcome.failures]):
            retries = not state.outcome.refusals
            raise dg.Failure("\n".join(map(printable, faults)), allow_retries=retries)

    @dg.job(name=f"{evaluation.name}_refresh", executor_def=dg.in_process_executor)
    def refresh() -> None:
        """Reads, checks, scores and publishes all that is new: a night's batch, or a backfill."""
        run()

    return refresh


def _refresh(
    context: dg.OpExecutionContext, evaluation: Evaluation, state: Attended
) -> Iterator[Any]:
    instance, refusal = context.instance, None
    tags = runs.tags_of(evaluation, instance)
    if not tags.items() <= context.run.tags.items():
        instance.add_run_tags(context.run.run_id, tags)
    runs.close_abandoned(evaluation, instance, own=context.run.run_id)
    try:
        state.outcome = runs.work(context, state.run)
    except StoreError:
        raise
    except InputError as error:  # what was read before it is still to be shown
        refusal = error
    mirror = Mirror(evaluation, instance, state.outcome.done if state.outcome else ())
    yield from mirror.events()
    mirror.fail_partitions(tags)
    state.digest = mirror.state.digest
    if refusal:
        raise refusal
