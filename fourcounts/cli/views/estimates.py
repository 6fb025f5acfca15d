"""A pool's figures by the three methods, side by side."""

import re
from typing import TYPE_CHECKING

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.estimates import METHODS, Line, lines_of
from fourcounts.base.metrics import ALL, SHARE
from fourcounts.base.text import count
from fourcounts.cli.views.layout import QUIET, Cell, Page, Styled

if TYPE_CHECKING:
    from fourcounts.actions.sampling import Estimates

MOST_SHARES, MOST_GROUPS, MOST_NOTES = 20, 40, 8


def print_estimates(page: Page, found: "Estimates", model: str, against: str | None) -> None:
    lines, first = lines_of(found.rows), found.rows[0]
    who = f"{model} minus {against}" if against else model
    page.title(f"{who} on the pool of references {found.reference}, {first['split']} split")
    signed = against is not None
    if first["slice"] == ALL:
        n_pool, n_labelled = lines[-1].n_pool, lines[-1].n_labelled
        page.note(f"{count(n_labelled, 'label')} for {count(n_pool, 'row')}")
        shown = _of_whole(lines, found.positive)
        page.gap()
        rows = [[line.title, *_cells(line, signed)] for line in shown]
        page.table(["", *METHODS.values()], rows)
    else:
        shown = _by_group(page, lines, found.positive, signed)
    notes = dict.fromkeys(
        f"{line.slice_value}: {note}"
        if line.slice_value != ALL and re.search(r"\d", note)
        else note
        for line in shown
        for note in line.notes
    )
    page.gap()
    for note in list(notes)[:MOST_NOTES]:
        page.note(f"Note: {note}.", "bold")
    page.note("The 95% intervals are for this pool's own figures.", QUIET)
    if len(shown) < len(lines):
        page.note("--format csv has every figure of every class.", QUIET)


def _of_whole(lines: list[Line], positive: str | None) -> list[Line]:
    shares = [line for line in lines if line.metric == SHARE]
    kept = sorted(shares, key=lambda line: (line.class_ != positive, -line.size))[:MOST_SHARES]
    return [line for line in lines if line in kept or line.class_ in (ALL, positive)]


def _by_group(page: Page, lines: list[Line], positive: str | None, signed: bool) -> list[Line]:
    shown, column = (
        [],
        lines[0].rows["model_only" if "model_only" in lines[0].rows else "corrected"],
    )
    for figure in ((SHARE, positive), ("strict_accuracy", ALL), ("expected_cost", ALL)):
        own = [line for line in lines if (line.metric, line.class_) == figure]
        if not own or (signed and figure[0] == SHARE):
            continue
        page.heading(own[0].title)
        methods = slice(0 if figure[0] == SHARE else 1, None)
        page.table(
            [column["slice"], "Labels", *list(METHODS.values())[methods]],
            [
                [
                    line.slice_value,
                    f"{line.n_labelled:,}" + figures.WEAK * line.has_few_labels,
                    *_cells(line, signed)[methods],
                ]
                for line in own[-MOST_GROUPS:]
            ],
        )
        if len(own) > MOST_GROUPS:
            page.note(f"The last {MOST_GROUPS} of {len(own):,}.", QUIET)
        shown += own[-MOST_GROUPS:]
    if any(line.has_few_labels for line in shown):
        page.gap()
        page.note(
            f"{figures.WEAK} has too few labels of its own. None are borrowed from the others."
        )
    return shown


def _cells(line: Line, signed: bool) -> list[Cell]:
    texts = [_text(line.rows.get(method), signed) for method in METHODS]
    return [*texts[:-1], Styled(texts[-1], "bold")]


def _text(row: Row | None, signed: bool) -> str:
    if row is None:
        return ""
    ends = figures.interval(row["metric"], row["ci_low"], row["ci_high"], signed=signed)
    value = figures.number(row["metric"], row["value"], signed=signed)
    return f"{value} ({ends.removesuffix('%')})" if ends else value
