"""A model's revisions, for people."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fourcounts.base import figures
from fourcounts.base.database import Row, rows
from fourcounts.base.text import count, listing
from fourcounts.cli.views.formats import texts_of
from fourcounts.cli.views.layout import GOOD, LOUD, QUIET, Cell, Page, Styled
from fourcounts.cli.views.scorecard import print_population

if TYPE_CHECKING:
    from fourcounts.actions.history import History

MOST_FLIPS, MOST_MARKS = 10, 20
_STRICT = "strict_accuracy"


def short_name(metric: str, *, has_buckets: bool) -> str:
    if metric == "bucketed_accuracy" and not has_buckets:
        metric = _STRICT  # the same figure, by the name that the scorecard gives it
    return "cost" if metric == "expected_cost" else figures.spoken(metric)


def absences(found: "History") -> Iterator[str]:
    if not found.absent:
        return
    which = f"{'Revisions' if found.absent[1:] else 'Revision'} {listing(map(str, found.absent))}"
    model = found.selection.model
    if any(row["status"] == "stale" for row in found.revisions):
        yield f"{which}: not yet scored on today's labels. Run `fourcounts run`."
    elif found.selection.split == "test":
        yield (
            f"{which}: not scored on these test items, as each would be a look at test. "
            f"`fourcounts show {model}@{found.absent[-1]}` takes one."
        )
    else:
        yield f"{which}: no answer that can be scored on these items."


def print_revisions(page: Page, found: "History") -> None:
    chosen, revisions = found.selection, found.revisions
    page.title(f"History of {chosen.model} on references {chosen.reference}, {chosen.split} split")
    if not revisions:
        page.note("There is none in this warehouse. Run `fourcounts run`.")
        return
    last = revisions[-1]
    sizes = {row["n_scored"] for row in revisions}
    items = "its own items" if len(sizes) > 1 else count(last["n_scored"], "item")
    page.note(f"Each revision is scored on {items}, with today's labels and rubric.")
    print_population(page, chosen.weighting, chosen.pool)
    buckets = rows(chosen.con, "FROM rubric_labels WHERE bucket IS NOT NULL")
    name = short_name(last["metric"], has_buckets=bool(buckets))
    has_value = name != figures.spoken(_STRICT)
    has_edits = any(row["n_edited_since"] for row in revisions)
    header = ["Rev.", "Strict", *[name[0].upper() + name[1:]] * has_value, "Fixed", "Broke"]
    header += ["Verdict", *["Edits since", "From labels"] * has_edits]
    page.gap()
    page.table(
        header,
        [_line(row, has_value=has_value, has_edits=has_edits) for row in revisions],
        [title != "Verdict" for title in header],
        under=[[row["note"]] if row["note"] else [] for row in revisions],
    )
    page.gap()
    if has_edits:
        page.note(_of_edits(revisions), "bold")
    for line in (*_of_gaps(revisions, len(sizes) > 1), *absences(found)):
        page.note(line)
    if revisions[1:]:
        page.note(f"Verdict: on {name}, by the paired 95% interval against the row above.", QUIET)
    if any(row["is_costly_trade"] for row in revisions):
        page.note("!: a costly trade. Strict accuracy rose, and so did the worst mistakes.", QUIET)
    if has_edits:
        page.note("From labels: the points of strict accuracy that those edits added.", QUIET)


def _line(row: Row, *, has_value: bool, has_edits: bool) -> list[Cell]:
    verdict = (row["verdict"] or "") + " !" * bool(row["is_costly_trade"])
    style = {"": "", "better": GOOD, "unclear": QUIET}.get(verdict, LOUD)
    n_edited = row["n_edited_since"]
    edits = [f"{n_edited:,}", _points(row["strict_accuracy_from_labels"])] if n_edited else ["", ""]
    return [
        str(row["revision"]),
        figures.percent(row[_STRICT]),
        *[figures.number(row["metric"], row["value"])] * has_value,
        *(f"{row[name]:,}" if row["verdict"] else "" for name in ("fixed", "broke")),
        Styled(verdict, style),
        *edits * has_edits,
    ]


def _points(change: float | None) -> str:
    return figures.percent(change, signed=True).removesuffix("%")


def _of_edits(revisions: list[Row]) -> str:
    first, last = revisions[0], revisions[-1]
    start = f"{count(first['n_edited_since'], 'label')} changed since revision {first['revision']}."
    gain = first["strict_accuracy_from_labels"]
    if gain is None or last[_STRICT] is None:
        return start
    then, now = figures.percent(first[_STRICT] - gain), figures.percent(last[_STRICT])
    moved = (
        f"{start} Strict accuracy went from {then} to {now}: {_points(gain)} points from the labels"
    )
    if first is last:
        return f"{moved}."
    is_same = all(first[name] == last[name] for name in ("n_scored", "n_missing"))
    rest = "the model" if is_same else "the model and the items that it answered"
    return f"{moved}, and {_points(last[_STRICT] - first[_STRICT])} from {rest}."


def _of_gaps(revisions: list[Row], sizes_differ: bool) -> Iterator[str]:
    if sizes_differ:
        yield f"Items scored: {_by_revision(revisions, 'n_scored')}."
    if lacking := [row for row in revisions if row["n_missing"]]:
        yield (
            f"Items with no answer: {_by_revision(lacking, 'n_missing')}. The rubric's `missing` "
            "says how they count in a figure. Answering one later is no fix."
        )


def _by_revision(revisions: list[Row], column: str) -> str:
    return listing(f"{row[column]:,} in revision {row['revision']}" for row in revisions)


def print_flips(
    page: Page, found: "History", items: list[Row], columns: list[str], *, is_whole: bool
) -> None:
    numbers = [row["revision"] for row in found.revisions]
    if len(numbers) < 3 and not is_whole:
        return
    page.heading("Items that keep flipping")
    if not items:
        page.note("None: no item has gone between right and wrong more than once.")
        return
    numbers, shown = numbers[-MOST_MARKS:], items if is_whole else items[:MOST_FLIPS]

    def marks(item: Row) -> str:
        return "".join(
            "+" if n in item["right_in"] else "x" if n in item["wrong_in"] else "." for n in numbers
        )

    page.table(
        ["Item", "Reference", "Flips", f"Rev. {numbers[0]} to {numbers[-1]}", "Last answer"],
        [
            [r["item_id"], r["reference"], f"{r['flips']:,}", marks(r), r["predicted"][-1]]
            for r in shown
        ],
        [False, False, True, False, False],
        under=texts_of(shown, columns),
    )
    more = f" The first {len(shown)} of {len(items):,}: --items has all." * (
        len(shown) < len(items)
    )
    page.note(f"+ right, x wrong, . no answer.{more}", QUIET)
