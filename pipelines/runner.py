"""Brings an evaluation folder up to date. With nothing to do, it does not even import Dagster."""

from collections.abc import Collection
from dataclasses import dataclass

from fourcounts import verdicts
from fourcounts.deciding import standings
from fourcounts.errors import InputError
from fourcounts.ingest import files, predictions, references, terms
from fourcounts.ingest.discovery import discover, read_settings
from fourcounts.project import Project
from fourcounts.scoring import plan
from fourcounts.store.manifest import Kind, Manifest, Result
from fourcounts.store.store import Progress, locked, quiet, read_manifest, writing
from fourcounts.text import suggestion
from fourcounts.warehouse import publish


@dataclass(frozen=True)
class Scope:
    """The models and reference versions to score. Empty means all."""

    models: Collection[str] = ()
    references: Collection[str] = ()

    def has_model(self, name: str) -> bool:
        return not self.models or name in self.models

    def has_reference(self, name: str) -> bool:
        return not self.references or name in self.references


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest
    scored: list[Result]
    warnings: list[str]  # new in this run
    refusals: list[str]  # all that stand


def run(project: Project, scope: Scope | None = None, progress: Progress = quiet) -> Outcome:
    scope = scope or Scope()
    rubric, lock = terms.read_terms(project)
    with locked(project, progress):
        with writing(project) as store:
            before = store.manifest
            sources = discover(project)
            has_news = terms.is_pending(before, rubric, lock) or (
                not before.rubric_verdict.refused and files.is_pending(before, sources)
            )
            store.commit()
        if has_news or _has_work(before, scope) or publish.is_pending(before, project):
            _launch(project, scope, progress, has_news)
        after = read_manifest(project)
    _check_scope(after, scope)
    old_objects = {(r.model, r.reference, r.object, r.revision) for r in before.results}
    old_warnings = set(verdicts.warnings(before))
    return Outcome(
        manifest=after,
        scored=[
            result
            for result in after.results
            if result.object
            and (result.model, result.reference, result.object, result.revision) not in old_objects
        ],
        warnings=[message for message in verdicts.warnings(after) if message not in old_warnings]
        + _unused_settings(project, after),
        refusals=verdicts.refusals(after),
    )


def _has_work(manifest: Manifest, scope: Scope) -> bool:
    return (
        bool(references.pending(manifest) or standings.pending(manifest))
        or any(map(scope.has_model, predictions.pending(manifest)))
        or any(
            scope.has_model(p.source) and scope.has_reference(p.reference)
            for p in plan.pending(manifest)
        )
    )


def _launch(project: Project, scope: Scope, progress: Progress, has_news: bool) -> None:
    progress("Starting Dagster")
    from fourcounts.assets.evaluation import Evaluation
    from fourcounts.pipelines.instance import open_instance
    from fourcounts.pipelines.launcher import Launcher

    with open_instance(project) as instance:
        launcher = Launcher(Evaluation.of(project, progress=progress), instance)
        if has_news:
            launcher.inputs()
        manifest = read_manifest(project)
        _check_scope(manifest, scope)
        versions, models = references.names(manifest), predictions.names(manifest)
        launcher.register(versions, models)
        if unchecked := references.pending(manifest):
            # Each version is compared with the one before, so the later ones may need it too.
            launcher.references(versions[versions.index(unchecked[0]) :])

        unasked = {name for name in models if not scope.has_model(name)}
        launcher.predictions(set(predictions.pending(read_manifest(project))) - unasked, unasked)
        pairs = plan.pending(read_manifest(project))
        for version in filter(scope.has_reference, versions):
            due = {pair.source for pair in pairs if pair.reference == version}
            launcher.scores(version, due - unasked, unasked)
        launcher.rankings(standings.pending(read_manifest(project)))
        launcher.warehouse()


def _check_scope(manifest: Manifest, scope: Scope) -> None:
    for kind, asked, known in (
        ("model", scope.models, predictions.names(manifest)),
        ("reference version", scope.references, references.names(manifest)),
    ):
        for name in asked:
            if name not in known:
                raise InputError(f"There is no {kind} `{name}`. {suggestion(name, known)}")


def _unused_settings(project: Project, manifest: Manifest) -> list[str]:
    settings = read_settings(project)
    known: dict[Kind, list[str]] = {
        "references": references.names(manifest),
        "predictions": predictions.names(manifest) + [f.name for f in manifest.files.values()],
    }
    return [
        f"sources.yaml: `{key}` under {kind} matches nothing. {suggestion(key, names)}"
        for kind, names in known.items()
        for key in settings.unused(kind, names)
    ]
