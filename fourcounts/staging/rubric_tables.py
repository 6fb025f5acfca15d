"""Hands the rubric to SQL as data."""

import re
from collections.abc import Iterator

from fourcounts.base.graph import Graph
from fourcounts.base.metrics import METRICS, NON_LABELS, OUTCOMES
from fourcounts.base.text import column_key, fold
from fourcounts.rubric.costs import bucket_ids, pair_costs, worst_costs
from fourcounts.rubric.model import Rubric

UNANSWERABLE, _ABSTAINED = -1, -2  # as in sql/macros.sql


def load_rubric(graph: Graph, rubric: Rubric) -> None:
    codes = {label: code for code, label in enumerate(rubric.labels)}
    graph.share(weightings=list(rubric.all_weightings.values()), n_slices=len(rubric.all_slices))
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
        {"metric": "VARCHAR", "formula": "VARCHAR", "level": "VARCHAR", "undefined": "VARCHAR"},
        [
            (m.name, m.name.removeprefix("bucket_"), m.level, m.undefined)
            for m in METRICS.values()
            if not m.uses_scores and (not m.needs or getattr(rubric, m.needs))
        ],
    )
    graph.con.execute("CREATE TEMP TYPE IF NOT EXISTS outcome AS ENUM " + str(tuple(OUTCOMES)))
    graph.con.execute("SET VARIABLE exclude_missing = $1", [rubric.missing == "exclude"])
    graph.con.execute("SET VARIABLE n_labels = $1", [len(rubric.labels)])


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
    for name, value in {
        "cross_bucket_cost": costs and costs.cross_bucket,
        "within_bucket_cost": costs and costs.within_bucket,
        "confident_guess_cost": costs and costs.guess,
        "abstained_cost": costs and costs.abstained,
    }.items():
        graph.con.execute(f"SET VARIABLE {name} = $1::DOUBLE", [value])
    graph.con.execute("SET VARIABLE has_costs = $1", [costs is not None])
