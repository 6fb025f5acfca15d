"""The gate verdicts on record. One holds only for as long as what it judged stays the same."""

from collections.abc import Sequence

from fourcounts.base.asking import ModelRef
from fourcounts.deciding.question import is_stale
from fourcounts.scoring import plan
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import GateRun, Manifest
from fourcounts.validation import references

Side = tuple[str, int]  # a model and its revision


def record(manifest: Manifest, run: GateRun) -> None:
    """Replaces the same revision's verdict in the same scope, and any others that are stale."""

    def is_replaced(old: GateRun) -> bool:
        return (old.model, old.revision, old.reference) == (
            (run.model, run.revision, run.reference)
        ) and (old.scope == run.scope or not is_current(manifest, old))

    manifest.gates = [*(old for old in manifest.gates if not is_replaced(old)), run]


def sides(run: GateRun) -> list[Side]:
    """The candidate, and then any baseline."""
    name, revision = run.rows[0]["baseline_version"], run.rows[0]["baseline_revision"]
    return [(run.model, run.revision), *[(name, revision)] * (name is not None)]


def is_current(manifest: Manifest, run: GateRun) -> bool:
    return run.fingerprint == inputs_now(manifest, run)


def inputs_now(manifest: Manifest, run: GateRun) -> str | None:
    return inputs_of(manifest, sides(run), run.reference)


def inputs_of(manifest: Manifest, judged: Sequence[Side], reference: str) -> str | None:
    """Changes with the rules, either model's data, or the model to beat. None while in doubt."""
    if not references.is_usable(manifest, reference):
        return None
    found = []
    for name, revision in judged:
        model = model_of(manifest, name, revision)
        if model is None or is_stale(manifest, model):
            return None
        pair = plan.pair_of(manifest, name, plan.entrants(manifest)[name], revision, reference)
        # A revision that was neither the newest nor promoted says nothing of the model today.
        found.append(
            (plan.inputs_of(manifest, pair), model.is_newest or model == promoted(manifest))
        )
    rules = manifest.in_force.rubric.gates
    standard = manifest.promoted and (manifest.promoted.model, manifest.promoted.revision)
    has_other_baseline = bool(standard) and (len(judged) == 1 or standard not in judged)
    is_relative = any(rule.worse_by_at_most is not None for rule in rules)
    version = manifest.references[reference]
    sampled = {split: pool.looks for split, pool in version.pools.items()}, version.unlike
    return fingerprint(found, rules, is_relative and has_other_baseline, sampled)


def model_of(manifest: Manifest, name: str, revision: int) -> ModelRef | None:
    """None where the rubric in force does not score it."""
    source = plan.entrants(manifest).get(name)
    numbers = [r.number for r in manifest.models[source].revisions] if source else []
    return ModelRef(name, revision, revision == numbers[-1]) if revision in numbers else None


def promoted(manifest: Manifest) -> ModelRef | None:
    if not (promotion := manifest.promoted):
        return None
    name, revision = promotion.model, promotion.revision
    return model_of(manifest, name, revision) or ModelRef(name, revision, is_newest=False)
