"""A run: brings an evaluation folder up to date, stage by stage."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from fourcounts import publishing
from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.project import Project
from fourcounts.base.text import suggestion
from fourcounts.build import alerts, freshness, notes, planner, webhook
from fourcounts.build.declared.inputs import FILES, PREDICTIONS, REFERENCES
from fourcounts.build.declared.outputs import needed_objects
from fourcounts.build.declared.results import SCORES
from fourcounts.build.declared.revising import REVISIONS
from fourcounts.build.outcome import Outcome, outcome_of
from fourcounts.build.repair import Repair
from fourcounts.build.stage import Build, Key, Stage
from fourcounts.build.stages import STAGES
from fourcounts.ingest import fetching, files
from fourcounts.ingest.discovery import discover
from fourcounts.scoring.results import Workers
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Progress, Store, clear_leftovers, quiet, writing
from fourcounts.validation import predictions, references, terms
from fourcounts.warehouse import publish


@dataclass(frozen=True)
class Options:
    models: Collection[str] = ()  # to score; none means all
    references: Collection[str] = ()
    workers: Workers | None = None
    settle_seconds: float = 0  # files written more recently are left for a later run
    stage: str | None = None  # where given, nothing is checked or scored that this does not need
    note: str | None = None  # on what changed
    on_news: Callable[[Outcome], None] | None = None  # hears of edits and revisions at once

    def wants(self, stage: Stage, key: Key) -> bool:
        needed = planner.needs(STAGES, [self.stage or SCORES.name])
        if stage.name in planner.needs(STAGES, [SCORES.name]) - needed:
            return False
        return not stage.is_narrowed or all(
            name is None or not asked or name in asked
            for name, asked in ((key.model, self.models), (key.reference, self.references))
        )


class Run:
    """A run that holds the store's lock, and has yet to do its work."""

    def __init__(self, store: Store, project: Project, options: Options) -> None:
        self._store, self._project, self._options = store, project, options
        self._before = store.manifest.model_copy(deep=True)
        fetching.fetch(project, store.progress)
        self._build = build_of(project, store.manifest, options)
        publishing.verify(project)
        clear_leftovers(project)
        store.commit()
        self._repair = Repair(store, self._build)

    def has_work(self) -> bool:
        return planner.has_work(self._build, self._wants)

    def work(self) -> Outcome:
        store, project, build = self._store, self._project, self._build
        had_log = project.warehouse_log.exists()
        try:
            first = planner.needs(STAGES, [FILES.name])
            done = planner.update(store, build, self._wants, first)
            if not store.manifest.rubric_verdict.refused:
                files.refuse_idle_suites(store.manifest, build.sources or ())
            _check_names(store.manifest, self._options)
            checking = {REFERENCES.name, PREDICTIONS.name}
            done |= planner.update(store, build, self._wants, checking)
            store.manifest.last_told_edit = store.manifest.last_edit
            if (note := self._options.note) is not None:
                models = self._options.models
                build.warnings.extend(notes.attach(self._before, store.manifest, note, models))
                store.commit()
            if self._options.on_news:
                done |= planner.update(store, build, self._wants, {SCORES.name, REVISIONS.name})
                self._options.on_news(outcome_of(project, self._before, store.manifest, done))
            rest = {stage.name for stage in STAGES} - first - checking
            done |= planner.update(store, build, self._wants, rest)
        except StoreError as error:
            raise StoreError("\n".join([str(error), *self._repair.losses()])) from error
        store.commit()
        publish.sweep(store, project, needed_objects(build))
        outcome = outcome_of(project, self._before, store.manifest, done)
        outcome.warnings.extend([*self._repair.account(), *build.warnings])
        outcome.failures.extend(build.failures.values())
        if had_log:
            name = project.warehouse_log.name
            outcome.warnings.append(
                f"Removed {name}, which a client left by writing to the warehouse."
            )
        if webhook.is_configured():
            problem = webhook.deliver(project, alerts.standing(store, build))
            outcome.warnings.extend([problem] if problem else [])
        freshness.certify(project)
        return outcome

    def _wants(self, stage: Stage, key: Key) -> bool:
        return self._options.wants(stage, key) or (stage.name, key) in self._repair.discarded


@contextlib.contextmanager
def starting(project: Project, options: Options, progress: Progress = quiet) -> Iterator[Run]:
    with writing(project, progress) as store:
        try:
            yield Run(store, project, options)
        except InputError as error:
            if webhook.is_configured():
                webhook.deliver(project, [alerts.refused(str(error))], are_all=False)
            raise


def run(project: Project, options: Options | None = None, progress: Progress = quiet) -> Outcome:
    with starting(project, options or Options(), progress) as started:
        return started.work()


def build_of(project: Project, manifest: Manifest, options: Options) -> Build:
    """The stages, with the folder as it is now."""
    found = terms.read_terms(project), discover(project, options.settle_seconds)
    return Build(STAGES, manifest, project, *found, options.workers)


def _check_names(manifest: Manifest, options: Options) -> None:
    for kind, asked, known in (
        ("model", options.models, predictions.names(manifest)),
        ("reference version", options.references, references.names(manifest)),
    ):
        for name in asked:
            if name not in known:
                raise InputError(f"There is no {kind} `{name}`. {suggestion(name, known)}")
