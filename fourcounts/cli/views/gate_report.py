"""A gate's verdict, for a terminal or a pull request."""

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL
from fourcounts.cli.views.layout import GOOD, LOUD, QUIET, Cell, Page, Styled
from fourcounts.store.manifest import GateRun

_STYLES = {"pass": GOOD, "fail": LOUD, "inconclusive": "bold yellow"}
_HEADLINES = {"pass": "passed", "fail": "FAILED", "inconclusive": "is inconclusive"}
_LIMITS = {"min": "at least", "max": "at most", "worse_by_at_most": "worse by at most"}
PLAN_COLUMNS = (
    *("rule", "metric", "class", "split", "weighting", "slice", "slice_value", "kind", "bound"),
    *("value", "ci_low", "ci_high", "n_items", "verdict", "looks"),
    *("more_labels", "more_labels_low", "more_labels_high", "reason"),
)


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
    _print_reasons(page, run)
    if any(row["judge_by"] == "interval" for row in lines):
        page.gap()
        page.note(
            "A rule passes if its whole interval meets it, and fails if none of it does.", QUIET
        )


def print_plan(page: Page, run: GateRun, gap: float | None) -> None:
    page.title(f"More labels for {run.model} (revision {run.revision})")
    page.note(f"References {run.reference}, {run.scope}")
    page.gap()
    page.table(
        ["Rule", "Figure", "95% interval", "More labels"],
        [[*_line(row, run.scope)[:3], _more(row)] for row in run.rows],
    )
    _print_reasons(page, run)
    if any(row["more_labels_low"] for row in run.rows):
        page.gap()
        basis = (
            f"if the true figure is {gap:g} from its limit. The range is from an even chance to "
            "19 in 20."
            if gap
            else "if the figure is as far from its limit as it seems. That is itself uncertain, "
            "hence the range. --gap names the distance that matters to you."
        )
        page.note(f"So many decide a rule four times in five, {basis}", QUIET)


def _more(row: Row) -> str:
    if row["verdict"] != "inconclusive":
        return f"none: {row['verdict']}"
    return figures.roughly(row["more_labels"]) if row["more_labels"] else "see below"


def _print_reasons(page: Page, run: GateRun) -> None:
    """Advice on more labels differs from rule to rule, so it names its own."""
    reasons: dict[str, None] = {}
    for row in run.rows:
        for part in filter(None, (row["reason"] or "").split("; ")):
            is_advice = part.startswith("the interval spans") and len(run.rows) > 1
            reasons[f"{_rule(row, run.scope)}: {part}" if is_advice else part] = None
    if reasons:
        page.gap()
    for reason in reasons:
        page.note(f"{reason[0].upper()}{reason[1:]}.")


def _rule(row: Row, scope: str) -> str:
    metric = row["metric"]
    narrowings = [
        f"{row['slice']} {row['slice_value']}" * (row["slice"] != ALL),
        *(row[name] for name in ("split", "weighting") if f"{name} {row[name]}" not in scope),
        "by estimate" * (row["judge_by"] == "estimate"),
    ]
    where = ", ".join(part for part in narrowings if part and part != ALL)
    of = "at depth" if metric == "level_accuracy" else "of"
    name = figures.title(metric) + f" {of} {row['class']}" * (row["class"] != ALL)
    limit = f"{_LIMITS[row['kind']]} {figures.number(metric, row['bound'])}"
    return f"{name} {limit}" + f" ({where})" * bool(where)


def _line(row: Row, scope: str) -> list[Cell]:
    metric, signed = row["metric"], row["kind"] == "worse_by_at_most"
    return [
        _rule(row, scope),
        figures.number(metric, row["value"], signed=signed),
        figures.interval(metric, row["ci_low"], row["ci_high"], signed=signed),
        "" if row["n_items"] is None else f"{row['n_items']:,}",
        Styled(row["verdict"], _STYLES[row["verdict"]]),
    ]
