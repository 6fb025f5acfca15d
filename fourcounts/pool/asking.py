"""Turns what a user asked of a pool into a split, jobs and a target."""

from collections.abc import Sequence
from dataclasses import dataclass

from fourcounts.base.database import Row, rows
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import ALL, SPLITS
from fourcounts.base.text import column_key, listing, natural_key, suggestion
from fourcounts.pool import drawing, estimating, target
from fourcounts.scoring import engine, jobs, plan, pools, results
from fourcounts.scoring.plan import Job
from fourcounts.store.manifest import Manifest
from fourcounts.store.store import Store
from fourcounts.validation import predictions, references, verdicts

_COLUMNS = (
    "split, slice, slice_value, metric, class, level, method, value, ci_low, ci_high, n_labelled, "
    "n_pool, note"
)


@dataclass(frozen=True)
class Wish:
    """A round to draw. None means the default."""

    size: int
    model: str
    against: str | None = None
    metric: str | None = None
    class_: str | None = None
    seed: int | None = None
    counts_units: bool = False
    reference: str | None = None
    split: str | None = None


def version_of(manifest: Manifest, asked: str | None) -> str:
    if asked is not None:
        references.require(manifest, asked)
    if (name := asked or references.default(manifest)) is None:
        raise InputError(
            "There are no references to draw from. Put a file of `item_id` and an empty `label` "
            "in references/, or let `fourcounts init` draft one from the predictions."
        )
    return name


def sides_of(store: Store, reference: str, model: str, against: str | None) -> list[Job]:
    if model == against:
        raise InputError(f"`{model}` does not differ from itself. Name two models.")
    return [_newest_job(store, reference, name) for name in (model, against) if name is not None]


def _newest_job(store: Store, reference: str, model: str) -> Job:
    manifest = store.manifest
    entrants = plan.entrants(manifest)
    source = entrants.get(model, model)
    if source in predictions.names(manifest) and not predictions.is_usable(manifest, source):
        own = (entry for entry in verdicts.standing(manifest) if entry.model == source)
        raise InputError(
            "\n".join([f"`{model}` is refused.", *verdicts.messages(own, blocking=True)])
        )
    if model not in entrants:
        raise InputError(f"There is no model `{model}`. {suggestion(model, entrants)}")
    job = jobs.settle(store, plan.pair_of(manifest, model, source, None, reference))
    if not job.batches:
        raise InputError(f"`{model}` has no prediction for an item of {reference}.")
    return job


def request(store: Store, reference: str, wish: Wish) -> drawing.Request:
    _require_single_labels(store)
    if not 0 < wish.size <= drawing.MOST_ITEMS:
        raise InputError(f"A draw has from 1 to {drawing.MOST_ITEMS:,} items, not {wish.size:,}.")
    aim = target.of(store.rubric, wish.metric, wish.class_, is_paired=wish.against is not None)
    own = sides_of(store, reference, wish.model, wish.against)
    return drawing.Request(
        split=split_of(store, reference, wish.split),
        target=aim,
        jobs=with_voters(store, reference, own),
        is_paired=wish.against is not None,
        size=wish.size,
        counts_units=wish.counts_units,
        seed=wish.seed,
    )


def with_voters(store: Store, reference: str, own: Sequence[Job]) -> list[Job]:
    """The jobs, and one for the answers of each other model. A tuned form would add nothing."""
    found = list(own)
    for pair in plan.usable_pairs(store.manifest, [reference]):
        if not pair.is_tuned and pair.source not in {job.pair.source for job in own}:
            is_as_given = plan.has_own_labels(store.rubric, pair.revision)
            found.append(Job(pair, [], None if is_as_given else pair.revision.threshold))
    return found


def split_of(store: Store, reference: str, asked: str | None) -> str:
    """By default the most held out that is not fully labelled, or else the most held out."""
    is_open = store.manifest.in_force.scores_test
    version = store.manifest.references[reference]
    engine.load_version(store, reference)
    found = store.con.sql(f"SELECT DISTINCT split FROM {store.graph.relation('pool_rows')}")
    present = sorted((split for (split,) in found.fetchall()), key=SPLITS.index)
    lacking = [s for s in present if (p := version.pools.get(s)) and (p.n_unlabelled or p.design)]
    if asked is not None and asked not in present:
        raise InputError(f"{reference} has no rows in {asked}. It has: {listing(present)}.")
    candidates = [asked] if asked else lacking or present
    if not (allowed := [split for split in candidates if split != "test" or is_open]):
        raise InputError(
            f"The test rows of {reference} are held back. Run `fourcounts freeze`, then "
            "`fourcounts run`. A blank row can still get its first label afterwards."
        )
    return allowed[-1]


def estimates(
    store: Store, sides: Sequence[Job], split: str, column: str | None = None
) -> list[Row]:
    """`sides` has the model, and then any baseline. With a `column`, the rows are of its values."""
    _require_single_labels(store)
    name = _as_slice(store, sides[0].pair.reference, column) if column else None
    subject = pools.Subject(0, 1 if len(sides) > 1 else None, 0, split)
    estimating.estimate(store, sides, [subject], [name] if name else [])
    order = "slice_value, position, class_number, method != 'model_only', method DESC"
    query = f"SELECT {_COLUMNS} FROM estimated WHERE slice = $1 ORDER BY {order}"
    found = rows(store.con, query, name or ALL)
    if not found:
        who = " and ".join(f"`{job.pair.model}`" for job in sides)
        raise InputError(f"No row of {split} lies in a batch that has predictions of {who}.")
    if split == "test" and any(row["n_labelled"] for row in found):
        for job in sides:
            results.note_look(store, job)
    return sorted(found, key=lambda row: natural_key(row["slice_value"]))


def _as_slice(store: Store, reference: str, column: str) -> str:
    """Any column of the references will do. The store must be one that keeps nothing."""
    terms, key = store.manifest.in_force, column_key(column)
    slices = {column_key(name): name for name in terms.rubric.all_slices}
    batches = store.manifest.references[reference].batches.values()
    known = pools.known(sorted({*slices, *(c for part in batches for c in part.columns)}))
    if key not in known or key == "item_id":
        hint = suggestion(column, [name for name in known if name != "item_id"])
        raise InputError(f"`{column}` is no column that divides the pool. {hint}")
    if key not in slices:
        terms.rubric = terms.rubric.model_copy(update={"slices": [*terms.rubric.slices, key]})
    return slices.get(key, key)


def _require_single_labels(store: Store) -> None:
    if store.rubric.multi_label:
        raise InputError(
            "Draws and estimates are for one label an item, and the rubric has `multi_label`. "
            "Make an evaluation of the one label whose rate you need."
        )
