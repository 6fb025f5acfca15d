"""What each metric means, declared once. The arithmetic is in `sql/`."""

from dataclasses import dataclass, replace
from typing import Literal

ALL = "(all)"
BLANK = "(blank)"
NO_LABELS = "(none)"  # the empty set
SHARE = "share"  # the one metric that is of the pool, and of no model
NON_LABELS = ("(unanswerable)", "(abstained)", "(invalid)", "(missing)")
SPLITS = ("dev", "validation", "test")  # from the least held out to the most
NON_ANSWERS = ("missing", "invalid", "abstained")
TEST_TYPES = ("MFT", "INV", "DIR")

# From the worst to the best: the order of failures that cost the same.
OUTCOMES = {
    "cross_bucket": "given a label of another bucket",
    "confident_guess": "unanswerable, yet given a label",
    "invalid": "given text that is no label",
    "missing": "with no prediction, or a failed call",
    "abstained": "answerable, yet given no answer",
    "within_bucket": "given another label of the same bucket",
    "correct_abstention": "unanswerable, and given no answer",
    "correct": "given the reference label",
}


# How a metric's interval is found. docs/metrics.md explains each.
Interval = Literal["share", "signed", "cost", "average", "agreement", "score", "none"]


@dataclass(frozen=True)
class Metric:
    name: str
    better: Literal["higher", "lower"] | None
    meaning: str
    undefined: str = "no items count here"
    level: Literal["all", "label", "bucket", "depth", "case", "pool"] = "all"
    needs: Literal["costs", "positive", "multi_label", "ordered", "buckets"] | None = None
    is_for_one_label: bool = False  # it has no meaning with `multi_label`
    interval: Interval = "share"
    is_share: bool = True  # shown as a percentage
    is_in_steps: bool = False  # between ordered labels
    top_k: int = 0  # how far down a model's ranking it looks

    penalises: tuple[str, ...] = ()
    """The NON_ANSWERS that it counts against the model. It ignores or rewards the others."""
    penalises_on: Literal["any", "labelled", "class"] = "any"
    """The items on which it does: `class` is the metric's own class, or else `positive`."""
    rests_on: Literal["any", "class", "others", "unanswerable"] = "any"
    """The items whose loss could flatter it: `others` are those outside its class."""

    @property
    def uses_scores(self) -> bool:
        """Only a model with scores or confidences has it."""
        return self.interval == "score"

    @property
    def is_cost(self) -> bool:
        """Costs are in the rubric's own unit. All else is at most 1, or is in steps."""
        return self.needs == "costs"


_NO_ANSWERABLE = "no item has a reference label"
_NO_LABELS = "no label occurs in the references or the predictions"
_ALL_CHANCE = "chance alone gives full agreement"
_NO_GRADES = "no item has both a reference label and a predicted one"

_WHOLE_SET = [
    Metric(
        "strict_accuracy",
        "higher",
        "Share of items with exactly the right answer.",
        penalises=NON_ANSWERS,
    ),
    Metric(
        "bucketed_accuracy",
        "higher",
        "Share of items that landed in the right bucket.",
        penalises=NON_ANSWERS,
    ),
    Metric("within_bucket_rate", "lower", "Share of items with a wrong label of the right bucket."),
    Metric("cross_bucket_rate", "lower", "Share of items with a label of the wrong bucket."),
    Metric(
        "abstention_rate",
        "lower",
        "Share of items given no answer, rightly or not.",
        penalises=("abstained",),
    ),
    Metric(
        "invalid_rate",
        "lower",
        "Share of items given text that is no label.",
        penalises=("invalid",),
    ),
    Metric(
        "missing_rate",
        "lower",
        "Share of items with no prediction or a failed call.",
        penalises=("missing",),
    ),
    Metric(
        "expected_cost",
        "lower",
        "Mean cost of mistakes for each item.",
        needs="costs",
        interval="cost",
        penalises=NON_ANSWERS,
    ),
    Metric("alert_rate", "lower", "Share of items flagged as positive.", needs="positive"),
    Metric(
        "miss_rate",
        "lower",
        "Share of items that are unflagged positives.",
        needs="positive",
        penalises=NON_ANSWERS,
        penalises_on="class",
        rests_on="class",
    ),
    Metric(
        "confident_guess_rate",
        "lower",
        "Share of the unanswerable items that were given a label.",
        "no item is unanswerable",
        rests_on="unanswerable",
    ),
    Metric(
        "answered_accuracy",
        "higher",
        "Strict accuracy among the items that were given a label.",
        "no item was given a label",
    ),
    Metric(
        "answerable_accuracy",
        "higher",
        "Strict accuracy among the items that are not unanswerable.",
        _NO_ANSWERABLE,
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    Metric(
        "macro_f1",
        "higher",
        "Mean F1, with one vote for each label that occurs.",
        _NO_LABELS,
        interval="average",
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    Metric(
        "micro_f1",
        "higher",
        "F1 of the counts pooled over all labels.",
        _NO_LABELS,
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    Metric(
        "weighted_f1",
        "higher",
        "Mean F1, with labels weighted by support.",
        _NO_ANSWERABLE,
        interval="average",
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    Metric(
        "balanced_accuracy",
        "higher",
        "Mean recall of labels with support.",
        _NO_ANSWERABLE,
        is_for_one_label=True,
        interval="average",
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    Metric(
        "mcc",
        "higher",
        "Matthews correlation of references and predictions: 0 is chance, 1 is perfect.",
        "the references or the predictions are all alike",
        is_for_one_label=True,
        interval="agreement",
        is_share=False,
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    Metric(
        "cohen_kappa",
        "higher",
        "Agreement with the references beyond chance: 0 is chance, 1 is perfect.",
        _ALL_CHANCE,
        is_for_one_label=True,
        interval="agreement",
        is_share=False,
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    Metric(
        "bucket_kappa",
        "higher",
        "Cohen's kappa of the outermost buckets.",
        _ALL_CHANCE,
        is_for_one_label=True,
        interval="agreement",
        is_share=False,
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    *(
        Metric(
            f"top_{k}_accuracy",
            "higher",
            f"Share of the answerable items whose label is among the model's first {k}.",
            "no answerable item has a ranked list, or a `p_<label>` for each label",
            is_for_one_label=True,
            top_k=k,
            penalises=NON_ANSWERS,
            penalises_on="labelled",
        )
        for k in (2, 3, 5)
    ),
    Metric(
        "baseline_accuracy", None, "Strict accuracy of the best constant answer.", interval="none"
    ),
    Metric(
        "baseline_cost",
        None,
        "Expected cost of the cheapest constant answer.",
        needs="costs",
        interval="none",
    ),
]
_OF_SETS = [
    Metric("hamming_loss", "lower", "Share of the decisions, one a label an item, that are wrong."),
    Metric(
        "samples_f1",
        "higher",
        "Mean of each item's F1. Rightly giving no label counts as 1.",
        penalises=NON_ANSWERS,
    ),
]
_OF_TREES = [
    Metric(
        "hierarchical_precision",
        "higher",
        "Of the labels predicted and their buckets, the share that the references have.",
        "no item was given a label",
    ),
    Metric(
        "hierarchical_recall",
        "higher",
        "Of the reference labels and their buckets, the share that were predicted.",
        _NO_ANSWERABLE,
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    Metric(
        "hierarchical_f1",
        "higher",
        "Harmonic mean of hierarchical precision and recall.",
        _NO_LABELS,
        penalises=NON_ANSWERS,
        penalises_on="labelled",
    ),
    Metric(
        "level_accuracy",
        "higher",
        "Share of items that are right down to a depth, which is its class. 1 is the outermost.",
        level="depth",
        is_for_one_label=True,
        penalises=NON_ANSWERS,
    ),
]
_OF_GRADES = [
    *(
        Metric(
            f"{name}_kappa",
            "higher",
            f"Cohen's kappa, in which a mistake weighs {weight}.",
            f"{_NO_GRADES}, or {_ALL_CHANCE}",
            interval="agreement",
            is_share=False,
        )
        for name, weight in {"linear": "its steps", "quadratic": "the square of its steps"}.items()
    ),
    Metric(
        "mean_absolute_error",
        "lower",
        "Mean number of steps between the predicted label and the reference.",
        _NO_GRADES,
        is_share=False,
        is_in_steps=True,
    ),
    Metric(
        "mean_signed_error",
        None,
        "Mean number of steps by which the predicted label lies above the reference.",
        _NO_GRADES,
        interval="signed",
        is_share=False,
        is_in_steps=True,
    ),
    Metric(
        "within_one_accuracy",
        "higher",
        "Share of items that are right, or one step off.",
        penalises=NON_ANSWERS,
    ),
]
_OF_SCORES = [
    Metric(
        "roc_auc",
        "higher",
        "Chance that a positive outscores another item, or a right answer a wrong one.",
        "the items are all on one side: positive or not, right or wrong",
    ),
    Metric(
        "average_precision",
        "higher",
        "Mean precision at the score of each positive, or the confidence of each right answer.",
        "there is no positive, or right answer, to find",
    ),
    Metric("brier_score", "lower", "Mean squared gap between the probability and what happened."),
    Metric(
        "calibration_error", "lower", "Mean gap between stated and observed rates, in ten bins."
    ),
    Metric(
        "macro_roc_auc",
        "higher",
        "Mean ROC AUC of the labels, each by its `p_<label>` against all other items.",
        "no label has both items of its own and others",
    ),
]
_PER_CLASS = [
    Metric(
        "precision",
        "higher",
        "Of the items predicted as the class, the share that belong to it.",
        "the class was never predicted",
        rests_on="others",
    ),
    Metric(
        "recall",
        "higher",
        "Of the items of the class, the share that were found.",
        "no item belongs to the class",
        penalises=NON_ANSWERS,
        penalises_on="class",
        rests_on="class",
    ),
    Metric(
        "f1",
        "higher",
        "Harmonic mean of the class's precision and recall.",
        "the class occurs in neither the references nor the predictions",
        penalises=NON_ANSWERS,
        penalises_on="class",
        rests_on="class",
    ),
    Metric(
        "false_positive_rate",
        "lower",
        "Of the items outside the class, the share predicted as it.",
        "no item lies outside the class",
        rests_on="others",
    ),
]

METRICS = {
    metric.name: metric
    for metric in (
        *_WHOLE_SET,
        *(replace(m, needs="multi_label") for m in _OF_SETS),
        *(replace(m, needs="buckets") for m in _OF_TREES),
        *(replace(m, needs="ordered") for m in _OF_GRADES),
        *(replace(m, interval="score", is_share=False) for m in _OF_SCORES),
        *(replace(m, level="label") for m in _PER_CLASS),
        *(replace(m, name=f"bucket_{m.name}", level="bucket") for m in _PER_CLASS),
        Metric(
            SHARE,
            None,
            "True share of the pool that belongs to the class. It is in `pool_estimates`.",
            "no row of the pool has a label",
            level="pool",
            is_for_one_label=True,
        ),
        Metric(
            "failure_rate",
            "lower",
            "Share of a behavioural test's cases that fail. It is in `capability_results`.",
            "the references have no such test case in that split and those batches",
            level="case",
            penalises=("missing", "invalid"),
        ),
    )
}

# The scorecard's figures. Those that need a class are given for `positive`.
HEADLINE = (
    "strict_accuracy",
    "bucketed_accuracy",
    "cross_bucket_rate",
    "confident_guess_rate",
    "macro_f1",
    "expected_cost",
    "precision",
    "recall",
    "f1",
    "false_positive_rate",
)
