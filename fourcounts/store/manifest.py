"""The manifest's records. This is a stored format: change it only with a migration."""

from datetime import UTC, datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from fourcounts.base.errors import StoreError
from fourcounts.base.text import natural_key
from fourcounts.rubric.draws import Draw
from fourcounts.rubric.label_sets import Cutoff
from fourcounts.rubric.lock import Freeze, Seal
from fourcounts.rubric.model import Rubric

# Format 2 only adds fields, such as draws and label edits, that a reader of format 1 would drop.
FORMAT = 2

Kind = Literal["references", "predictions", "annotations"]
KINDS: tuple[Kind, ...] = ("references", "predictions", "annotations")


# Starts the name of a labeller's sheet among a version's batches, as it starts no file's.
SHEET = "."


def is_sheet(batch: str) -> bool:
    return batch.startswith(SHEET)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class CheckResult(BaseModel):
    name: str
    blocking: bool
    passed: bool = True
    n_failing: int = 0
    examples: list[str] = []
    message: str | None = None


class Verdict(BaseModel):
    """What the checks said of one input."""

    input: str = ""
    fingerprint: str = ""
    checks: list[CheckResult] = []

    @property
    def refused(self) -> bool:
        return any(check.blocking and not check.passed for check in self.checks)

    def accepts(self, inputs: str | None) -> bool:
        return self.fingerprint == inputs and not self.refused

    def failed(self, name: str) -> bool:
        return any(check.name == name and not check.passed for check in self.checks)


class Terms(BaseModel):
    """The rubric in force, and how it stands to the lock."""

    rubric: Rubric
    sha256: str
    frozen: bool
    scores_test: bool
    earlier_freezes: int
    seals: list[Seal]  # those of the lock


class Part(BaseModel):
    """The stored rows of one batch of references, or one shard of predictions."""

    object: str
    path: str
    sha256: str
    columns: list[str]
    n_rows: int
    counted_in: str
    entry: str = ""  # a fingerprint of where sources.yaml pointed, if that is known
    has_float_ids: bool = False  # such as 4.0
    label_is_assumed: bool = False  # taken for the answers by its name alone
    threshold: float | None = None


class InputFile(BaseModel):
    """A file that the folder holds now, and what was last read from it."""

    kind: Kind
    name: str
    part: str
    signature: str | None
    sha256: str | None
    parts: dict[str, Part]  # by reference version, or by model
    stands_for: list[str] = []  # where it is a remote source that cannot be reached: what that held
    verdict: Verdict

    @property
    def names(self) -> list[str]:
        return list(self.parts) or self.stands_for or [self.name]


class Pool(BaseModel):
    """The rows of one split, labelled or not, and what has come of its draw."""

    n_rows: int
    n_labelled: int
    looks: int = 0  # the sizes that its labels have been scored at
    design: str | None = None  # the object of its rows' strata, once a round of a draw is back
    uncovered: dict[str, int] = {}  # by batch, the rows that came after the sample
    n_strata: int = 0
    n_rounds: int = 0  # that are back
    n_drawn: int = 0  # in those rounds
    n_back: int = 0  # of those, with a label
    n_waiting: int = 0  # unlabelled items of later rounds
    chosen_by: str | None = None  # the version whose draw chose its labels, and does not fit here

    def is_spoken_for(self, weighting: str) -> bool:
        """Whether a figure is of the whole pool, or claims to be of the labelled rows alone."""
        return bool(self.design or self.chosen_by or weighting == "traffic" or not self.n_labelled)

    @property
    def n_unlabelled(self) -> int:
        return self.n_rows - self.n_labelled

    @property
    def n_used(self) -> int:
        """The labels that the figures rest on."""
        return self.n_back if self.design else self.n_labelled

    @property
    def n_skipped(self) -> int:
        return self.n_drawn - self.n_back

    @property
    def n_uncovered(self) -> int:
        return sum(self.uncovered.values())


class LabelEdits(BaseModel):
    """The labels that one reading of a reference version found changed in place."""

    number: int  # counted over all versions
    read_at: str
    n_items: int
    object: str | None  # None once it is lost: nothing can make it again
    have_moved: bool = False  # the rows did, under ids that are only their places
    note: str | None = None


class ReferenceVersion(BaseModel):
    first_seen_at: str
    batches: dict[str, Part] = {}  # those that last passed the checks
    ungrouped: dict[str, Part] = {}  # the same as they were read, where columns were added
    has_duplicates: bool = False
    n_test_items: int = 0
    verified: dict[str, str] = {}  # by a seal's digest, the object last found to match it
    pools: dict[str, Pool] = {}  # by split, where it has or had unlabelled rows, or a draw
    edits: list[LabelEdits] = []
    verdict: Verdict = Verdict()
    labels_verdict: Verdict = Verdict()  # whether the labelled rows look like the rest
    unlike_splits: list[str] = []  # in which they did not
    unseen_weight: dict[str, dict[str, str]] = {}  # by split and weighting, in words

    @property
    def undrawn(self) -> list[str]:
        """The splits that are partly labelled, by no recorded draw."""
        return [
            s for s, p in self.pools.items() if p.n_labelled and p.n_unlabelled and not p.design
        ]

    @property
    def unlike(self) -> list[str]:
        seen = set(self.undrawn) & set(self.unlike_splits)
        return [split for split, pool in self.pools.items() if pool.chosen_by or split in seen]

    def described(self, split: str) -> dict[str, Any] | None:
        """The split's row of the table `pools`."""
        if not (pool := self.pools.get(split)):
            return None
        counts = ("n_labelled", "n_used", "n_strata", "n_rounds", "n_skipped", "n_waiting")
        return {key: getattr(pool, key) for key in (*counts, "n_uncovered", "looks")} | {
            "split": split,
            "n_pool": pool.n_rows,
            "has_draw": bool(pool.design),
            "looks_random": False if split in self.unlike else (split in self.undrawn or None),
        }

    @property
    def designs(self) -> dict[str, str]:
        return {split: pool.design for split, pool in self.pools.items() if pool.design}

    @property
    def as_read(self) -> dict[str, Part]:
        return self.ungrouped or self.batches

    def has_moved_since(self, revision: "Revision") -> bool:
        """Whether its answers now lie beside other rows than they were given for."""
        return any(each.have_moved for each in self.edits_after(revision.last_edit))

    def edits_after(self, number: int) -> list[LabelEdits]:
        return [each for each in self.edits if each.number > number]


class Revision(BaseModel):
    number: int
    created_at: str
    shards: dict[str, Part]
    has_duplicates: bool
    threshold: Cutoff | None
    extends: list[int] = []  # the earlier revisions, if it only adds items to them
    last_edit: int = 0  # the number of the last label edits before it came
    note: str | None = None


class Model(BaseModel):
    first_seen_at: str
    revisions: list[Revision] = []
    last_revision: int = 0  # a number is never used twice
    verdict: Verdict = Verdict()
    awaits_references: bool = False  # the verdict holds only until the references change


class Look(BaseModel):
    """One set of answers that was scored on the test split."""

    model: str
    revision: int
    rule: str = ""  # the thresholds that were tuned for it
    reference: str = ""  # where they were tuned


class Result(BaseModel):
    """One model scored against one reference version."""

    model_config = ConfigDict(ser_json_inf_nan="strings")  # a threshold that flags nothing

    model: str
    revision: int
    reference: str
    object: str | None  # None where the pair shares no item that may be scored
    splits: list[str]
    batches: list[str]  # those in which the model has rows
    reference_objects: list[str]  # their rows, which the item-level views join
    n_unmatched: int
    compact_batches: list[str] = []  # in place of `batches`, where it ran on a compact set alone
    threshold: Cutoff | None = None
    abstain_below: float | None = None
    objective: str | None = None  # what set the threshold
    rubric_version: str
    rubric_sha256: str
    frozen: bool
    earlier_freezes: int
    references_sha256: str
    predictions_sha256: str
    awaits_gate: bool = False
    repeats: str | None = None  # the object in `history` that has the same figures
    verdict: Verdict


class Move(BaseModel):
    """How a revision differs from the one before, in one split, by the rubric's `rank_by`."""

    inputs: str  # a fingerprint
    previous_revision: int
    n_compared: int = 0
    n_newly_answered: int = 0
    fixed: int = 0
    broke: int = 0
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    verdict: Literal["better", "worse", "unclear"] | None = None
    is_costly_trade: bool = False


class Rescored(BaseModel):
    """One revision on today's labels and rubric. The fields are those of a result."""

    model_config = ConfigDict(ser_json_inf_nan="strings")

    revision: int
    object: str
    splits: list[str]  # that may be shown
    batches: list[str]
    reference_objects: list[str]
    threshold: Cutoff | None = None
    abstain_below: float | None = None
    moves: dict[str, Move] = {}  # by split


class Series(BaseModel):
    """The revisions of one model on one reference version, oldest first."""

    model: str
    reference: str
    rubric_version: str
    fingerprint: str
    revisions: list[Rescored]


class Failure(BaseModel):
    """A pair whose scores failed a blocking check. Its last good result stays."""

    model: str
    reference: str
    verdict: Verdict


class VersionStep(BaseModel):
    """How a reference version differs from the one before."""

    older: str
    rubric_version: str
    changes: str  # the object that lists the items
    shared_batches: list[str]
    impacts: dict[str, str] = {}  # by model, the object of its figures under both labellings


class TunedRule(BaseModel):
    """What turns a tuned model's scores into answers."""

    model_config = ConfigDict(ser_json_inf_nan="strings")

    threshold: Cutoff | None = None
    abstain_below: float | None = None
    tuned_on: str = ""  # the fingerprint of the inputs that give this rule anyway


class Promotion(BaseModel):
    model: str
    revision: int
    promoted_at: str
    judged: str = ""  # the fingerprint of its own gate, when it was promoted or last gated
    rules: dict[str, TunedRule] | None = None  # by reference version, the one for any other last

    def holds(self, model: str, revision: Revision) -> bool:
        """Whether those are the promoted answers, with or without more items."""
        return model == self.model and self.revision in (revision.number, *revision.extends)


class ChosenSet(BaseModel):
    reference: str
    items: list[str]


class GateRun(BaseModel):
    """A gate's verdict, and the rows that it adds to `gate_results`."""

    model: str
    revision: int
    reference: str
    scope: str  # a later run with the same model, revision, reference and scope replaces this one
    verdict: Literal["pass", "fail", "inconclusive"]
    rows: list[dict[str, Any]]
    fingerprint: str = ""  # of what it judged; empty where that was in doubt even then
    lacks_answers: bool = False  # whether that kept a rule from passing


class HistoryEntry(BaseModel):
    publication: int
    scored_at: str
    test_looks: int
    result: Result  # without its checks and batches, which only the current result needs


class Publication(BaseModel):
    """The warehouse file as it was last built."""

    fingerprint: str = ""
    signature: str | None = None
    objects: list[str] = []
    previous_objects: list[str] = []  # kept for clients that still hold the file before


class Manifest(BaseModel):
    format: int
    terms: Terms | None = None
    rubric_verdict: Verdict = Verdict()
    freezes: list[Freeze] = []  # every one that the lock has held
    seals: list[Seal] = []  # those of the lock, and those made by scoring
    draws: list[Draw] = []  # those of the folder, and any deleted one that labels still rest on
    files: dict[str, InputFile] = {}
    same_rows: dict[str, str] = {}  # see `renaming.py`
    references: dict[str, ReferenceVersion] = {}
    annotations: dict[str, dict[str, Part]] = {}  # by version, then by file
    models: dict[str, Model] = {}
    looks: list[Look] = []
    results: list[Result] = []
    failures: list[Failure] = []
    series: list[Series] = []
    last_edit: int = 0  # a number is never used twice
    last_told_edit: int = 0  # `freeze` finds edits too, and leaves them for a run to tell of
    habits: dict[str, Verdict] = {}  # by reference version
    standings: dict[str, str] = {}  # by reference version, the object of its rankings
    steps: dict[str, VersionStep] = {}  # by the newer version
    studies: dict[str, dict[str, str]] = {}  # by study, then by reference version: its object
    study_requests: dict[str, dict[str, dict[str, Any]]] = {}  # the same way: what a user asked for
    compact_sets: list[ChosenSet] = []  # every one that was chosen
    arrivals: list[str] = []  # the last time that predictions came, on each of the recent days
    arrivals_verdict: Verdict = Verdict()
    promoted: Promotion | None = None
    gates: list[GateRun] = []
    history: list[HistoryEntry] = []
    published: Publication = Publication()

    @model_validator(mode="after")
    def _pin_rules(self) -> Self:
        """An earlier release promoted a model without pinning its rule."""
        if self.promoted and self.promoted.rules is None:
            self.promoted.rules = self.rules_of(self.promoted.model, self.promoted.revision)
        return self

    def rules_of(self, model: str, revision: int, last: str | None = None) -> dict[str, TunedRule]:
        """As a revision was last scored on each reference version. That of `last` comes last."""
        found = {
            r.reference: TunedRule(
                threshold=r.threshold, abstain_below=r.abstain_below, tuned_on=r.verdict.fingerprint
            )
            for r in (*(entry.result for entry in self.history), *self.results)
            if (r.model, r.revision) == (model, revision) and r.object and r.objective
        }
        order = sorted(found, key=lambda name: (name == last, natural_key(name)))
        return {name: found[name] for name in order}

    @property
    def in_force(self) -> Terms:
        if self.terms is None:
            raise StoreError("Nothing has been run in this folder yet. Run `fourcounts run`.")
        return self.terms

    def pool_of(self, draw: Draw) -> Pool | None:
        """The pool that a draw was made from, as its version last passed its checks."""
        version = self.references.get(draw.reference)
        return version.pools.get(draw.split) if version else None

    def files_of(self, kind: Kind, name: str) -> list[InputFile]:
        """The present files that hold rows of a reference version or a model, or should."""
        return [
            file
            for file in self.files.values()
            if file.kind == kind and name in (file.parts or file.names)
        ]

    def names_in_files(self, kind: Kind) -> set[str]:
        files = [file for file in self.files.values() if file.kind == kind]
        return {name for file in files for name in file.names}

    def has_any(self, kind: Kind) -> bool:
        stored = self.references if kind == "references" else self.models
        return bool(stored or self.names_in_files(kind))

    def note_arrival(self) -> None:
        time = now()
        self.arrivals = [*(t for t in self.arrivals if t[:10] != time[:10]), time][-14:]

    def unpublished(self) -> list[Result]:
        """The results that differ from the last one that `history` has for their pair."""

        def identity(result: Result) -> tuple[object, ...]:
            name = result.repeats or result.object
            return name, result.revision, result.rubric_version, result.frozen

        last = {(e.result.model, e.result.reference): identity(e.result) for e in self.history}
        return [
            r for r in self.results if r.object and last.get((r.model, r.reference)) != identity(r)
        ]

    def test_looks(self, result: Result) -> int:
        own = (look for look in self.looks if look.model == result.model)
        return len({(x.revision, x.rule) for x in own if x.reference in ("", result.reference)})
