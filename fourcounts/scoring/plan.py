"""Which pairs of a model and a reference version need scoring."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from fourcounts.base.text import natural_key
from fourcounts.rubric.label_sets import Cutoff
from fourcounts.rubric.model import Rubric
from fourcounts.staging.views import answer_source, has_confidences, has_scores
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Result, Revision
from fourcounts.validation import predictions, references

TUNED = "+tuned"


@dataclass(frozen=True)
class Pair:
    model: str
    reference: str
    revision: Revision
    is_tuned: bool = False
    pinned: tuple[Cutoff | None, float | None] | None = None  # its threshold and abstain_below

    @property
    def key(self) -> tuple[str, str]:
        return self.model, self.reference

    @property
    def source(self) -> str:
        """The model whose files hold the predictions."""
        return self.model.removesuffix(TUNED) if self.is_tuned else self.model


@dataclass(frozen=True)
class Job:
    """A pair, the batches to score it on, and the rule that turns its scores into answers."""

    pair: Pair
    batches: list[str]
    threshold: Cutoff | None = None
    abstain_below: float | None = None
    n_unmatched: int = 0
    compact_batches: list[str] = field(default_factory=list)  # see `compact_runs`
    leaves_out: tuple[str, ...] = ()  # outcomes whose items are excluded


def entrants(manifest: Manifest) -> dict[str, str]:
    """The name of every model that gets scorecards, and that of the model it comes from."""
    rubric = manifest.in_force.rubric
    newest = {name: m.revisions[-1] for name, m in manifest.models.items() if m.revisions}
    tuned = {name + TUNED: name for name, r in newest.items() if _has_tuned_form(rubric, r)}
    given = {name: name for name, r in newest.items() if _has_answers(rubric, r)}
    return dict(sorted((tuned | given).items(), key=lambda item: natural_key(item[0])))


def source_of(manifest: Manifest, model: str) -> str:
    """The model whose files hold the predictions, even for a tuned form that is no entrant now."""
    return model if model in manifest.models else model.removesuffix(TUNED)


def pair_of(
    manifest: Manifest, model: str, source: str, number: int | None, reference: str
) -> Pair:
    """With no revision's `number`, the newest. A promoted one is never tuned again."""
    revisions = manifest.models[source].revisions
    revision = next(r for r in reversed(revisions) if number in (None, r.number))
    pair, promoted = Pair(model, reference, revision, is_tuned=model != source), manifest.promoted
    if pair.is_tuned and promoted and promoted.rules:
        rule = promoted.rules.get(reference) or next(reversed(promoted.rules.values()))
        if promoted.holds(model, revision) and rule.tuned_on != inputs_of(manifest, pair):
            return replace(pair, pinned=(rule.threshold, rule.abstain_below))
    return pair


def usable_pairs(manifest: Manifest, versions: Sequence[str] | None = None) -> list[Pair]:
    """Every pair whose inputs passed their checks, on some reference versions or on all."""
    versions = references.names(manifest) if versions is None else versions
    usable = [name for name in versions if references.is_usable(manifest, name)]
    models = {m: s for m, s in entrants(manifest).items() if predictions.is_usable(manifest, s)}
    return [pair_of(manifest, m, s, None, name) for name in usable for m, s in models.items()]


def current_results(manifest: Manifest, reference: str) -> list[Result]:
    """The results that a fresh run would give. Only these are ranked, studied and compared."""
    found = {r.verdict.fingerprint: r for r in manifest.results if r.reference == reference}
    wanted = (inputs_of(manifest, pair) for pair in usable_pairs(manifest, [reference]))
    return [found[inputs] for inputs in wanted if inputs in found]


def current_jobs(
    manifest: Manifest, reference: str, *, all_of_them: bool = False
) -> dict[str, Job]:
    """The job behind each current result that has figures, or behind all of them, by model."""
    sources, found = entrants(manifest), {}
    for r in current_results(manifest, reference):
        if r.object or all_of_them:
            pair = pair_of(manifest, r.model, sources[r.model], None, reference)
            found[r.model] = Job(pair, r.batches, r.threshold, r.abstain_below, r.n_unmatched)
    return found


def stored_job(manifest: Manifest, pair: Pair) -> Job | None:
    """The job behind the pair's result, if that still holds for the rubric and the references."""
    for result in manifest.results:
        if (
            (result.model, result.reference, result.revision) == (*pair.key, pair.revision.number)
            and set(result.batches) <= manifest.references[pair.reference].batches.keys()
            and result.object == object_of(manifest, pair, result.batches)
        ):
            rule = result.threshold, result.abstain_below
            return Job(pair, result.batches, *rule, result.n_unmatched)
    return None


def tunes_threshold(rubric: Rubric, revision: Revision) -> bool:
    is_asked = bool(rubric.threshold and rubric.threshold.objective) and revision.threshold is None
    return is_asked and any(has_scores(part, rubric) for part in revision.shards.values())


def tunes_abstention(rubric: Rubric, revision: Revision) -> bool:
    parts = revision.shards.values()
    return rubric.abstain_below == "min_cost" and any(has_confidences(p, rubric) for p in parts)


def has_own_labels(rubric: Rubric, revision: Revision) -> bool:
    return all(answer_source(part, rubric) != "score" for part in revision.shards.values())


def inputs_of(manifest: Manifest, pair: Pair) -> str:
    """Changes with anything that a pair's result says."""
    terms = manifest.in_force
    return fingerprint(
        pair.key,
        pair.revision.number,
        (terms.rubric.version, terms.frozen, terms.earlier_freezes),
        [chosen.items for chosen in manifest.compact_sets],
        object_of(manifest, pair, list(manifest.references[pair.reference].batches)),
    )


def object_of(manifest: Manifest, pair: Pair, covered: list[str]) -> str:
    """Changes with anything that moves a figure. A batch that the model lacks seldom does."""
    terms, rubric = manifest.in_force, manifest.in_force.rubric
    batches = manifest.references[pair.reference].batches
    return fingerprint(
        {name: batches[name].object for name in needed_batches(manifest, pair.reference, covered)},
        sorted(covered),
        manifest.references[pair.reference].designs,
        {name: part.object for name, part in pair.revision.shards.items()},
        (pair.revision.threshold, pair.is_tuned, pair.pinned),
        (terms.sha256, terms.scores_test),
        (rubric.labels, list(rubric.buckets), rubric.slices, rubric.decides_by_label_scores),
        code(),
    )


def needed_batches(manifest: Manifest, reference: str, covered: list[str]) -> list[str]:
    """Shares, units' votes, draws and repeated rows are settled over the whole version."""
    version = manifest.references[reference]
    weightings = manifest.in_force.rubric.weightings.values()
    spans = (
        version.has_duplicates or version.designs or any(w.shares or w.per_unit for w in weightings)
    )
    return list(version.batches) if spans else covered


def _has_answers(rubric: Rubric, revision: Revision) -> bool:
    return has_own_labels(rubric, revision) or revision.threshold is not None


def _has_tuned_form(rubric: Rubric, revision: Revision) -> bool:
    relabels = revision.threshold is not None and has_own_labels(rubric, revision)
    return relabels or tunes_threshold(rubric, revision) or tunes_abstention(rubric, revision)
