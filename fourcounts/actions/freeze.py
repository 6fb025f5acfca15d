"""Freezes the rubric and seals the test rows: the only writer of rubric.lock."""

from dataclasses import dataclass

from fourcounts.base.errors import InputError
from fourcounts.base.metrics import ALL
from fourcounts.base.project import Project
from fourcounts.build import planner
from fourcounts.build.declared.inputs import REFERENCES
from fourcounts.build.outcome import new_warnings
from fourcounts.build.runner import Options, build_of
from fourcounts.build.stages import STAGES
from fourcounts.ingest import fetching, files
from fourcounts.rubric.lock import Freeze, Seal, append_to_lock
from fourcounts.rubric.meaning import meaning_of
from fourcounts.store.manifest import Terms, now
from fourcounts.store.store import Progress, quiet, writing
from fourcounts.validation import references, seals, verdicts


@dataclass(frozen=True)
class Frozen:
    terms: Terms
    is_new: bool
    seals: list[Seal]
    refusals: list[str]  # of older reference versions, which stay unsealed
    warnings: list[str]  # that are new, and so will be no news to the next run


def freeze_rubric(project: Project, progress: Progress = quiet) -> Frozen:
    """Checks the references first: a fault that is frozen or sealed is costly to put right."""
    with writing(project, progress) as store:
        manifest, before = store.manifest, store.manifest.model_copy(deep=True)
        fetching.fetch(project, progress)
        build = build_of(project, manifest, Options())
        planner.update(store, build, names=planner.needs(STAGES, [REFERENCES.name]))
        if manifest.rubric_verdict.refused:
            raise InputError("\n".join(c.message or "" for c in manifest.rubric_verdict.checks))
        files.refuse_idle_suites(manifest, build.sources or ())
        assert build.terms
        rubric, lock = build.terms
        versions, default = references.names(manifest), references.default(manifest)
        own = (e for e in verdicts.standing(manifest) if e.reference in versions and e.model == ALL)
        refusals = verdicts.messages(own, blocking=True)
        if default and not references.is_usable(manifest, default):
            raise InputError("\n".join([*refusals, "Nothing was frozen."]))

        is_new = not manifest.in_force.frozen
        entry = Freeze(
            version=rubric.version,
            sha256=manifest.in_force.sha256,
            frozen_at=now(),
            meaning=meaning_of(rubric),
        )
        # Where the lock was lost, the store's record of this freeze goes back into it.
        entry = next((old for old in manifest.freezes if old.version == rubric.version), entry)
        new_seals = [
            seal
            for name in versions
            if references.is_usable(manifest, name)
            for seal in seals.new_seals(store, name, manifest.references[name].batches, lock.seals)
        ]
        if is_new or new_seals:
            append_to_lock(project.lock, [*([entry] if is_new else []), *new_seals])
        return Frozen(
            manifest.in_force, is_new, new_seals, refusals, new_warnings(before, manifest)
        )
