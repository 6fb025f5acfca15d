"""The metrics and tables that judge a model's scores or confidences, not its labels."""

from fourcounts import sql
from fourcounts.base.metrics import ALL, METRICS
from fourcounts.expectations.checks import ROUNDING
from fourcounts.store.store import Store

TABLES = ("calibration", "risk_coverage")


def has_scores(store: Store) -> bool:
    """Whether any row of `scored` has a score or a confidence."""
    query = "SELECT 1 FROM scored WHERE score IS NOT NULL OR confidence IS NOT NULL LIMIT 1"
    return bool(store.con.execute(query).fetchall())


def metrics(store: Store) -> str:
    """A query of this pass's rows for `pair_metrics`."""
    return _estimate(store, is_paired=False)


def differences(store: Store) -> str:
    """A query of this pass's rows for `differences`."""
    return _estimate(store, is_paired=True)


def make_tables(store: Store) -> None:
    """Makes `pair_<table>` for each of TABLES. It replaces the last pass's `cells` and `means`."""
    if not has_scores(store):
        store.run("calibration/empty_tables")
        return
    weightings = list(store.rubric.all_weightings)
    store.run(
        "scoring/cells",
        relation="scored",
        slices=[(ALL, None)],
        weighting_names=weightings,
        one_batch=False,
    )
    _forecast(store, is_paired=False)
    store.run("scoring/means", shares=sql.render("calibration/bin_shares"))
    store.run("calibration/bins")
    store.run("calibration/risk_coverage", weighting_names=weightings)


def _forecast(store: Store, *, is_paired: bool) -> None:
    store.run("calibration/bases", limits={"ROUNDING": ROUNDING})
    store.run(
        "calibration/forecasts", is_paired=is_paired, n_weightings=len(store.rubric.all_weightings)
    )


def _estimate(store: Store, *, is_paired: bool) -> str:
    _forecast(store, is_paired=is_paired)
    for step in ("ranks", "figures", "estimates"):
        store.run(f"calibration/{step}")
    wanted = [(m.name, m.undefined) for m in METRICS.values() if m.uses_scores]
    return sql.render("calibration/metrics", is_paired=is_paired, score_metrics=wanted)
