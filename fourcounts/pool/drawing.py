"""Draws the next round of items to label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fourcounts.base import packing
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, count
from fourcounts.pool import strata, target
from fourcounts.pool.strata import Integers
from fourcounts.pool.target import Priors, Target
from fourcounts.rubric.draws import Draw, Round
from fourcounts.scoring import engine, pools
from fourcounts.scoring.plan import Job
from fourcounts.store.manifest import now
from fourcounts.store.store import Store
from fourcounts.validation import designs

MOST_ITEMS = 50_000  # in all the rounds of a draw


@dataclass(frozen=True)
class Request:
    split: str
    target: Target
    jobs: Sequence[Job]  # the model, then any baseline, then the other voters
    is_paired: bool
    size: int
    counts_units: bool = False
    seed: int | None = None  # of a new draw


@dataclass(frozen=True)
class Drawn:
    draw: Draw  # with the new round last
    strata: dict[str, int]  # of every item that it has drawn


def next_round(store: Store, request: Request) -> Drawn:
    """Continues the draw that the split has, if it has one."""
    reference, split = request.jobs[0].pair.reference, request.split
    engine.judge_items(store, request.jobs)
    earlier = _earlier(store, reference, request)
    batches = store.run("pool/drawing/pool_batches", split=split).fetchall()
    if n_without := sum(n for _, _, n in batches):
        raise InputError(
            f"{count(n_without, 'row')} of {reference} {split} have no `{store.rubric.unit}`. "
            "Whole units are drawn, so every row needs one."
        )
    seed = earlier.seed if earlier else request.seed or 0
    priors = priors_of(store, request, seed)
    stratum, chosen = choose(priors, request)
    is_drawn = priors.columns["is_drawn"] | chosen
    if not chosen.any():
        raise InputError(f"Every item of {reference} {split} has been drawn already.")
    if (n_drawn := int(priors.columns["size"][is_drawn].sum())) > MOST_ITEMS:
        raise InputError(
            f"That would draw {n_drawn:,} items in all, and {MOST_ITEMS:,} is the most."
        )
    found = _allot(store, split, priors, stratum, chosen)
    every = found.filter(found["is_drawn"]).sort_by("stratum").to_pylist()
    own = [row for row in every if row["is_chosen"]]
    rounds = earlier.rounds if earlier else []
    models = " against ".join(
        f"`{job.pair.model}`" for job in request.jobs[: 1 + request.is_paired]
    )
    new = Round(
        number=len(rounds) + 1,
        drawn_at=now(),
        target=f"{request.target}, for {models}",
        items=[row["item_id"] for row in own],
        were_labelled=[row["item_id"] for row in own if row["is_labelled"]],
    )
    draw = Draw(
        reference=reference,
        split=split,
        unit=store.rubric.unit and column_key(store.rubric.unit),
        seed=seed,
        batches=[(n, f"{digest:x}") for n, digest, _ in batches],
        strata=packing.pack(found["stratum"].to_numpy()),
        rounds=[*rounds, new],
    )
    return Drawn(draw, {row["item_id"]: row["stratum"] for row in every})


def priors_of(store: Store, request: Request, seed: int) -> Priors:
    subject = pools.Subject(0, 1 if request.is_paired else None, 0, request.split)
    own, voters = range(1 + request.is_paired), {0: range(len(request.jobs))}
    with pools.pointed_at(store, [subject], [request.target.formula]):
        return target.expect(store, request.target, request.jobs, dict(voters), own, seed)


def choose(priors: Priors, request: Request) -> tuple[Integers, NDArray[np.bool_]]:
    """Each unit's stratum, and whether it is drawn now. New rows get strata of their own."""
    units, stratum = priors.units, priors.columns["stratum"].astype(np.int64)
    if (is_new := stratum == 0).any():
        n_items = request.size * (units.size.mean() if request.counts_units else 1)
        new = target.stratify(request.target, units[is_new], n_items, strata.LEAST_UNITS)
        stratum[is_new] = stratum.max() + 1 + new
    if stratum.max() > packing.LARGEST:
        raise InputError("The draw has too many strata. Start a new reference version.")
    is_drawn = priors.columns["is_drawn"]
    return stratum, strata.allocate(
        units, stratum, is_drawn, request.size, counts_units=request.counts_units
    )


def _earlier(store: Store, reference: str, request: Request) -> Draw | None:
    """Also gives the graph `earlier_strata`."""
    is_in_use = request.split in store.manifest.references[reference].designs
    found = (
        draw
        for draw in designs.draws_for(store.manifest, reference)
        if draw.split == request.split and (is_in_use or draw.reference == reference)
    )
    draw = next((draw for draw in found if designs.load_frame(store, draw) is None), None)
    if draw is None:
        no_strata(store)
        return None
    if request.seed not in (None, draw.seed):
        raise InputError(
            f"The draw of {draw.reference} {draw.split} has the seed {draw.seed}, and a later "
            "round continues it. Leave the seed out."
        )
    query = "SELECT item_id, stratum, round IS NOT NULL AS is_drawn FROM stratified_rows"
    store.graph.provide("earlier_strata", query, reads=["stratified_rows"])
    if draw.reference == reference:
        return draw
    rounds = [each.model_copy(update={"sheet": None}) for each in draw.rounds]
    return draw.model_copy(update={"rounds": rounds})


def no_strata(store: Store) -> None:
    query = "SELECT '' AS item_id, 0 AS stratum, FALSE AS is_drawn LIMIT 0"
    store.graph.provide("earlier_strata", query)


def _allot(
    store: Store, split: str, priors: Priors, stratum: Integers, chosen: NDArray[np.bool_]
) -> pa.Table:
    columns = {
        "unit_code": priors.columns["unit_code"],
        "earlier_stratum": priors.columns["stratum"],
    }
    store.con.register(
        "allotted_units", pa.table(columns | {"stratum": stratum, "is_chosen": chosen})
    )
    return store.con.sql(
        store.graph.select("pool/drawing/allotted_rows", split=split)
    ).to_arrow_table()
