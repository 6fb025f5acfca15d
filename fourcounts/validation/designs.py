"""Finds each split's pool, and what the labels of its draw stand for."""

from collections.abc import Mapping
from typing import Any

from fourcounts import sql
from fourcounts.base import packing
from fourcounts.base.database import rows
from fourcounts.base.text import column_key, count, natural_key
from fourcounts.expectations.runner import Summary
from fourcounts.rubric.draws import Draw
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Part, Pool
from fourcounts.store.store import Store

# Fewer of a draw's items among a version's labels may be chance, and move its figures little.
_FEWEST_CHOSEN, _LEAST_CHOSEN_SHARE = 5, 0.1
_NOT_INHERITED = "only the same split of the next versions by name inherits it"


def draws_for(manifest: Manifest, version: str) -> list[Draw]:
    """For each split, the version's own draw, or else that of the nearest version before it.

    A copy with corrected labels is still the same sample.
    """
    earlier = (d for d in manifest.draws if natural_key(d.reference) <= natural_key(version))
    nearest = {d.split: d for d in sorted(earlier, key=lambda d: natural_key(d.reference))}
    return list(nearest.values())


def survey(
    store: Store, version: str, batches: Mapping[str, Part], summary: Summary
) -> dict[str, Pool]:
    """Reads the checked `reference_rows`. A split that never lacked a label has no entry."""
    before = store.manifest.references[version].pools
    draws = {draw.split: draw for draw in draws_for(store.manifest, version)}
    pools, misfits, lapsed, lost = {}, [], [], []
    for split, n_rows, n_labelled in store.run("pool/design/pool_sizes").fetchall():
        pool, misfit = Pool(n_rows=n_rows, n_labelled=n_labelled), None
        if draw := draws.pop(split, None):
            is_own, misfit = draw.reference == version, load_frame(store, draw)
            if misfit and is_own:
                misfits.append(misfit)
            elif is_own:
                pool = pool.model_copy(update=_designed(store, draw, batches))
            elif not misfit and pool.n_unlabelled and _has_its_labels(store, draw, pool):
                pool = _inherited(store, draw, batches, pool)
                if pool.n_skipped > pool.n_back:
                    lost += _lost_labels(store.manifest, draw, pool)
        if not pool.design and (chooser := _chooser(store, version, split, pool)):
            pool.chosen_by = chooser.reference
            why = misfit if chooser is draw else None
            lapsed.append(f"that of {chooser.reference}, where {why or _NOT_INHERITED}")
        if pool.design or (0 < n_labelled < n_rows and len(batches) > 1):
            late = store.run("pool/design/uncovered_rows", split=split, has_draw=bool(pool.design))
            pool.uncovered = dict(late.fetchall())
        if n_labelled < n_rows or pool.design or pool.chosen_by or split in before:
            pools[split] = _with_looks(pool, before.get(split))
    misfits += [f"{d.split} has no rows" for d in draws.values() if d.reference == version]
    if pools and all(pool.design or not pool.n_unlabelled for pool in pools.values()):
        summary.note("items_are_labelled", [])  # a draw stands for them
    summary.note("draws_fit_their_pools", misfits)
    summary.note("earlier_draws_still_fit", lapsed)
    summary.note("drawn_labels_are_kept", lost)
    outside = [f"{p.n_uncovered:,} in {s}" for s, p in pools.items() if p.n_uncovered]
    summary.note("draws_cover_their_pools", outside)
    skipped = [f"{p.n_skipped:,} of {p.n_drawn:,} in {s}" for s, p in pools.items() if p.n_skipped]
    summary.note("drawn_items_are_labelled", skipped)
    return pools


def load_frame(store: Store, draw: Draw) -> str | None:
    """Gives the graph the sources of `stratified_rows`, or says why the draw does not fit."""
    import numpy as np
    import pyarrow as pa

    graph, unit = store.graph, store.rubric.unit
    graph.define("pool/design/pool_prefixes", split=draw.split)
    batches = [(n, str(int(digest, 16))) for n, digest in draw.batches]
    graph.load("drawn_batches", {"n_rows": "BIGINT", "digest": "HUGEINT"}, batches)
    labelled = {item for each in draw.rounds for item in each.were_labelled}
    graph.load(
        "drawn_items",
        {"item_id": "VARCHAR", "round": "INTEGER", "was_labelled": "BOOLEAN"},
        [(item, each.number, item in labelled) for each in draw.rounds for item in each.items],
    )
    ((n_found,),) = store.con.sql(
        f"SELECT count(*) FROM {graph.relation('framed_rows')}"
    ).fetchall()
    if n_found != draw.n_rows:
        return f"some of the {count(draw.n_rows, 'row')} of {draw.split} are gone or have moved"
    if store.rubric.multi_label:
        return "the rubric now has `multi_label`, and a draw is for one label an item"
    if draw.unit != (unit and column_key(unit)):
        return (
            f"`unit` was {f'`{draw.unit}`' if draw.unit else 'not set'} when {draw.split} was drawn"
        )
    strata = packing.unpack(draw.strata)
    table = pa.table({"place": np.arange(1, len(strata) + 1), "stratum": strata})
    store.con.register("recorded_strata", table)
    graph.changed("recorded_strata")
    return None


def _designed(store: Store, draw: Draw, batches: Mapping[str, Part]) -> dict[str, Any]:
    query = store.graph.select("pool/design/design_rows")
    objects = sorted(part.object for part in batches.values())
    name = fingerprint(objects, draw, store.manifest.in_force.sha256, code())
    store.objects.write(
        name, "design", f"SELECT {sql.literal(draw.split)} AS split, * FROM ({query})"
    )
    store.graph.provide("design", f"FROM {store.objects.scan([name], 'design')}")
    (sizes,) = rows(store.con, store.graph.select("pool/design/design_sizes"))
    waiting = sum(len(r.items) - len(r.were_labelled) for r in draw.rounds[sizes["n_rounds"] :])
    return sizes | {"design": name if sizes["n_rounds"] else None, "n_waiting": waiting}


def _inherited(store: Store, draw: Draw, batches: Mapping[str, Part], pool: Pool) -> Pool:
    """A version that is to be labelled afresh has no use for an earlier one's draw."""
    drawn = pool.model_copy(update=_designed(store, draw, batches))
    theirs = store.manifest.pool_of(draw)
    drawn.looks = theirs.looks if theirs else 0  # leaving a round out does not unsee it
    return drawn if drawn.design else pool


def _lost_labels(manifest: Manifest, draw: Draw, pool: Pool) -> list[str]:
    theirs = manifest.pool_of(draw)
    if not theirs or theirs.n_back <= 2 * pool.n_back:
        return []
    return [f"{draw.split} has {pool.n_back:,}, and in {draw.reference} it has {theirs.n_back:,}"]


def _chooser(store: Store, version: str, split: str, pool: Pool) -> Draw | None:
    """Another version's draw, if its items are labelled here far more often than other rows are."""
    for draw in reversed(store.manifest.draws):
        if draw.reference == version or not pool.n_labelled:
            continue
        n_chosen, n_drawn = _n_chosen(store, draw, split), len(draw.items)
        n_others = max(pool.n_rows, draw.n_rows) - n_drawn
        is_telling = n_chosen >= max(_FEWEST_CHOSEN, _LEAST_CHOSEN_SHARE * pool.n_labelled)
        if is_telling and n_chosen * n_others > 2 * n_drawn * (pool.n_labelled - n_chosen):
            return draw
    return None


def _has_its_labels(store: Store, draw: Draw, pool: Pool) -> bool:
    """Whether more of the draw's items are labelled than a fresh random sample would take in."""
    n_chosen, share = _n_chosen(store, draw, draw.split), len(draw.items) / pool.n_rows
    variance = pool.n_labelled * share * (1 - share) * pool.n_unlabelled / max(1, pool.n_rows - 1)
    return n_chosen == pool.n_labelled or n_chosen > pool.n_labelled * share + 3 * variance**0.5


def _n_chosen(store: Store, draw: Draw, split: str) -> int:
    store.graph.load("chosen_items", {"item_id": "VARCHAR"}, [(item,) for item in draw.items])
    ((n_chosen,),) = store.run("pool/design/chosen_labels", split=split).fetchall()
    return int(n_chosen)


def _with_looks(pool: Pool, before: Pool | None) -> Pool:
    """Each time that blank rows get labels, there is one more chance for a gate to pass by luck."""
    if before is None:
        looks = int(pool.n_used > 0)
    else:
        has_grown = pool.n_used > before.n_used and pool.n_unlabelled < before.n_unlabelled
        is_new_draw = bool(pool.design) and not before.design
        looks = 1 if is_new_draw else max(before.looks + has_grown, int(pool.n_used > 0))
    return pool.model_copy(update={"looks": max(looks, pool.n_rounds, pool.looks)})
