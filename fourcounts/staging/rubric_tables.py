"""Hands the rubric to SQL as data."""

import re
from collections.abc import Iterator

from fourcounts.base.graph import Graph
from fourcounts.base.metrics import ALL, HEADLINE, METRICS, NON_LABELS, OUTCOMES
from fourcounts.base.text import column_key, fold
from fourcounts.rubric.costs import bucket_ids, guess_cost, pair_costs, worst_costs
from fourcounts.rubric.model import Rubric
from fourcounts.sql import literal

UNANSWERABLE, _ABSTAINED = -1, -2  # as in sql/statements/macros.sql
_COST_VARIABLES = ("cross_bucket", "within_bucket", "confident_guess", "abstained", "worst")


def load_rubric(graph: Graph, rubric: Rubric) -> None:
    if not graph.share(rubric=rubric.model_dump_json(), **_variables(rubric)):
        return
    graph.changed("labels")  # all that reads a SQL variable is made from it
    codes = {label: code for code, label in enumerate(rubric.labels)}
    _load_classes(graph, rubric)
    _load_costs(graph, rubric, codes)
    graph.load(
        "code_names",
        {"code": "SMALLINT", "name": "VARCHAR"},
        [*enumerate(rubric.labels), *((-i, name) for i, name in enumerate(NON_LABELS, start=1))],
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
    graph.load(
        "metric_names",
        dict.fromkeys(("metric", "formula", "level", "interval", "undefined"), "VARCHAR"),
        [
            (m.name, m.name.removeprefix("bucket_"), m.level, m.interval, m.undefined)
            for m in METRICS.values()
            if not m.needs or getattr(rubric, m.needs)
        ],
    )
    graph.con.execute("CREATE TEMP TYPE IF NOT EXISTS outcome AS ENUM " + str(tuple(OUTCOMES)))
    for name, value in {
        "exclude_missing": rubric.missing == "exclude",
        "has_costs": rubric.costs is not None,
        "n_labels": len(rubric.labels),
        "n_slots": len(rubric.labels) + len(rubric.buckets) + len(NON_LABELS),
        "n_weightings": len(rubric.all_weightings),
    }.items():
        graph.con.execute(f"SET VARIABLE {name} = {literal(value)}")


def _variables(rubric: Rubric) -> dict[str, object]:
    """What any SQL template may use."""
    names = list(rubric.all_weightings)
    figures = [(name, *rubric.figure(name)) for name in HEADLINE]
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
        "multi_label": rubric.multi_label is not None,
        "jackknifed": [m.name for m in METRICS.values() if m.interval in ("average", "agreement")],
    }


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
    buckets = bucket_ids(rubric)
    members = {
        (code, class_)
        for code, label in enumerate(rubric.labels)
        for class_ in (code, buckets[label])
    }
    members |= {(-i, min(-i, _ABSTAINED)) for i, _ in enumerate(NON_LABELS, start=1)}
    graph.load("members", {"code": "SMALLINT", "class": "SMALLINT"}, sorted(members))
    positives = set(rubric.expand(rubric.positive)) if rubric.positive else set()
    worst = worst_costs(rubric, rubric.costs) if rubric.costs else {}
    graph.load(
        "labels",
        {
            "code": "SMALLINT",
            "column_key": "VARCHAR",
            "bucket": "SMALLINT",
            "is_positive": "BOOLEAN",
            "worst_cost": "DOUBLE",
        },
        [
            (code, column_key(label), buckets[label], label in positives, worst.get(label))
            for code, label in enumerate(rubric.labels)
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
    amounts: list[float | None] = [None] * len(_COST_VARIABLES)
    if costs:
        guess = guess_cost(rubric, costs)
        worst = max(*worst_costs(rubric, costs).values(), guess, costs.abstained or 0)
        amounts = [costs.cross_bucket, costs.within_bucket, guess, costs.abstained, worst]
    for name, amount in zip(_COST_VARIABLES, amounts, strict=True):
        graph.con.execute(f"SET VARIABLE {name}_cost = {literal(amount)}::DOUBLE")
