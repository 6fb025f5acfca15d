"""A gate's verdict, for a terminal or a pull request."""

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL
from fourcounts.cli.views.layout import GOOD, LOUD, QUIET, Cell, Page, Styled
from fourcounts.store.manifest import GateRun

_STYLES = {"pass": GOOD, "fail": LOUD, "inconclusive": "bold yellow"}
_HEADLINES = {"pass": "passed", "fail": "FAILED", "inconclusive": "is inconclusive"}
_LIMITS = {"min": "at least", "max": "at most", "worse_by_at_most": "worse by at most"}


def print_gate(page: Page, run: GateRun) -> None:
    page.title(f"The gate {_HEADLINES[run.verdict]} for {run.model} (revision {run.revision})")
    page.note(f"References {run.reference}, {run.scope}")
    lines = [row for row in run.rows if row["rule"]]
    if lines:
        page.gap()
        page.table(
            ["Rule", "Figure", "95% interval", "Items", "Verdict"],
            [_line(row, run.scope) for row in lines],
            [False, True, True, True, False],
        )
    reasons = dict.fromkeys(
        part for row in run.rows if row["reason"] for part in row["reason"].split("; ")
    )
    if reasons:
        page.gap()
    for reason in reasons:
        page.note(f"{reason[0].upper()}{reason[1:]}.")
    if any(row["judge_by"] == "interval" for row in lines):
        page.gap()
        page.note(
            "A rule passes if its whole interval meets it, and fails if none of it does.", QUIET
        )


def _line(row: Row, scope: str) -> list[Cell]:
    metric, signed = row["metric"], row["kind"] == "worse_by_at_most"
    narrowings = [
        f"{row['slice']} {row['slice_value']}" * (row["slice"] != ALL),
        *(row[name] for name in ("split", "weighting") if f"{name} {row[name]}" not in scope),
        "by estimate" * (row["judge_by"] == "estimate"),
    ]
    where = ", ".join(part for part in narrowings if part and part != ALL)
    of = "at depth" if metric == "level_accuracy" else "of"
    name = figures.title(metric) + f" {of} {row['class']}" * (row["class"] != ALL)
    return [
        f"{name} {_LIMITS[row['kind']]} {figures.number(metric, row['bound'])}"
        + f" ({where})" * bool(where),
        figures.number(metric, row["value"], signed=signed),
        figures.interval(metric, row["ci_low"], row["ci_high"], signed=signed),
        "" if row["n_items"] is None else f"{row['n_items']:,}",
        Styled(row["verdict"], _STYLES[row["verdict"]]),
    ]
