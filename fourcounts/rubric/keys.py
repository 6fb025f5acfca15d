"""The keys of rubric.yaml."""

import functools
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationError, WrapValidator

from fourcounts.base.metrics import ALL, HEADLINE, METRICS
from fourcounts.base.settings_file import Section, Text, Words
from fourcounts.base.text import column_key, fold
from fourcounts.rubric.bucket_tree import BucketTree
from fourcounts.rubric.difficulty import OPEN_GROUPS, Difficulty
from fourcounts.rubric.label_sets import DEFAULT_THRESHOLD, Cutoff, MultiLabelKey

MAX_LABELS = 20_000
MAX_ORDERED_LABELS = 200


def _share_or_tuned(value: Any, parse: Any) -> Any:
    try:
        return parse(value)
    except ValidationError:
        raise ValueError("should be a number from 0 to 1, or min_cost.") from None


def _number_or_each(value: Any, parse: Any) -> Any:
    try:
        return parse(value)
    except ValidationError:
        raise ValueError("should be a number, or with `multi_label` one for each label.") from None


def _not_vanishing(amount: float) -> float:
    if 0 < amount < 1e-15:
        raise ValueError("should be 0, or at least 1e-15.")
    return abs(amount)  # -0 would hash apart from 0


Amount = Annotated[float, Field(ge=0, le=1e15), AfterValidator(_not_vanishing)]
Share = Annotated[float, Field(ge=0, le=1)]


class Weighting(Section):
    column: Text | None = None
    """The reference column that holds each item's weight."""
    per_unit: bool = False
    """Every sampling unit gets one vote."""
    by: Text | None = None
    """The reference column that holds each item's group."""
    shares: dict[Text, Amount] | None = None
    """Each group's share of the total weight."""
    weights: dict[Text, Amount] | None = None
    """The weight of each item of a group."""

    @property
    def groups(self) -> dict[str, float]:
        return self.shares or self.weights or {}

    @property
    def open_groups(self) -> list[str]:
        """The groups of doubtful difficulty that it does not weigh, and that so get the least."""
        return [name for name in OPEN_GROUPS if name not in map(fold, self.groups)]


class CostPair(Section):
    reference: Text
    predicted: Text
    cost: Amount


class LabelCosts(Section):
    missed: Amount | None = None
    false_alarm: Amount | None = None


class Costs(Section):
    cross_bucket: Amount | None = None
    """The cost of a label from the wrong bucket."""
    within_bucket: Amount = 0
    """The cost of a wrong label from the right bucket."""
    confident_guess: Amount | None = None
    """The cost of labelling an unanswerable item. Defaults to cross_bucket."""
    abstained: Amount | None = None
    """The cost of giving no answer to an answerable item."""
    pairs: list[CostPair] = Field(default=[])
    """Costs of particular mistakes, by label or bucket. The most specific wins."""
    multiplier: Text | None = None
    """The reference column that holds each item's importance."""
    per_step: Amount | None = None
    """With `ordered`, what each step between the reference and the answer adds."""
    missed: Amount | None = None
    """With `multi_label`, the cost of each label that the answer lacks."""
    false_alarm: Amount | None = None
    """With `multi_label`, the cost of each label that the answer adds."""
    labels: dict[Text, LabelCosts] = Field(default={})
    """Those two costs for particular labels or buckets. The most specific wins."""


class Threshold(Section):
    objective: Literal["min_cost", "max_f1", "max_recall"] | None = None
    """What to optimise on the validation split."""
    fixed: Annotated[float | dict[Text, float] | None, WrapValidator(_number_or_each)] = None
    """A threshold set by hand. With `multi_label`, it may give one for each label."""
    min_recall: Share | None = None
    min_precision: Share | None = None
    max_alert_rate: Share | None = None


class Gate(Section):
    metric: Text
    class_: Text | None = Field(default=None, alias="class")
    slice: Text | None = None
    slice_value: Text | None = None
    capability: Text | None = None
    """With `test_type`, narrows a rule on `failure_rate` to some behavioural tests."""
    test_type: Text | None = None
    weighting: Text | None = None
    split: Literal["dev", "validation", "test"] | None = None
    min: float | None = None
    max: float | None = None
    worse_by_at_most: Amount | None = None
    """How far the candidate may fall behind the baseline."""
    judge_by: Literal["interval", "estimate"] = "interval"
    looks: Annotated[int, Field(ge=1, le=1000)] | None = None
    """How often it may be judged as a sample grows. Its interval widens to hold at every look."""

    @property
    def is_behavioural(self) -> bool:
        return self.metric == "failure_rate"


class RubricKeys(Section):
    name: Text | None = None
    description: str | None = None
    version: Text
    """Raise it whenever the meaning of a frozen rubric changes."""
    labels: Annotated[list[Text], Field(min_length=2, max_length=MAX_LABELS)]
    multi_label: MultiLabelKey = None
    """An item has any number of the labels."""
    ordered: bool = False
    """The labels are grades, listed from the lowest to the highest."""
    buckets: dict[Text, Words] = Field(default={})
    """Labels, or buckets, that lead to the same decision. A label left out is a bucket alone."""
    bucket_answers: bool = False
    """A reference or a prediction may name a bucket."""
    positive: Text | None = None
    """The label or bucket whose four counts head the scorecard."""
    abstain: Words = Field(default=[])
    """Predictions that mean "no answer", as a blank does."""
    abstain_below: Annotated[Share | Literal["min_cost"] | None, WrapValidator(_share_or_tuned)] = (
        None
    )
    """An answer with less confidence counts as no answer."""
    unanswerable: Words = Field(default=[])
    """Reference labels that mean "a person could not tell"."""
    ignore: Words = Field(default=[])
    """Reference labels that mean "not labelled", as a blank does. Their rows are left out."""
    unit: Text | None = None
    """The column of the sampling unit. Without it, each item is its own unit."""
    slices: Words = Field(default=[])
    """Reference columns to break every figure down by."""
    show_columns: Words = Field(default=[])
    """Reference columns, such as the text, to show with each item. No part of the freeze."""
    weightings: dict[Text, Weighting] = Field(default={})
    """Ways to weight the items. `traffic`, where declared, is the headline."""
    difficulty: Difficulty | None = None
    """Features of an item, and the rules that turn them into groups."""
    costs: Costs | None = None
    missing: Literal["wrong", "exclude"] = "wrong"
    """What an item with no prediction counts as."""
    rank_by: Text | None = None
    """The metric that makes a model the leader."""
    threshold: Threshold | None = None
    """How a score becomes a label, in a rubric of two labels or with `multi_label`."""
    gates: list[Gate] = Field(default=[])
    """What a model must meet to be released."""

    @functools.cached_property
    def tree(self) -> BucketTree:
        return BucketTree(self.labels, self.buckets)

    def label(self, word: str) -> str | None:
        """The rubric's spelling of a label."""
        class_ = self.tree.labels.get(fold(word))
        return None if class_ is None else self.tree.names[class_]

    def bucket(self, word: str) -> str | None:
        class_ = self.tree.buckets.get(fold(word))
        return None if class_ is None else self.tree.names[class_]

    def members(self, bucket: str) -> list[str]:
        """The labels of a bucket, at any depth."""
        within = self.tree.within[self.tree.buckets[fold(bucket)]]
        return [self.labels[class_] for class_ in within if class_ < len(self.labels)]

    def buckets_of(self, label: str) -> list[str]:
        """The buckets that hold a label, from the outermost inwards."""
        path = self.tree.paths[self.tree.labels[fold(label)]]
        return [self.tree.names[class_] for class_ in path[:-1]]

    @property
    def is_nested(self) -> bool:
        return self.tree.depth > 2

    @property
    def answers(self) -> list[str]:
        """What a reference or a prediction may name. An answer's code is its place here."""
        return self.tree.names if self.bucket_answers else self.labels

    @property
    def separators(self) -> list[str]:
        """What stands between the labels of a cell that is not in brackets."""
        if not self.multi_label:
            return []
        return self.multi_label.separators([*self.labels, *self.multi_label.none])

    def label_thresholds(self, fixed: Cutoff | None) -> dict[str, float]:
        """A threshold for every label, from one for all, some labels' own, or none."""
        if isinstance(fixed, dict):
            own = {self.label(word): value for word, value in fixed.items()}
            return {label: own.get(label, DEFAULT_THRESHOLD) for label in self.labels}
        return dict.fromkeys(self.labels, DEFAULT_THRESHOLD if fixed is None else fixed)

    def expand(self, word: str) -> list[str]:
        """The labels that a label's or a bucket's name stands for."""
        if label := self.label(word):
            return [label]
        return self.members(bucket) if (bucket := self.bucket(word)) else []

    def offers(self, name: str) -> bool:
        """Whether a metric has a meaning under this rubric."""
        metric = METRICS[name]
        return (
            (not metric.needs or bool(getattr(self, metric.needs)))
            and not (metric.is_for_one_label and self.multi_label)
            and metric.top_k < len(self.labels)
        )

    @property
    def label_scores(self) -> list[str]:
        """The metrics that each label has too, from its `p_<label>`."""
        others = ["average_precision", "brier_score", "calibration_error"]
        return ["roc_auc", *others] if self.multi_label else ["roc_auc"]

    @property
    def decides_by_label_scores(self) -> bool:
        """Whether the ranking or a gate rests on one of those, or on their mean."""
        named = [(gate.metric, gate.class_) for gate in self.gates] + [(self.rank_by or "", None)]
        return any(
            name == "macro_roc_auc" or (name in self.label_scores and self.figure(name, class_)[1])
            for name, class_ in named
        )

    def figure(self, metric: str, class_: str | None = None) -> tuple[str, str | None]:
        """A metric and class as `metrics` spells them. The class defaults to `positive`."""
        word = class_ or self.positive
        if METRICS[metric].level == "depth":
            return metric, class_
        if metric in self.label_scores and word and (class_ or self.multi_label):
            return metric, self.label(word)
        if METRICS[metric].level in ("all", "case") or word is None:
            return metric, None
        plain = metric.removeprefix("bucket_")
        label, bucket = self.label(word), self.bucket(word)
        if METRICS[metric].level == "pool":
            return metric, label or bucket
        if bucket and (metric != plain or not label):
            return f"bucket_{plain}", bucket
        return plain, label

    def groups_by_difficulty(self, weighting: Weighting) -> bool:
        column = self.difficulty.column if self.difficulty else None
        return bool(weighting.by and column and column_key(weighting.by) == column_key(column))

    @property
    def is_binary(self) -> bool:
        """Two labels, one of them positive: what a threshold on a score can choose between."""
        has_two = len(self.answers) == 2 and not self.multi_label
        return has_two and len(self.expand(self.positive or "")) == 1

    @property
    def fixed_abstain_below(self) -> float | None:
        return None if self.abstain_below == "min_cost" else self.abstain_below

    @property
    def all_weightings(self) -> dict[str, Weighting]:
        return {"none": Weighting(), **self.weightings}

    @property
    def headline_weighting(self) -> str:
        return "traffic" if "traffic" in self.weightings else "none"

    @property
    def default_rank_by(self) -> str:
        if self.costs:
            return "expected_cost"
        return "micro_f1" if self.multi_label else "f1" if self.positive else "bucketed_accuracy"

    @property
    def ranking_metric(self) -> str:
        return self.rank_by or self.default_rank_by

    @property
    def ranked_figures(self) -> list[tuple[str, str, str, int]]:
        """The headline metrics that apply, and `rank_by`: name, metric, class and direction."""
        names = dict.fromkeys((*HEADLINE, self.ranking_metric))
        return [
            (name, metric, class_ or ALL, 1 if METRICS[metric].better == "higher" else -1)
            for name, (metric, class_) in zip(names, map(self.figure, names), strict=True)
            if class_ or METRICS[metric].level == "all"
        ]

    @property
    def all_slices(self) -> list[str]:
        declared = "batch" in map(column_key, self.slices)
        return self.slices if declared else [*self.slices, "batch"]

    @property
    def scoring_columns(self) -> dict[str, Literal["text", "number"]]:
        """The reference columns that set the terms of the exam, by key."""
        weightings = self.weightings.values()
        texts = [self.unit, *(weighting.by for weighting in weightings)]
        numbers = [self.costs.multiplier if self.costs else None, *(w.column for w in weightings)]
        columns: dict[str, Literal["text", "number"]] = {}
        columns.update({column_key(name): "text" for name in texts if name})
        columns.update({column_key(name): "number" for name in numbers if name})
        if self.difficulty:  # the features are sealed, so that a later rubric may regroup them
            columns.pop(column_key(self.difficulty.column), None)
            for key, feature in self.difficulty.by_key.items():
                columns[key] = "number" if feature.type == "number" else "text"
        return dict(sorted(columns.items()))
