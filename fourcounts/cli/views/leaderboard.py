"""Every model in order, and whether the order can be trusted."""

from fourcounts.base import figures
from fourcounts.base.database import Row, rows
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import HEADLINE
from fourcounts.base.text import count, listing
from fourcounts.cli.views.layout import LOUD, QUIET, Cell, Page, Styled
from fourcounts.cli.views.scorecard import print_population
from fourcounts.warehouse.selection import Selection

MOST_MODELS = 30
_LONG_NAME = 20  # past which names need the room of the other figures, in 80 columns
_SHORT = {
    "strict_accuracy": "Strict",
    "cross_bucket_rate": "Crossed",
    "macro_f1": "Macro-F1",
    "n_scored": "Items",
}


def leaderboard(selection: Selection) -> list[Row]:
    (rubric,) = rows(selection.con, "FROM rubric")
    found = selection.read("leaderboard", names=dict.fromkeys((*HEADLINE, rubric["rank_by"])))
    if not found:
        raise InputError(f"No model is ranked on {selection.reference}. Run `fourcounts run`.")
    return found


def print_leaderboard(page: Page, selection: Selection, board: list[Row]) -> None:
    (rubric,) = rows(selection.con, "FROM rubric")
    metric = board[0]["ranked_by"]
    buckets = selection.con.execute("SELECT count(bucket) FROM rubric_labels").fetchall() != [(0,)]
    if metric == "bucketed_accuracy" and not buckets:
        metric = "strict_accuracy"  # the same figure, by the name that the scorecard gives it
    name = figures.title(metric)
    page.title(f"Leaderboard on references {selection.reference}, {selection.split} split")
    state = "frozen" if rubric["frozen"] else "a draft"
    page.note(f"Ranked by {metric}, under rubric version {rubric['rubric_version']} ({state})")
    print_population(page, selection.weighting, selection.pool)
    if board[0]["ranking_status"] == "stale":
        page.note("STALE: these ranks are of earlier inputs. See `fourcounts status`.", LOUD)
    others = [
        m
        for m in ("strict_accuracy", "cross_bucket_rate" if buckets else "macro_f1")
        if m != metric
    ]
    sizes = {row["n_scored"] for row in board}
    if len(sizes) > 1:  # their column takes the room of another
        others = [*others[:1], "n_scored"]
    else:
        page.note(f"Each model was scored on {count(board[0]['n_scored'], 'item')}.")
    if max(len(row["model_version"]) for row in board[:MOST_MODELS]) > _LONG_NAME:
        others = [name for name in others if name == "n_scored"]
    page.gap()
    page.table(
        ["", "Model", name, "95% interval", *(_SHORT[m] for m in others), ""],
        [_line(row, board[0], metric, others) for row in board[:MOST_MODELS]],
        [True, False, True, True, *[True] * len(others), False],
        names=1,
    )
    page.gap()
    if len(board) > MOST_MODELS:
        page.note(f"The first {MOST_MODELS} of {len(board):,}. --format csv has them all.", QUIET)
    if any(_standing(row, board[0]) == "level" for row in board):
        page.note(
            "level: cannot be told from the leader, allowing for the number of models.", QUIET
        )
    if any(row["rank"] is None for row in board):
        page.note(
            f"unranked: its {metric} is undefined or stale, or it shares no item with the leader.",
            QUIET,
        )
    if any(_standing(row, board[0]) == "incomplete" for row in board):
        page.note("incomplete: its figure covers under 95% of the items, so it cannot lead.", QUIET)
    if len(sizes) > 1:
        page.note("Figures are on each model's own items; ranks, on those shared with the leader.")
    if any(
        row["rank"] and row["rank"] < (board[0]["rank"] or 0) and row["is_complete"]
        for row in board
    ):
        page.note("Only a model with rows in the newest batch can lead.", QUIET)
    if board[0]["ranked_by"] != rubric["rank_by"]:
        page.note(f"No model's {rubric['rank_by']} is defined. `fourcounts show MODEL` says why.")
    _weights(page, selection)
    if trades := selection.read("costly_trades"):
        models, baseline = (
            listing(row["model_version"] for row in trades),
            trades[0]["baseline_version"],
        )
        page.note(
            f"Costly trade: {models} against {baseline}. Strict accuracy is higher, but so "
            "are the mistakes that matter. See `fourcounts compare`.",
            LOUD,
        )


def _standing(row: Row, first: Row) -> str:
    if row["is_leader"]:
        return "leader"
    if row["rank"] is None:
        return "unranked"
    if first["is_complete"] and not row["is_complete"]:
        return "incomplete"
    return "differs" if row["differs_from_leader"] else "level"


def _line(row: Row, first: Row, metric: str, others: list[str]) -> list[Cell]:
    marks = ["promoted"] * row["is_promoted"] + ["stale"] * (row["status"] == "stale")
    cells = [
        str(row["rank"] or ""),
        row["model_version"] + "".join(f" ({mark})" for mark in marks),
        figures.number(metric, row[metric]),
        figures.interval(metric, row[f"{metric}_low"], row[f"{metric}_high"]),
        *(
            f"{row[other]:,}" if other == "n_scored" else figures.number(other, row[other])
            for other in others
        ),
        _standing(row, first),
    ]
    return [Styled(cell, "bold" if row["is_leader"] else "") for cell in cells]


def _weights(page: Page, selection: Selection) -> None:
    orders = [order for order in selection.read("model_orders") if order["firsts"]]
    if len({tuple(order["firsts"]) for order in orders}) > 1:
        firsts = "; ".join(f"{listing(o['firsts'], 3)} under {o['weighting']}" for o in orders)
        page.note(f"The order depends on the weights. First is {firsts}.", "bold")
    elif len({tuple(order["ranks"]) for order in orders}) > 1:
        page.note("The order depends on the weights, though first place does not.")
    elif len(orders) > 1:
        page.note("The order is the same under every weighting.", QUIET)
