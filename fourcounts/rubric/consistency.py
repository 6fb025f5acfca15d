"""The rules that hold between a rubric's keys."""

from collections.abc import Callable, Iterable, Iterator

from fourcounts.base.metrics import ALL, METRICS, NON_LABELS, SHARE, TEST_TYPES
from fourcounts.base.settings_file import Location, Problem
from fourcounts.base.text import column_key, fold, suggestion
from fourcounts.rubric import shapes
from fourcounts.rubric.bucket_tree import MAX_DEPTH
from fourcounts.rubric.costs import codes_of, winning_rules
from fourcounts.rubric.keys import Gate, RubricKeys


def problems(rubric: RubricKeys) -> Iterator[Problem]:
    for rule in (_labels, _buckets, shapes.problems, _weightings, _costs, _threshold, _gates):
        yield from rule(rubric)
    yield from _repeats(("slices",), rubric.slices, column_key)
    if rubric.difficulty:
        yield from rubric.difficulty.problems()
    if rubric.positive:
        yield from _class(rubric, ("positive",), rubric.positive)
    if rubric.rank_by:
        yield from _metric(rubric, ("rank_by",), rubric.rank_by, None)


def _placed(at: Location, words: Iterable[str]) -> Iterator[tuple[Location, str]]:
    """Each item of a list, or each key of a mapping, with its place in the file."""
    for i, word in enumerate(words):
        yield (*at, word if isinstance(words, dict) else i), word


def _repeats(
    at: Location, words: Iterable[str], key: Callable[[str], str] = fold
) -> Iterator[Problem]:
    seen = set()
    for place, word in _placed(at, words):
        if key(word) in seen:
            yield place, f"`{word}` is listed twice (case and spacing aside). Keep one."
        seen.add(key(word))


def _labels(rubric: RubricKeys) -> Iterator[Problem]:
    yield from _repeats(("labels",), rubric.labels)
    for key in ("labels", "buckets", "slices"):
        for place, word in _placed((key,), getattr(rubric, key)):
            if fold(word) in (ALL, *NON_LABELS):
                yield place, f"`{word}` is reserved in the result tables. Choose another name."
    for key in ("abstain", "unanswerable", "ignore"):
        for i, word in enumerate(getattr(rubric, key)):
            if rubric.label(word):
                yield (key, i), f"`{word}` is also one of the labels. Keep it in one list."
    for i, word in enumerate(rubric.ignore):
        if fold(word) in map(fold, rubric.unanswerable):
            yield ("ignore", i), f"`{word}` is also under `unanswerable`. Keep it in one list."


def _buckets(rubric: RubricKeys) -> Iterator[Problem]:
    yield from _repeats(("buckets",), rubric.buckets)
    tree, placed = rubric.tree, set()
    for own, (bucket, words) in enumerate(rubric.buckets.items(), start=tree.n_labels):
        at = ("buckets", bucket)
        if not words:
            yield at, "the bucket is empty. List its labels."
        elif own in tree.paths[own][:-1]:
            yield at, "the bucket lies within itself. Take it out of the list that holds it."
        elif len(tree.paths[own]) == MAX_DEPTH:
            yield at, f"its labels lie deeper than the limit of {MAX_DEPTH} levels. Merge some."
        elif (namesake := rubric.label(bucket)) and namesake not in rubric.members(bucket):
            yield at, "the bucket is named after a label that it does not hold. Rename it."
        elif namesake and rubric.bucket_answers:
            yield at, "with `bucket_answers`, a bucket cannot be named after a label. Rename it."
        for i, word in enumerate(words):
            if (child := tree.listed(own, word)) is None:
                yield (*at, i), f"`{word}` is not a label. {suggestion(word, tree.names)}"
            elif child in placed:
                home = tree.names[tree.parents[child]]
                kind = "label" if child < tree.n_labels else "bucket"
                yield (*at, i), f"`{word}` is already in `{home}`. A {kind} has one bucket."
            placed.add(child)


def _class(rubric: RubricKeys, at: Location, word: str) -> Iterator[Problem]:
    bucket = rubric.bucket(word)
    if not bucket and not rubric.label(word):
        hint = suggestion(word, [*rubric.labels, *rubric.buckets])
        yield at, f"`{word}` is neither a label nor a bucket. {hint}"
    elif bucket and rubric.members(bucket) != rubric.expand(word):
        yield at, f"`{word}` names both a label and a wider bucket. Rename the bucket."


def _weightings(rubric: RubricKeys) -> Iterator[Problem]:
    yield from _repeats(("weightings",), rubric.weightings)
    for name, weighting in rubric.weightings.items():
        at = ("weightings", name)
        tables = sum(table is not None for table in (weighting.shares, weighting.weights))
        if fold(name) == "none":
            yield at, "`none` always exists, and weights all items alike. Choose another name."
        elif fold(name) == "traffic" and name != "traffic":
            yield at, "write `traffic` in lower case to make it the headline."
        elif bool(weighting.column) + weighting.per_unit + bool(weighting.by) > 1:
            yield at, "use only one of `column`, `per_unit` and `by`."
        elif tables != bool(weighting.by):
            yield at, "`by` goes with exactly one of `shares` and `weights`."
        elif weighting.by and not any(weighting.groups.values()):
            yield at, "every weight is zero. Give at least one group a positive weight."
        yield from _repeats((*at, "shares" if weighting.shares else "weights"), weighting.groups)


def _costs(rubric: RubricKeys) -> Iterator[Problem]:
    if not (costs := rubric.costs):
        return
    yield from _repeats(("costs", "labels"), costs.labels)
    for word in costs.labels:
        yield from _class(rubric, ("costs", "labels", word), word)
    for i, pair in enumerate(costs.pairs):
        at = ("costs", "pairs", i)
        yield from _class(rubric, (*at, "reference"), pair.reference)
        yield from _class(rubric, (*at, "predicted"), pair.predicted)
        codes = codes_of(rubric, pair.reference)
        if len(codes) == 1 and codes == codes_of(rubric, pair.predicted):
            yield at, "this is a right answer, which always costs 0. Remove the rule."
    for (reference, predicted), rules in winning_rules(rubric, costs).items():
        if len({costs.pairs[i].cost for i in rules}) > 1:
            yield (
                ("costs", "pairs", rules[-1]),
                f"two equally specific rules set the cost of `{reference}` called `{predicted}`. "
                "Keep one, or add a rule that names both labels.",
            )
            return


def _threshold(rubric: RubricKeys) -> Iterator[Problem]:
    if rubric.abstain_below == "min_cost" and (not rubric.costs or rubric.costs.abstained is None):
        yield ("abstain_below",), "min_cost needs `costs` with a cost for `abstained`. Add it."
    if not (threshold := rubric.threshold):
        return
    at = ("threshold",)
    limits = (threshold.min_recall, threshold.min_precision, threshold.max_alert_rate)
    if (threshold.objective is None) == (threshold.fixed is None):
        yield at, "give exactly one of `objective` and `fixed`."
    elif threshold.fixed is not None and any(limit is not None for limit in limits):
        yield at, "limits go with an `objective`; a fixed threshold is not tuned."
    elif threshold.objective == "min_cost" and not rubric.costs:
        yield at, "min_cost needs `costs`. Add them, or choose max_f1."
    elif (
        threshold.objective == "min_cost"
        and rubric.abstain_below
        and rubric.costs
        and rubric.costs.abstained is None
    ):
        yield at, "with `abstain_below`, min_cost needs a cost for `abstained`. Add it."
    if isinstance(threshold.fixed, dict):
        yield from _repeats((*at, "fixed"), threshold.fixed)
        for word in (word for word in threshold.fixed if not rubric.label(word)):
            yield (
                (*at, "fixed", word),
                f"`{word}` is not a label. {suggestion(word, rubric.labels)}",
            )
        if not rubric.multi_label:
            yield (*at, "fixed"), "a threshold for each label needs `multi_label`. Give one number."
    elif not rubric.is_binary and not rubric.multi_label:
        yield at, "a threshold needs exactly two labels, with one of them as `positive`."


def _metric(rubric: RubricKeys, at: Location, name: str, class_: str | None) -> Iterator[Problem]:
    if not (metric := METRICS.get(name)):
        yield at, f"`{name}` is not a metric. {suggestion(name, METRICS)}"
    elif metric.interval == "signed" and at == ("rank_by",):
        yield at, f"`{name}` is best at 0, so it ranks nothing. Choose `mean_absolute_error`."
    elif metric.interval == "none":
        yield at, f"`{name}` describes the references, not a model. Choose another metric."
    elif metric.level == "case" or (metric.level == "pool" and at == ("rank_by",)):
        yield at, f"`{name}` is for `gates` only. Choose another metric."
    elif metric.needs and not getattr(rubric, metric.needs):
        yield at, f"`{name}` needs `{metric.needs}` in the rubric. Add it."
    elif not rubric.offers(name):
        why = "with `multi_label`" if rubric.multi_label else f"with {len(rubric.labels)} labels"
        yield at, f"`{name}` has no meaning {why}. Choose another metric."
    elif metric.level == "depth":
        if class_ not in [str(depth + 1) for depth in range(rubric.tree.depth)]:
            yield at, f"`{name}` goes in a gate, with a `class` from 1 to {rubric.tree.depth}."
    elif name in rubric.label_scores and (class_ or rubric.multi_label):
        if not rubric.figure(name, class_)[1]:
            hint = suggestion(class_ or "", rubric.labels)
            yield at, f"`{name}` needs a label as a gate's `class`, or as `positive`. {hint}"
    elif metric.level == "all" and class_:
        yield at, f"`{name}` covers all classes. Remove `class`."
    elif metric.level != "all" and not class_ and not rubric.positive:
        yield at, f"`{name}` needs a class. Set the rubric's `positive`, or a gate's `class`."
    elif class_ and not rubric.expand(class_):
        yield from _class(rubric, at, class_)
    elif metric.level == "bucket" and not rubric.figure(name, class_)[0].startswith("bucket_"):
        yield at, f"`{name}` needs a declared bucket. For a label, drop the prefix `bucket_`."


def _behavioural_gate(at: Location, gate: Gate) -> Iterator[Problem]:
    others = {
        "class": gate.class_,
        "slice": gate.slice,
        "weighting": gate.weighting,
        "min": gate.min,
        "looks": gate.looks,
        "worse_by_at_most": gate.worse_by_at_most,
    }
    for key in (key for key, value in others.items() if value is not None):
        yield at, f"`failure_rate` takes `capability`, `test_type` and `max`. Remove `{key}`."
    if gate.test_type and gate.test_type.upper() not in TEST_TYPES:
        yield at, f"`{gate.test_type}` is not a test type. {suggestion(gate.test_type, TEST_TYPES)}"


def _gates(rubric: RubricKeys) -> Iterator[Problem]:
    for i, gate in enumerate(rubric.gates):
        at = ("gates", i)
        if gate.is_behavioural:
            yield from _behavioural_gate(at, gate)
        elif gate.capability or gate.test_type:
            yield at, "`capability` and `test_type` go with the metric `failure_rate`."
        else:
            yield from _metric(rubric, at, gate.metric, gate.class_)
        limits = [
            limit for limit in (gate.min, gate.max, gate.worse_by_at_most) if limit is not None
        ]
        metric = METRICS.get(gate.metric)
        is_share = metric and not metric.is_cost and not metric.is_in_steps
        is_signed = metric and metric.interval == "signed"
        if not limits:
            yield at, "the rule has no limit. Add `min`, `max` or `worse_by_at_most`."
        elif is_signed and gate.worse_by_at_most is not None:
            yield at, f"`{gate.metric}` is best at 0. Use `min` and `max`, not `worse_by_at_most`."
        elif not is_signed and min(limits) < 0:
            yield at, f"a limit on `{gate.metric}` should be greater than or equal to 0."
        elif is_share and max(limits) > 1:
            yield at, f"`{gate.metric}` is at most 1. Write 5% as 0.05."
        elif gate.min is not None and gate.max is not None and gate.min > gate.max:
            yield at, "`min` is above `max`, so no model could pass."
        if gate.metric == SHARE and gate.worse_by_at_most is not None:
            yield at, "the true `share` is the same for every model. Use `min` and `max`."
        if gate.metric == SHARE and gate.weighting not in (None, rubric.headline_weighting):
            yield at, "`share` is under the headline weighting. Remove `weighting`."
        if gate.looks and gate.judge_by == "estimate":
            yield at, "`looks` widens an interval, which `judge_by: estimate` does not use."
        if gate.weighting and gate.weighting not in rubric.all_weightings:
            hint = suggestion(gate.weighting, rubric.all_weightings)
            yield at, f"`{gate.weighting}` is not a weighting. {hint}"
        if gate.slice and column_key(gate.slice) not in map(column_key, rubric.all_slices):
            yield at, f"`{gate.slice}` is not a slice. {suggestion(gate.slice, rubric.all_slices)}"
        if gate.slice_value and not gate.slice:
            yield at, "`slice_value` needs `slice`. Name the column."
