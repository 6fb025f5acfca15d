"""A comparison of two models, for people."""

import math
from collections import Counter
from collections.abc import Iterator

from fourcounts.base import figures
from fourcounts.base.asking import ModelRef
from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL, HEADLINE, OUTCOMES
from fourcounts.base.text import count
from fourcounts.cli.views.formats import texts_of
from fourcounts.cli.views.layout import GOOD, LOUD, QUIET, Cell, Page, Styled
from fourcounts.cli.views.scorecard import print_population
from fourcounts.deciding.comparison import Comparison
from fourcounts.rubric.model import Rubric

MOST_ITEMS, MOST_POINTS, MOST_OTHERS = 30, 8, 8
_RIGHT = ("correct", "correct_abstention")


def print_comparison(
    page: Page,
    found: Comparison,
    rubric: Rubric,
    baseline: ModelRef,
    candidate: ModelRef,
    texts: list[str],
) -> None:
    question = found.question
    page.title(
        f"{candidate} against {baseline} on references {question.reference}, {question.split} split"
    )
    group = f" with {found.group[0]} {found.group[1]}" if found.group[0] != ALL else ""
    units = f" in {count(found.n_units, 'unit')}" if rubric.unit else ""
    page.note(f"{count(found.n_items, 'shared item')}{units}{group}; paired 95% intervals")
    print_population(page, question.weighting, found.pool)
    if question.window:
        page.note(question.window)
    for warning in found.warnings:
        page.gap()
        if warning["code"] == "costly_trade" and warning["severity"] == "high":
            page.alarm("COSTLY TRADE", warning["message"])
        elif warning["code"] == "costly_trade":
            page.note(f"A small trade. {warning['message']}")
        else:
            page.note(f"Warning: {warning['message']}", "bold")
    page.heading("Differences")
    _differences(page, found.differences, rubric)
    if found.from_labels:
        page.heading("How much came from the labels")
        for line in of_label_edits(found.from_labels, baseline, candidate):
            page.note(line)
    page.heading("What changed")
    _transitions(page, found.transitions)
    page.heading("Tipping points")
    _tipping_points(page, found.tipping_points)
    if found.items is not None:
        page.heading("Items, costliest first" if rubric.costs else "Items")
        _items(page, found.items, texts)


def of_label_edits(moves: list[Row], baseline: ModelRef, candidate: ModelRef) -> Iterator[str]:
    yield (
        f"{count(moves[0]['n_edited'], 'label')} changed in place since the earlier of the two "
        "came. The differences are on today's labels."
    )
    for row in moves:
        then, now = (
            figures.number(row["metric"], row[x]) for x in ("baseline_before", "candidate")
        )
        labels, model, before = (
            figures.number(row["metric"], row[name], signed=True).replace("%", " points")
            for name in ("from_labels", "from_model", "difference_before")
        )
        hidden = f" On the earlier labels, the model's part was {before}." * (before != model)
        yield (
            f"{_name(row)} went from {then} ({baseline}, then) to {now} ({candidate}, now): "
            f"{labels} from the labels, and {model} from the model.{hidden}"
        )


def _differences(page: Page, differences: list[Row], rubric: Rubric) -> None:
    defined = {(r["metric"], r["class"]): r for r in differences if r["difference"] is not None}
    names = [name for name in HEADLINE if rubric.buckets or name != "bucketed_accuracy"]
    names += ["micro_f1", "samples_f1", "hamming_loss"] * bool(rubric.multi_label)
    names += ["mean_absolute_error", "quadratic_kappa"] * rubric.ordered
    names += ["hierarchical_f1"] * (rubric.is_nested or rubric.bucket_answers)
    names += [rubric.rank_by] if rubric.rank_by else []
    keys = dict.fromkeys((metric, class_ or ALL) for metric, class_ in map(rubric.figure, names))
    shown = [defined[key] for key in keys if key in defined]
    # Beyond the headline, a class that clearly lost ground is what a reader would be sorry to miss.
    others = [
        row
        for (metric, _), row in defined.items()
        if row not in shown
        and [row["class"]] != rubric.expand(rubric.positive or "")
        and row["verdict"] == "worse"
        and metric in ("recall", "invalid_rate", "missing_rate")
    ]
    page.table(
        ["", "Baseline", "Candidate", "Change", "95% interval", ""],
        [_difference(row) for row in shown + others[:MOST_OTHERS]],
        [False, True, True, True, True, False],
    )
    page.note("Changes in rates are in percentage points.", QUIET)
    unclear = [row for row in shown if row["units_to_settle"]]
    if unclear:
        what = "units" if rubric.unit else "items"
        needs = (f"{_name(row)} {figures.roughly(row['units_to_settle'])}" for row in unclear)
        page.note(
            f"About how many {what} would settle the unclear ones, of those that each rests on: "
            f"{'; '.join(needs)}.",
            QUIET,
        )
    for row in differences:
        if (row["metric"], row["class"]) in keys and row["difference"] is None and row["n_items"]:
            page.note(f"{_name(row)} is undefined: {row['note']}.", QUIET)


def _name(row: Row) -> str:
    title = figures.title(row["metric"]).replace("False-positive", "FP")
    return title if row["class"] == ALL else f"{title}, {row['class']}"


def _difference(row: Row) -> list[Cell]:
    metric = row["metric"]
    cells = [
        _name(row),
        figures.number(metric, row["baseline"]),
        figures.number(metric, row["candidate"]),
        figures.number(metric, row["difference"], signed=True).removesuffix("%"),
        figures.interval(metric, row["ci_low"], row["ci_high"], signed=True).removesuffix("%"),
    ]
    style = {"better": GOOD, "worse": LOUD, "unclear": QUIET}[row["verdict"]]
    return [*cells, Styled(row["verdict"], style)]


def _transitions(page: Page, transitions: list[Row]) -> None:
    moved = [row for row in transitions if row["from_outcome"] != row["to_outcome"]]
    totals: Counter[str] = Counter()
    for row in moved:
        kind = (
            "fixed"
            if row["to_outcome"] in _RIGHT
            else "broke"
            if row["from_outcome"] in _RIGHT
            else "other"
        )
        totals[kind] += row["n_items"]
    turned = f", and turned {totals['other']:,} from one kind of mistake into another"
    page.note(
        f"Fixed {totals['fixed']:,}, broke {totals['broke']:,}{turned * ('other' in totals)}."
    )
    if moved:
        order = list(OUTCOMES)
        moved.sort(key=lambda row: (order.index(row["to_outcome"]), -row["n_items"]))
        loud = ("cross_bucket", "confident_guess")
        page.gap()
        page.table(
            ["From", "To", "Items"],
            [
                [
                    Styled(cell, LOUD if row["to_outcome"] in loud else "")
                    for cell in (row["from_outcome"], row["to_outcome"], f"{row['n_items']:,}")
                ]
                for row in moved
            ],
            [False, False, True],
        )


def _tipping_points(page: Page, points: list[Row]) -> None:
    if not points:
        page.note("None: no single group's weight, and no single cost, changes the winner.")
        return

    def distance(row: Row) -> float:
        now, value = row["current"], row["value"]
        return abs(math.log(value / now)) if now and value else 0

    names = {"group_weight": "Weight of {}", "cost_ratio": "Cost of {}", "cost": "Cost of {}"}
    nearest = sorted(points, key=distance)[:MOST_POINTS]
    page.table(
        ["All else equal", "Now", "Tips at", "Below", "Above"],
        [
            [
                names[row["kind"]].format(row["parameter"]),
                "" if row["current"] is None else f"{row['current']:,.5g}",
                f"{row['value']:,.5g}",
                row["winner_below"],
                row["winner_above"],
            ]
            for row in nearest
        ],
        [False, True, True, False, False],
    )
    by = next((row["metric"] for row in nearest if row["kind"] == "group_weight"), None)
    if by:
        page.note(f"For a group's weight, the winner is by {by}.", QUIET)
    if len(points) > MOST_POINTS:
        page.note(
            f"The {MOST_POINTS} nearest of {len(points):,}. --format json has them all.", QUIET
        )


def _items(page: Page, items: list[Row], texts: list[str]) -> None:
    columns = ("item_id", "change", "reference", "baseline", "candidate")
    priced = any(row["cost_change"] is not None for row in items)
    page.table(
        ["Item", "Change", "Reference", "Baseline", "Candidate", *["Cost"] * priced],
        [
            [
                *(row[name] for name in columns),
                *[figures.amount(row["cost_change"], signed=True)] * priced,
            ]
            for row in items[:MOST_ITEMS]
        ],
        [*[False] * len(columns), True],
        under=texts_of(items[:MOST_ITEMS], texts),
    )
    if len(items) > MOST_ITEMS:
        page.note(f"The first {MOST_ITEMS} of {len(items):,}. --format csv has them all.", QUIET)
