"""What is due and what is current, for any list of stages, and the loop that does what is due."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal

from fourcounts.build.stage import Build, Key, Record, Stage
from fourcounts.store.store import Store

State = Literal[
    "current",
    "due",
    "waiting",  # for something that it is made from, which is due
    "refused",  # by its own checks
    "blocked",  # by the refusal of something that it is made from
    "outdated",  # and nothing will make it again unasked
]

Wants = Callable[[Stage, Key], bool]


class Survey:
    """Where every piece of work stands, at one moment."""

    def __init__(self, build: Build) -> None:
        self.records: dict[str, Mapping[Key, Record]] = {}
        self.states: dict[str, dict[Key, State]] = {}
        self._due_before: dict[str, set[Key]] = {}
        due: dict[str, set[Key]] = {}
        for stage in build.stages:
            inputs, records = stage.inputs(build), stage.records(build)
            own = set(_due(build, stage, inputs, records))
            before = (due[name] | self._due_before[name] for name in stage.reads)
            self._due_before[stage.name] = set().union(*before)
            due[stage.name] = own
            self.records[stage.name] = records
            self.states[stage.name] = {
                key: "due" if key in own else self._state(stage, key, inputs, records.get(key))
                for key in (*inputs, *records, *own)
            }

    def keys(self, stage: Stage, state: State) -> list[Key]:
        return [key for key, found in self.states[stage.name].items() if found == state]

    def is_waiting(self, stage: Stage, key: Key) -> bool:
        return any(map(key.overlaps, self._due_before[stage.name]))

    def _state(
        self, stage: Stage, key: Key, inputs: Mapping[Key, str | None], record: Record | None
    ) -> State:
        if key not in inputs:
            return "due"  # to be discarded
        if self.is_waiting(stage, key):
            return "waiting"
        if inputs[key] is None:
            return "blocked"
        if not record or record.fingerprint != inputs[key]:
            return "outdated"
        return "refused" if record.refused else "current"


def everything(_stage: Stage, _key: Key) -> bool:
    return True


def has_work(build: Build, wants: Wants = everything) -> bool:
    survey = Survey(build)
    return any(wants(stage, key) for stage in build.stages for key in survey.keys(stage, "due"))


def update(
    store: Store, build: Build, wants: Wants = everything, names: Collection[str] | None = None
) -> set[tuple[str, Key]]:
    """Does all that is due and wanted in the named stages, or in all. Returns what it did."""
    stages = [stage for stage in build.stages if names is None or stage.name in names]
    return {(stage.name, key) for stage in stages for key in _update(store, build, stage, wants)}


def needs(stages: Sequence[Stage], names: Iterable[str]) -> set[str]:
    """The named stages, and all that they are made from."""
    found = set(names)
    for stage in reversed(stages):
        found.update(stage.reads if stage.name in found else ())
    return found


def _update(store: Store, build: Build, stage: Stage, wants: Wants) -> Iterator[Key]:
    """One key's result may make another due, so it asks again. No work is tried twice."""
    tried: set[tuple[Key, str | None]] = set()
    while True:
        inputs, records = stage.inputs(build), stage.records(build)
        if stage.discard and (unwanted := records.keys() - inputs.keys()):
            for key in unwanted:
                stage.discard(build.manifest, key)
            store.commit()
        due = _due(build, stage, inputs, records)
        keys = [key for key in due if wants(stage, key) and (key, inputs.get(key)) not in tried]
        if not keys:
            return
        tried.update((key, inputs.get(key)) for key in keys)
        stage.run(store, build, keys)
        yield from keys


def _due(
    build: Build, stage: Stage, inputs: Mapping[Key, str | None], records: Mapping[Key, Record]
) -> list[Key]:
    if stage.due:
        return list(stage.due(build.manifest))
    return [
        key
        for key, wanted in inputs.items()
        if wanted is not None and (key not in records or records[key].fingerprint != wanted)
    ]
