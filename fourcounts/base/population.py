"""What a scorecard's rates are rates of, in words."""

from fourcounts.base.database import Row
from fourcounts.base.text import count


def sentences(weighting: str, pool: Row | None) -> list[str]:
    """`pool` is the split's row of `pools`, if it has one."""
    if pool and pool["looks_random"] is False:
        meaning = "The labelled rows are unlike the rest, so the rates are of them alone"
    elif weighting == "traffic":
        meaning = "The rates estimate production"
    elif weighting != "none":
        meaning = "The rates are a composite, and no estimate of production"
    elif pool and pool["has_draw"]:
        meaning = "The rates estimate the whole pool"
    else:
        meaning = "The rates are of these items, and no estimate of production"
    found = [f"Weighting: {weighting}. {meaning}."]
    if pool and pool["has_draw"]:
        found += _of_draw(pool)
    if n := pool and pool["n_uncovered"]:
        found.append(f"Left out: {count(n, 'row')} that came after the sample.")
    return found


def is_weighted(weighting: str, pool: Row | None) -> bool:
    """Whether a rate may differ from the quotient of its counts."""
    return weighting != "none" or bool(pool and pool["has_draw"])


def _of_draw(pool: Row) -> list[str]:
    rounds, strata = count(pool["n_rounds"], "round"), count(pool["n_strata"], "stratum", "strata")
    found = [
        f"By the recorded draw, {count(pool['n_used'], 'label')} ({rounds}, {strata}) stand for "
        f"{count(pool['n_pool'] - pool['n_uncovered'], 'row')}."
    ]
    if n := pool["n_skipped"]:
        found.append(f"The intervals allow for any label on the {count(n, 'skipped item')}.")
    if n := pool["n_labelled"] - pool["n_used"]:
        found.append(f"Left out: {count(n, 'label')} that the draw did not ask for.")
    return found
