"""What a run did, told from the manifest before and after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fourcounts.base.project import Project
from fourcounts.base.text import natural_key, suggestion
from fourcounts.build.stage import Key
from fourcounts.ingest.settings import read_settings
from fourcounts.store import retention
from fourcounts.store.manifest import GateRun, Kind, LabelEdits, Manifest, Result, Series
from fourcounts.studies import pool_estimates
from fourcounts.validation import predictions, references, verdicts


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest
    scored: list[Result]
    gates: list[GateRun]
    warnings: list[str]  # new in this run
    refusals: list[str]  # all that stand
    done: set[tuple[str, Key]]  # the stage and key of each piece of work
    edits: dict[str, list[LabelEdits]]  # new in this run, by reference version
    revised: list[Series]  # of each model with a new revision, on the latest version that has it
    kept: list[str]  # the files that this run first missed, and whose rows stay
    failures: list[str] = field(default_factory=list)  # of publications

    @property
    def estimated(self) -> list[str]:
        """The reference versions whose pools were estimated anew."""
        name = pool_estimates.STUDY.name
        return sorted(str(key.reference) for stage, key in self.done if stage == name)


def outcome_of(
    project: Project, before: Manifest, after: Manifest, done: set[tuple[str, Key]]
) -> Outcome:
    old = {(r.model, r.reference, r.object, r.revision) for r in before.results}
    scored = [
        r
        for r in after.results
        if r.object and (r.model, r.reference, r.object, r.revision) not in old
    ]
    return Outcome(
        manifest=after,
        scored=scored,
        gates=[run for run in after.gates if run not in before.gates],
        warnings=new_warnings(before, after, scored) + _unused_settings(project, after),
        refusals=verdicts.refusals(after),
        done=done,
        edits={
            name: edits
            for name, version in after.references.items()
            if (edits := version.edits_after(before.last_told_edit))
        },
        revised=_revised(before, after),
        kept=sorted(_kept(project, after) - _kept(project, before)),
    )


def _kept(project: Project, manifest: Manifest) -> set[str]:
    """A sheet may still be there, and have only lost its draw."""
    paths = {part.path for *_, part in retention.all_retained(manifest)}
    sheets = {each.sheet for draw in manifest.draws for each in draw.rounds if each.sheet}
    return paths - {path for path in paths & sheets if project.resolve(path).exists()}


def _revised(before: Manifest, after: Manifest) -> list[Series]:
    last = {r.model: r.revision for r in sorted(before.results, key=lambda r: r.revision)}
    latest = references.latest(after)
    found = {
        series.model: series
        for series in sorted(
            after.series, key=lambda s: (s.reference == latest, natural_key(s.reference))
        )
        if series not in before.series
        and series.revisions
        and series.revisions[-1].revision > last.get(series.model, 0)
    }
    return [found[name] for name in sorted(found, key=natural_key)]


def new_warnings(before: Manifest, after: Manifest, scored: Sequence[Result] = ()) -> list[str]:
    """A retired model lacks one more batch each night. That is said once, not every night."""
    old = {
        (entry.verdict.input, check.name): check.message
        for entry, check in verdicts.warnings(before)
    }
    rescored = {(result.model, result.reference) for result in scored}
    found = []
    for entry, check in verdicts.warnings(after):
        said = old.get((entry.verdict.input, check.name))
        is_idle = entry.suite == "scores" and (entry.model, entry.reference) not in rescored
        if check.message and said != check.message and not (said and is_idle):
            found.append(check.message)
    return list(dict.fromkeys(found))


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
