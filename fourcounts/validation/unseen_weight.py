"""Finds the weightings that put much of their weight where no item has a label that counts."""

from collections import defaultdict
from collections.abc import Mapping

from fourcounts.base.database import Row, rows
from fourcounts.base.figures import percent
from fourcounts.base.text import listing
from fourcounts.expectations import checks
from fourcounts.expectations.runner import Summary
from fourcounts.staging.views import load_designs
from fourcounts.store.manifest import Pool
from fourcounts.store.store import Store


def survey(store: Store, pools: Mapping[str, Pool], summary: Summary) -> dict[str, dict[str, str]]:
    """By split and weighting, what is unseen, in words. Reads the checked `reference_rows`."""
    designs = {split: pool.design for split, pool in pools.items() if pool.design}
    found: dict[str, dict[str, str]] = defaultdict(dict)
    load_designs(store, designs)
    for i, (name, weighting) in enumerate(store.rubric.all_weightings.items()):
        if not (weighting.shares or (designs and (weighting.column or weighting.by))):
            continue
        by_split = defaultdict(list)
        for row in rows(store.con, store.graph.select("checks/labelled_weights", i=i)):
            by_split[row["split"]].append(row)
        for split, groups in sorted(by_split.items()):
            unseen = _of_shares(weighting.shares, groups) if weighting.shares else _of_draw(groups)
            if unseen:
                found[split][name] = f"under {name} in {split}, {unseen}"
    load_designs(store, {})
    summary.note("labels_reach_the_weight", [w for own in found.values() for w in own.values()])
    return dict(found)


def _of_shares(shares: Mapping[str, float], groups: list[Row]) -> str | None:
    seen = {row["group_name"] for row in groups if row["n_items"]}
    unseen = {name: share for name, share in shares.items() if share and name not in seen}
    part = sum(unseen.values()) / sum(shares.values())
    if not seen or part <= checks.MOST_UNSEEN_SHARE + 1e-12:
        return None
    names = listing((f"`{name}`" for name in unseen), 3)
    return f"{percent(part)} of the weight is in groups with no labelled item ({names})"


def _of_draw(groups: list[Row]) -> str | None:
    framed, stood_for = (sum(row[key] or 0 for row in groups) for key in ("framed", "stood_for"))
    if stood_for >= checks.LEAST_WEIGHT_DRAWN * framed:
        return None
    return f"the drawn items stand for only {percent(stood_for / framed)} of the weight"
