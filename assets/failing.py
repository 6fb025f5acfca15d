"""A run that fails some partitions, and says why."""

import warnings
from collections.abc import Iterator, Mapping, Sequence

import dagster as dg

from fourcounts.assets.evaluation import Evaluation, partition_of
from fourcounts.base.metrics import ALL
from fourcounts.base.text import listing, printable
from fourcounts.build.planner import State
from fourcounts.build.stage import Key, Stage
from fourcounts.scoring.plan import TUNED
from fourcounts.store.manifest import Manifest
from fourcounts.validation import verdicts

REFUSED: tuple[State, ...] = ("refused", "blocked")
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def concerns(entry: verdicts.Standing, key: Key) -> bool:
    names = (entry.model.removesuffix(TUNED), entry.reference)
    return key.overlaps(Key(*(None if name == ALL else name for name in names)))


def reasons(manifest: Manifest, states: Mapping[Key, State]) -> str:
    refused = [key for key, state in states.items() if state in REFUSED]
    entries = (e for e in verdicts.standing(manifest) if any(concerns(e, key) for key in refused))
    found = verdicts.messages(entries, blocking=True)
    found = found or verdicts.refusals(manifest) * bool(refused)
    if late := [key for key, state in states.items() if state not in ("current", *REFUSED)]:
        names = listing(" on ".join(filter(None, key)) for key in late)
        found.append(f"Out of date: {names}. An input has changed, and the next run takes it up.")
    return "\n".join(map(printable, found))


def run(
    evaluation: Evaluation,
    instance: dg.DagsterInstance,
    stage: Stage,
    states: Mapping[Key, State],
    sound: Sequence[dg.AssetMaterialization],
    why: str,
    tags: Mapping[str, str],
) -> None:
    """`states` are those of a range of partitions, in order. The `sound` ones stay green."""

    def fail() -> Iterator[dg.AssetMaterialization]:
        yield from sound
        raise dg.Failure(why, allow_retries=False)

    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        asset = dg.asset(
            key=evaluation.key(stage.name),
            partitions_def=evaluation.partitions(stage),
            backfill_policy=dg.BackfillPolicy.single_run(),
            output_required=False,
        )(fail)
    cause = "refused" if set(REFUSED) & set(states.values()) else "out_of_date"
    job = dg.define_asset_job(f"{evaluation.name}_{stage.name}_{cause}", [asset])
    keys = list(states)
    ends = {
        "dagster/asset_partition_range_start": str(partition_of(stage, keys[0])),
        "dagster/asset_partition_range_end": str(partition_of(stage, keys[-1])),
        "dagster/max_retries": "0",
    }
    dg.Definitions([asset], jobs=[job]).resolve_job_def(job.name).execute_in_process(
        QUIET, instance, raise_on_error=False, tags={**tags, **ends}
    )
