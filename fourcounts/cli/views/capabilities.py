"""One model's behavioural tests, as a matrix of capabilities and test types."""

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import TEST_TYPES
from fourcounts.base.text import count, listing, natural_key
from fourcounts.cli.views.layout import LOUD, QUIET, Page
from fourcounts.warehouse.selection import Selection

MOST_WITH_EXAMPLES = 6

_REMARKS = {
    "n_unanswered": "failed with a missing or invalid prediction",
    "n_cannot_fail": "left out, with no room to fail",
    "n_not_run": "left out, in batches where the model has no rows",
}


def print_capabilities(selection: Selection, page: Page) -> None:
    found = selection.read(
        "selected_rows", table="capability_results", order="capability, test_type"
    )
    cells = {(r["capability"], r["test_type"]): r for r in found}
    if not cells:
        return
    # A warehouse with no location was rescored in memory, and its studies were not.
    if selection.con.execute("SELECT location FROM internal.store").fetchall() == [("",)]:
        page.note("For behavioural tests of a revision or a window, use `fourcounts gate`.", QUIET)
        return
    kinds = [kind for kind in TEST_TYPES if any(kind == key[1] for key in cells)]
    page.gap()
    page.table(
        ["Cases that fail", *kinds],
        [
            [name, *(_rate(cells.get((name, kind))) for kind in kinds)]
            for name in sorted({name for name, _ in cells}, key=natural_key)
        ],
    )
    if any(row["status"] == "stale" for row in found):
        page.note("STALE: these tests were judged on earlier inputs.", LOUD)
    failing = sorted((r for r in cells.values() if r["n_failed"]), key=lambda r: -r["failure_rate"])
    for row in failing[:MOST_WITH_EXAMPLES]:
        share = f"{row['n_failed']:,} of {count(row['n_cases'], 'case')}"
        such = listing(row["examples"][:3])
        page.note(f"{row['capability']} {row['test_type']}: {share}, such as {such}", QUIET)
    for column, remark in _REMARKS.items():
        if n := sum(row[column] for row in cells.values()):
            page.note(f"{count(n, 'case')} {remark}.")


def _rate(row: Row | None) -> str:
    if row is None:
        return ""
    ends = figures.interval("failure_rate", row["ci_low"], row["ci_high"]).removesuffix("%")
    return figures.percent(row["failure_rate"]) + f" ({ends})" * bool(ends)
