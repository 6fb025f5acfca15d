"""The list of doubtful references, and how it compares with chance."""

import sys

from fourcounts.base.database import Row
from fourcounts.cli.views.formats import print_rows, texts_of
from fourcounts.cli.views.layout import LOUD, QUIET, Page
from fourcounts.cli.views.terminal import say, warn

_BRIEF = ["rank", "item_id", "reference", "likely_label", "suspicion", "reason"]
_SHORT = {
    "strong models agree on another label": "outvoted",
    "models agree on another label": "disputed",
    "every model is wrong": "all wrong",
    "negative discrimination": "inverted",
    "annotators are split": "split",
    "no annotator chose the reference": "unbacked",
}


def print_suspects(shown: list[Row], form: str, columns: list[str], texts: list[str]) -> None:
    chance = next((row for row in shown if row["note"]), None)
    if form == "table":
        if shown:
            _print_table(shown, chance, texts)
    elif form == "markdown":
        if chance:
            print(f"{chance['note']}\n")
        print_rows(shown, form, _BRIEF, texts)
    else:
        print_rows(shown, form, columns, texts)
        say_chance(shown)


def say_chance(found: list[Row]) -> None:
    """On standard error, for output that is data."""
    if chance := next((row for row in found if row["note"]), None):
        (say if chance["beats_chance"] else warn)(chance["note"])


def _print_table(shown: list[Row], chance: Row | None, texts: list[str]) -> None:
    """Each reason is a word, explained below, so that an item takes one line."""
    page = Page(fit=sys.stdout.isatty())
    if chance:
        page.note(chance["note"], "" if chance["beats_chance"] else LOUD)
        page.gap()
    reasons = [row["reason"].split("; ") for row in shown]
    lines = [
        [
            *(str(row[name]) for name in _BRIEF[:4]),
            f"{row['suspicion']:.2f}",
            ", ".join(_SHORT.get(reason, reason) for reason in own),
        ]
        for row, own in zip(shown, reasons, strict=True)
    ]
    header = ["", "Item", "Reference", "Likely", "Suspicion", "Why"]
    page.table(
        header, lines, [True, False, False, False, True, False], under=texts_of(shown, texts)
    )
    page.gap()
    for reason, word in _SHORT.items():
        if any(reason in own for own in reasons):
            page.note(f"{word}: {reason}.", QUIET)
