"""Hands the rubric to SQL as data."""

import re
from collections.abc import Iterator

from fourcounts.base.graph import Graph
from fourcounts.base.metrics import ALL, HEADLINE, METRICS, NON_LABELS, OUTCOMES, Metric
from fourcounts.base.text import column_key, fold
from fourcounts.rubric.costs import (
    bucket_ids,
    codes_of,
    decision_rules,
    guess_cost,
    pair_costs,
    worst_costs,
)
from fourcounts.rubric.model import Rubric
from fourcounts.sql import literal

UNANSWERABLE, _ABSTAINED = -1, -2  # as in sql/statements/macros.sql

# The kappas of `kappa_kinds.sql`, each with the mean over items whose sample size it borrows.
_KAPPAS = {
    "bucket_kappa": "bucketed_accuracy",
    "linear_kappa": "graded_accuracy",
    "quadratic_kappa": "graded_accuracy",
}


def load_rubric(graph: Graph, rubric: Rubric) -> None:
    # No file reads `rubric`. It is shared so that any change to the rubric counts as new.
    if not graph.share(rubric=rubric.model_dump_json(), **_variables(rubric)):
        return
    graph.changed("labels")  # all that reads a SQL variable is made from it
    codes = {answer: code for code, answer in enumerate(rubric.answers)}
    _load_classes(graph, rubric)
    _load_costs(graph, rubric, codes)
    graph.load(
        "code_names",
        {"code": "SMALLINT", "name": "VARCHAR"},
        [*enumerate(rubric.answers), *((-i, name) for i, name in enumerate(NON_LABELS, start=1))],
    )
    no_labels: dict[str, dict[str, int | None]] = {
        # A word to ignore is known, and has no code.
        "reference_words": dict.fromkeys(rubric.ignore)
        | dict.fromkeys(rubric.unanswerable, UNANSWERABLE),
        "answer_words": dict.fromkeys(rubric.abstain, _ABSTAINED),
    }
    for table, others in no_labels.items():
        words = {fold(word): code for word, code in (codes | others).items()}
        graph.load(
            table,
            {"label_key": "VARCHAR", "column_key": "VARCHAR", "code": "SMALLINT"},
            [(word, column_key(word), code) for word, code in words.items()]
            + [(spelling, None, code) for spelling, code in _respellings(words)],
        )
    _load_metrics(graph, rubric)
    graph.con.execute("CREATE TEMP TYPE IF NOT EXISTS outcome AS ENUM " + str(tuple(OUTCOMES)))
    for name, value in {
        "exclude_missing": rubric.missing == "exclude",
        "has_costs": rubric.costs is not None,
        "n_labels": len(rubric.labels),
        "n_slots": len(rubric.labels) + 2 * len(rubric.buckets) + len(NON_LABELS),
        "n_weightings": len(rubric.all_weightings),
    }.items():
        graph.con.execute(f"SET VARIABLE {name} = {literal(value)}")
    if rubric.multi_label:
        _prepare_sets(graph, rubric)


def _variables(rubric: Rubric) -> dict[str, object]:
    """What any SQL template may use."""
    names = list(rubric.all_weightings)
    figures = [(name, *rubric.figure(name)) for name in HEADLINE]
    jackknifed = [
        m.name
        for m in _offered(rubric)
        if m.interval in ("average", "agreement") and _formula(rubric, m) == m.name
    ]
    return {
        "weightings": list(rubric.all_weightings.values()),
        "weighting_names": names,
        "positions": range(len(names)),
        "headline_weighting": rubric.headline_weighting,
        "headline_position": names.index(rubric.headline_weighting),
        "headline_figures": [(name, metric, class_ or ALL) for name, metric, class_ in figures],
        "n_slices": len(rubric.all_slices),
        "has_costs": rubric.costs is not None,
        "outcome_names": list(OUTCOMES),
        "jackknifed": jackknifed,
        "kappas": [name for name in _KAPPAS if name in jackknifed],
        "multi_label": rubric.multi_label is not None,
        "blank_is_none": rubric.multi_label is not None and rubric.multi_label.blank == "none",
        "code_type": "BIGINT" if rubric.multi_label else "SMALLINT",
        "n_levels": rubric.tree.depth,
        "bucket_answers": rubric.bucket_answers,
        "is_ordered": rubric.ordered,
        "label_scores": rubric.label_scores,
    }


def _offered(rubric: Rubric) -> list[Metric]:
    return [metric for metric in METRICS.values() if rubric.offers(metric.name)]


def _formula(rubric: Rubric, metric: Metric) -> str:
    if metric.name == "bucket_kappa" and not rubric.buckets:
        return "cohen_kappa"
    return metric.name.removeprefix("bucket_") if metric.level == "bucket" else metric.name


def _load_metrics(graph: Graph, rubric: Rubric) -> None:
    """`metric` is unique. A figure is published under `name`, and as the class `depth` if any."""
    rows = []
    for m in _offered(rubric):
        figures: list[tuple[str, str, str, str | None]] = []
        if m.level == "depth":
            same = {1: "bucketed_accuracy", rubric.tree.depth: "strict_accuracy"}
            for depth in range(1, rubric.tree.depth + 1):
                own = f"{m.name}_{depth}"
                figures.append((own, same.get(depth, own), "all", str(depth)))
        else:
            figures.append((m.name, _formula(rubric, m), m.level, None))
        is_jackknifed = m.interval in ("average", "agreement")
        sized_by = _KAPPAS.get(m.name, "strict_accuracy") if is_jackknifed else None
        top = len(rubric.labels) - 1 if m.is_in_steps else 1
        rest = m.name, m.interval, m.undefined, sized_by, top, bool(m.top_k)
        rows += [(*figure, *rest) for figure in figures]
    texts = ("metric", "formula", "level", "depth", "name", "interval", "undefined", "sized_by")
    columns = dict.fromkeys(texts, "VARCHAR") | {"top": "DOUBLE", "needs_ranking": "BOOLEAN"}
    graph.load("metric_names", columns, rows)


def _prepare_sets(graph: Graph, rubric: Rubric) -> None:
    """The lists, by a label's code, that the macros of `set_macros.sql` look things up in."""
    lists: dict[str, tuple[str, object]] = {
        "label_names": ("VARCHAR[]", rubric.labels),
        "label_paths": ("SMALLINT[][]", rubric.tree.paths[: len(rubric.labels)]),
        "positive_codes": ("SMALLINT[]", codes_of(rubric, rubric.positive or "")),
        "names_are_plain": ("BOOLEAN", not any("|" in label for label in rubric.labels)),
    }
    for kind in ("missed", "false_alarm"):
        rules = decision_rules(rubric, rubric.costs, kind) if rubric.costs else []
        lists[f"{kind}_costs"] = "DOUBLE[]", [amount for _, amount in rules]
    for name, (kind, value) in lists.items():
        graph.con.execute(f"SET VARIABLE {name} = $1::{kind}", [value])
    graph.prepare("statements/set_macros")


def _respellings(words: dict[str, int | None]) -> Iterator[tuple[str, int | None]]:
    """A spreadsheet's 4.0 for the label 4, and back, unless two labels are the same number."""
    for word, code in words.items():
        if match := re.fullmatch(r"(-?(?:0|[1-9][0-9]*))(?:[.]0)?", word):
            others = {match[1] + ending for ending in ("", ".0", ".00", ",0")} - {word}
            if others.isdisjoint(words):
                yield from ((spelling, code) for spelling in sorted(others))


def _load_classes(graph: Graph, rubric: Rubric) -> None:
    """Labels and declared buckets are both classes, numbered in one sequence."""
    names = [*(("label", n) for n in rubric.labels), *(("bucket", n) for n in rubric.buckets)]
    positive = None
    if rubric.positive:
        metric, name = rubric.figure("recall")
        positive = (METRICS[metric].level, name)
    graph.load(
        "classes",
        {"class": "SMALLINT", "level": "VARCHAR", "name": "VARCHAR", "is_positive": "BOOLEAN"},
        [(i, *name, name == positive) for i, name in enumerate(names)],
    )
    buckets, paths = bucket_ids(rubric), rubric.tree.paths[: len(rubric.answers)]
    members = {(code, class_) for code, path in enumerate(paths) for class_ in path}
    members |= {(-i, min(-i, _ABSTAINED)) for i, _ in enumerate(NON_LABELS, start=1)}
    # To MCC and kappa, a bucket that is given as the answer is a category of its own.
    answered = range(len(rubric.labels), len(paths))
    members |= {(code, -i) for i, code in enumerate(answered, start=len(NON_LABELS) + 1)}
    graph.load("members", {"code": "SMALLINT", "class": "SMALLINT"}, sorted(members))
    positives = set(codes_of(rubric, rubric.positive or ""))
    worst = worst_costs(rubric, rubric.costs) if rubric.costs else {}
    graph.load(
        "labels",
        {
            "code": "SMALLINT",
            "label_key": "VARCHAR",
            "column_key": "VARCHAR",
            "bucket": "SMALLINT",
            "classes": "SMALLINT[]",
            "is_positive": "BOOLEAN",
            "worst_cost": "DOUBLE",
        },
        [
            (
                i,
                fold(name),
                column_key(name),
                buckets[name],
                paths[i],
                i in positives,
                worst.get(name),
            )
            for i, name in enumerate(rubric.answers)
        ],
    )


def _load_costs(graph: Graph, rubric: Rubric, codes: dict[str, int]) -> None:
    costs = rubric.costs
    pairs = pair_costs(rubric, costs) if costs else {}
    graph.load(
        "cost_pairs",
        {"reference": "SMALLINT", "predicted": "SMALLINT", "cost": "DOUBLE"},
        [(codes[reference], codes[predicted], c) for (reference, predicted), c in pairs.items()],
    )
    names = ("cross_bucket", "within_bucket", "confident_guess", "abstained", "worst", "top")
    amounts: list[float | None] = [None] * len(names)
    if costs:
        others = guess_cost(rubric, costs), costs.abstained
        each = worst_costs(rubric, costs).values()
        worst = max(*each, *(cost or 0 for cost in others))
        # With several labels, `worst` is that of one wrong decision, and an item may have many.
        top = max(worst, sum(each)) if rubric.multi_label else worst
        amounts = [costs.cross_bucket or 0, costs.within_bucket, *others, worst, top]
    for name, amount in zip(names, amounts, strict=True):
        graph.con.execute(f"SET VARIABLE {name}_cost = {literal(amount)}::DOUBLE")
