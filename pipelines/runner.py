"""Brings an evaluation folder up to date. With nothing to do, it does not even import Dagster."""

import contextlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fourcounts.base.errors import InputError, StoreError
from fourcounts.base.project import Project
from fourcounts.base.text import suggestion
from fourcounts.build import alerts, arrivals, repair, webhook
from fourcounts.build.outcome import Outcome, outcome_of
from fourcounts.deciding import standings
from fourcounts.ingest import files
from fourcounts.ingest.discovery import discover
from fourcounts.report.writing import refresh
from fourcounts.scoring import plan
from fourcounts.scoring.results import Workers
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Progress, clear_leftovers, locked, quiet, read_manifest, writing
from fourcounts.studies import changes, registry
from fourcounts.validation import predictions, references, terms
from fourcounts.warehouse import freshness, publish

if TYPE_CHECKING:
    import dagster as dg


@dataclass(frozen=True)
class Options:
    models: Collection[str] = ()  # to score; none means all
    references: Collection[str] = ()
    workers: Workers | None = None
    settle_seconds: float = 0  # files written more recently are left for a later run
    name: str | None = None  # the prefix of the asset keys
    instance: "dg.DagsterInstance | None" = None  # where not the folder's own

    def has_model(self, name: str) -> bool:
        return not self.models or name in self.models

    def has_reference(self, name: str) -> bool:
        return not self.references or name in self.references


def run(project: Project, options: Options | None = None, progress: Progress = quiet) -> Outcome:
    options = options or Options()
    with locked(project, progress):
        try:
            outcome = _run(project, options, progress)
        except InputError as error:
            if webhook.is_configured():
                webhook.deliver(project, [alerts.refused(str(error))], are_all=False)
            raise
        if webhook.is_configured():
            with writing(project) as store:
                problem = webhook.deliver(project, alerts.standing(store))
            outcome.warnings.extend([problem] if problem else [])
        freshness.certify(project)
    return outcome


def _run(project: Project, options: Options, progress: Progress) -> Outcome:
    rubric, lock = terms.read_terms(project)
    with writing(project) as store:
        before = store.manifest
        clear_leftovers(project)
        sources = discover(project, options.settle_seconds)
        has_news = terms.is_pending(before, rubric, lock) or (
            not before.rubric_verdict.refused and files.is_pending(before, sources)
        )
        store.commit()
        store.progress = progress
        repairs = repair.heal(store, project)
    log = project.warehouse_log
    had_log = log.exists()
    # It outlasts a launch that is killed, even after its last commit.
    launched = project.store / "launched"
    if (
        has_news
        or launched.exists()
        or _has_work(before, options)
        or publish.is_pending(before, project)
    ):
        launched.touch()
        try:
            _launch(project, options, progress, has_news)
        except StoreError as error:
            raise StoreError("\n".join([str(error), *repairs])) from error
        launched.unlink()
    else:
        _check_names(before, options)
        with writing(project) as store:
            publish.sweep(store, project)
        repairs += refresh(project)  # it may have been deleted, or have failed last time
    if had_log:
        repairs.append(f"Removed {log.name}, which a client left by writing to the warehouse.")
    outcome = outcome_of(project, before, read_manifest(project))
    outcome.warnings.extend(repairs)
    return outcome


def _has_work(manifest: Manifest, options: Options) -> bool:
    pairs = plan.pending(manifest)
    return (
        bool(references.pending(manifest) or standings.pending(manifest))
        or any(map(options.has_model, predictions.pending(manifest)))
        or any(options.has_model(p.source) and options.has_reference(p.reference) for p in pairs)
        or any(result.awaits_gate for result in manifest.results)
        or changes.is_pending(manifest)
        or bool(registry.pending(manifest))
        or arrivals.is_pending(manifest)
    )


def _launch(project: Project, options: Options, progress: Progress, has_news: bool) -> None:
    progress("Starting Dagster")
    from fourcounts.assets.evaluation import Evaluation
    from fourcounts.pipelines.instance import open_instance
    from fourcounts.pipelines.launcher import Launcher

    evaluation = Evaluation.of(
        project,
        options.name,
        progress=progress,
        settle_seconds=options.settle_seconds,
        workers=options.workers,
    )
    given = options.instance
    with contextlib.nullcontext(given) if given else open_instance(project) as instance:
        launcher = Launcher(evaluation, instance)
        launcher.close_abandoned_runs()
        if has_news:
            launcher.inputs()
        manifest = read_manifest(project)
        _check_names(manifest, options)
        versions, models = references.names(manifest), predictions.names(manifest)
        launcher.register(versions, models)
        if unchecked := references.pending(manifest):
            # Each version is compared with the one before, so the later ones may need it too.
            launcher.references(versions[versions.index(unchecked[0]) :])

        unasked = {name for name in models if not options.has_model(name)}
        launcher.predictions(set(predictions.pending(read_manifest(project))) - unasked, unasked)
        pairs = plan.pending(read_manifest(project))
        for version in filter(options.has_reference, versions):
            due = {pair.source for pair in pairs if pair.reference == version}
            launcher.scores(version, due - unasked, unasked)
        launcher.rankings(standings.pending(read_manifest(project)))
        launcher.warehouse([study.name for study in registry.pending(read_manifest(project))])


def _check_names(manifest: Manifest, options: Options) -> None:
    for kind, asked, known in (
        ("model", options.models, predictions.names(manifest)),
        ("reference version", options.references, references.names(manifest)),
    ):
        for name in asked:
            if name not in known:
                raise InputError(f"There is no {kind} `{name}`. {suggestion(name, known)}")
