"""The scorecard's tables of labels and of buckets."""

from collections import defaultdict
from dataclasses import replace

from fourcounts.base import figures, highlights
from fourcounts.base.database import Row
from fourcounts.base.text import listing
from fourcounts.cli.views.card_figures import CardFigures
from fourcounts.cli.views.layout import QUIET, Cell, Page
from fourcounts.warehouse.selection import Selection

MOST_CLASSES = 20
_RATES = ("precision", "recall", "f1")
_COUNTS = {"tp": "Found", "fn": "Missed", "fp": "Added", "tn": "Neither"}


def print_classes(selection: Selection, page: Page, own: CardFigures, labels: list[Row]) -> None:
    names = [row["label"] for row in labels if own.has("f1", row["label"])]
    shown = _print_rates(page, own, "Label", {name: name for name in names})
    if own.are_of_sets:
        _print_decisions(selection, page, own, shown)
    # Each bucket follows the one that holds it, and is indented by its depth.
    paths = highlights.paths_of(labels).items()
    buckets = {x: "  " * path.index(x) + x for x, path in paths if own.has("bucket_f1", x)}
    if buckets:
        _print_rates(page, own, "Bucket", buckets)


def _print_rates(page: Page, own: CardFigures, level: str, titles: dict[str, str]) -> list[str]:
    """Returns the classes for which there was room."""
    prefix, names = "bucket_" * (level == "Bucket"), list(titles)
    if is_cut := len(names) > MOST_CLASSES:
        defined = [name for name in names if own.is_defined(f"{prefix}f1", name)]
        names = sorted(defined, key=lambda x: own.get(f"{prefix}f1", x)["value"])[:MOST_CLASSES]
    page.gap()
    page.table(
        [level, "Items", *map(figures.title, _RATES)],
        [
            [
                name if is_cut else titles[name],
                f"{own.get(f'{prefix}recall', name)['n_items']:,}",
                *(own.compact(own.get(prefix + metric, name)) for metric in _RATES),
            ]
            for name in names
        ],
        names=0,
    )
    undefined = defaultdict(list)
    for name in names:
        for metric in _RATES:
            if (row := own.get(prefix + metric, name))["value"] is None:
                undefined[metric, row["note"]].append(name)
    for (metric, note), lacking in undefined.items():
        page.note(f"No {metric} for {listing(lacking, 3)}: {note}.", QUIET)
    if is_cut:
        page.note(f"The {len(names)} lowest by F1. --format csv has them all.", QUIET)
    return names


def _print_decisions(selection: Selection, page: Page, own: CardFigures, names: list[str]) -> None:
    """With several labels an item, each label is a decision with four counts of its own."""
    counts = {
        row["class"]: row for row in replace(selection, weighting="none").read("label_counts")
    }
    columns: dict[str, list[Cell]] = {"Label": list(names)}
    for count, title in _COUNTS.items():
        columns[title] = [f"{round(counts[name][count]):,}" for name in names]
    if rules := {row["class"]: row["threshold"] for row in selection.read("label_rules")}:
        columns["Threshold"] = [f"{rules[name]:.6g}" if name in rules else "" for name in names]
    if any(own.is_defined("roc_auc", name) for name in names):
        columns["ROC AUC"] = [
            own.compact(own.get("roc_auc", name)) if own.has("roc_auc", name) else ""
            for name in names
        ]
    page.gap()
    page.table(list(columns), list(zip(*columns.values(), strict=True)), names=0)
