"""Changes the store outside a run, and leaves it as sound as it was found."""

import contextlib
from collections.abc import Iterator

from fourcounts.base.project import Project
from fourcounts.build import planner
from fourcounts.build.declared.outputs import needed_objects
from fourcounts.build.stage import Build, Key, Stage
from fourcounts.build.stages import STAGES
from fourcounts.store.store import Progress, Store, quiet, writing
from fourcounts.warehouse import publish


@contextlib.contextmanager
def changing(project: Project, progress: Progress = quiet) -> Iterator[Store]:
    """Afterwards, whatever was current and is no longer is made again, and all is published.

    No file is read, and nothing is checked or scored that was waiting for a run.
    """
    with writing(project, progress) as store:
        build = Build(STAGES, store.manifest, project)
        before = planner.Survey(build).states
        yield store
        store.commit()

        def wants(stage: Stage, key: Key) -> bool:
            was_current = before[stage.name].get(key) == "current"
            return stage.always_follows or (was_current and not stage.calls_out)

        planner.update(store, build, wants)
        publish.sweep(store, project, needed_objects(build))
        for warning in build.warnings:
            progress(warning)
