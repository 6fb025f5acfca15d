"""Which pairs of a model and a reference version need scoring."""

from dataclasses import dataclass

from fourcounts.ingest import predictions, references
from fourcounts.inputs.views import answer_source
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Revision

_SQL = ("calibration", "checks", "inputs", "scoring", "tuning")


@dataclass(frozen=True)
class Pair:
    model: str
    reference: str
    revision: Revision
    is_tuned: bool = False

    @property
    def key(self) -> tuple[str, str]:
        return self.model, self.reference


@dataclass(frozen=True)
class Job:
    """A pair, the batches to score it on, and the rule that turns its scores into answers."""

    pair: Pair
    batches: list[str]
    threshold: float | None = None
    abstain_below: float | None = None


def usable_pairs(manifest: Manifest) -> list[Pair]:
    """Every pair whose inputs passed their checks."""
    if manifest.rubric_verdict.refused:
        return []
    versions = [name for name in references.names(manifest) if references.is_usable(manifest, name)]
    revisions = {
        name: manifest.models[name].revisions[-1]
        for name in predictions.names(manifest)
        if predictions.is_usable(manifest, name)
    }
    return [
        Pair(name, version, revision)
        for version in versions
        for name, revision in revisions.items()
        if _has_answers(manifest, revision)
    ]


def pending(manifest: Manifest) -> list[Pair]:
    done = {r.verdict.fingerprint for r in manifest.results}
    done |= {failure.verdict.fingerprint for failure in manifest.failures}
    return [pair for pair in usable_pairs(manifest) if inputs_of(manifest, pair) not in done]


def current_inputs(manifest: Manifest) -> set[str]:
    """A result is current if its verdict's fingerprint is among these, and otherwise stale."""
    return {inputs_of(manifest, pair) for pair in usable_pairs(manifest)}


def inputs_of(manifest: Manifest, pair: Pair) -> str:
    """Changes with anything that a pair's result says."""
    terms = manifest.in_force
    return fingerprint(
        pair.key,
        pair.revision.number,
        (terms.rubric.version, terms.frozen, terms.earlier_freezes),
        object_of(manifest, pair, list(manifest.references[pair.reference].batches)),
    )


def object_of(manifest: Manifest, pair: Pair, covered: list[str]) -> str:
    """Changes with anything that moves a figure. A batch that the model lacks seldom does."""
    terms, rubric = manifest.in_force, manifest.in_force.rubric
    batches = manifest.references[pair.reference].batches
    return fingerprint(
        {name: batches[name].object for name in needed_batches(manifest, pair.reference, covered)},
        sorted(covered),
        {name: part.object for name, part in pair.revision.shards.items()},
        pair.revision.threshold,
        (terms.sha256, terms.scores_test),
        (rubric.labels, list(rubric.buckets), rubric.slices),
        code("inputs", "rubric", "scoring", "sql", *(f"sql/{name}" for name in _SQL)),
    )


def needed_batches(manifest: Manifest, reference: str, covered: list[str]) -> list[str]:
    """Shares, units' votes and repeated rows are settled over the whole version."""
    version = manifest.references[reference]
    weightings = manifest.in_force.rubric.weightings.values()
    spans = version.has_duplicates or any(w.shares or w.per_unit for w in weightings)
    return list(version.batches) if spans else covered


def _has_answers(manifest: Manifest, revision: Revision) -> bool:
    sources = {answer_source(part, manifest.in_force.rubric) for part in revision.shards.values()}
    return "score" not in sources or revision.threshold is not None
