"""Chooses a compact set, and estimates the scores of the models that were run on it alone."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from fourcounts.base.database import Row, rows
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.base.text import count
from fourcounts.irt import compact
from fourcounts.irt.compact import FEWEST_MODELS, CompactSet
from fourcounts.irt.scale import Scale
from fourcounts.scoring import engine, plan, results
from fourcounts.scoring.plan import Job
from fourcounts.store.manifest import Result, now
from fourcounts.store.store import Store
from fourcounts.studies import irt_responses
from fourcounts.studies.irt_responses import Matrix, as_query, basis, earlier, typed

_LEAST_ANSWERED = 0.9
_FEWEST_FAMILIES = 3
_SEPARATORS = ("__", "/", ":", "-", "_")

_ITEMS = typed(VARCHAR="item_id split", DOUBLE="weight")
_SCALE = typed(VARCHAR="item_id", DOUBLE="share slope intercept", TIMESTAMP="chosen_at")
_VALIDATION = typed(
    VARCHAR="split held_out method note",
    BIGINT="n_items n_models",
    DOUBLE="mean_error worst_error random_error error_ratio margin",
)
_ESTIMATES = typed(
    VARCHAR="model_version split method note",
    INTEGER="revision",
    BIGINT="n_items",
    DOUBLE="estimate ci_low ci_high",
)


def request(
    store: Store, reference: str, size: int, split: str | None, separator: str | None
) -> Row:
    """The chosen set and its validation, to be kept in the manifest: people go and run it."""
    matrix = _full_runs(store, reference)
    scored = [name for name in SPLITS if name in matrix.splits]
    split = split or (scored[-1] if scored else None)
    if split is None or split not in scored:
        raise InputError(f"No model is scored on {split or 'any'} items of {reference}.")
    matrix = _population(matrix, split)
    n_models, n_items = matrix.responses.shape
    if n_models < FEWEST_MODELS:
        raise InputError(
            f"A compact set takes {FEWEST_MODELS} models that answered {_LEAST_ANSWERED:.0%} of "
            f"the {split} items, and {reference} has {n_models}. Add predictions of more models."
        )
    if 2 * size > n_items:
        raise InputError(
            f"--items {size} is more than half of the {count(n_items, f'{split} item')} of "
            f"{reference}. Ask for fewer, or run them all."
        )
    chosen = compact.choose(matrix.responses, matrix.weights, size)
    batches = list(store.manifest.references[reference].batches)
    return {
        "chosen_at": now().removesuffix("+00:00"),
        "split": split,
        "items": [matrix.items[j] for j in chosen.items],
        "weights": chosen.weights.tolist(),
        "blend": chosen.blend,
        "validation": list(_validation(matrix, size, separator)),
        "population": [result.object for result in matrix.results],
        "batches": batches,
        "basis": basis(store.manifest, reference, batches),
    }


def _full_runs(store: Store, reference: str) -> Matrix:
    return irt_responses.distinct_models(store.manifest, irt_responses.full_runs(store, reference))


def _population(matrix: Matrix, split: str) -> Matrix:
    """The split's items that carry weight, and the models that answered nearly all of them."""
    items = np.flatnonzero((np.array(matrix.splits) == split) & (matrix.weights > 0))
    answered = (~np.isnan(matrix.responses[:, items])).sum(axis=1)
    models = np.flatnonzero(answered >= max(_LEAST_ANSWERED * len(items), 1))
    return Matrix(
        [matrix.results[i] for i in models],
        [matrix.items[j] for j in items],
        [split] * len(items),
        matrix.weights[items] / matrix.weights[items].sum(),
        matrix.responses[np.ix_(models, items)],
    )


def _validation(matrix: Matrix, size: int, separator: str | None) -> Iterator[Row]:
    names = [result.model for result in matrix.results]
    separator = separator or next((s for s in _SEPARATORS if any(s in n for n in names)), "__")
    sources = [name.removesuffix(plan.TUNED) for name in names]
    families = compact.family_folds(sources, separator)
    schemes = {"models": compact.model_folds(len(sources)), "families": families}
    for held_out, folds in schemes.items():
        try:
            if held_out == "families" and not _has_families(sources, separator):
                raise InputError(
                    f"Split at `{separator}`, the names do not give {_FEWEST_FAMILIES} families "
                    "with a shared one among them. Set --family-separator."
                )
            trials = compact.validate(matrix.responses, matrix.weights, size, folds)
        except InputError as error:
            note = f"Not validated on held-out {held_out}. {error}"
            yield from ({"held_out": held_out, "method": m, "note": note} for m in compact.METHODS)
            continue
        for trial in trials:
            ratio = trial.mean_error / trial.random_error if trial.random_error else None
            row = asdict(trial) | {"held_out": held_out, "error_ratio": ratio}
            if trial.mean_error >= trial.random_error:
                row["note"] = f"On held-out {held_out}, {trial.method} does not beat random items."
            yield row


def _has_families(names: list[str], separator: str) -> bool:
    return _FEWEST_FAMILIES <= len({n.partition(separator)[0] for n in names}) < len(set(names))


def tables(store: Store, reference: str) -> dict[str, str]:
    manifest = store.manifest
    asked = manifest.study_requests["compact"][reference]
    holds = asked["basis"] == basis(manifest, reference, asked["batches"])
    scale = _scale(store, reference, asked) if holds else []
    common = {"split": asked["split"], "n_items": len(asked["items"])}
    items = [
        common | {"item_id": item, "weight": weight}
        for item, weight in zip(asked["items"], asked["weights"], strict=True)
    ]
    validation = [common | row for row in asked["validation"]] if holds else []
    runs = [r for r in plan.current_results(manifest, reference) if r.compact_batches]
    if runs:
        models = count(len(runs), "model")
        store.progress(f"Estimating {models} from compact items: `fourcounts compact --estimates`")
    estimates = [
        {"model_version": run.model, "revision": run.revision, "split": asked["split"]} | row
        for run in runs
        for row in _estimates(store, run, asked, scale)
    ]
    return {
        "compact_items": as_query(store, "compact_items", _ITEMS, items),
        "compact_scale": as_query(store, "compact_scale", _SCALE, scale),
        "compact_validation": as_query(store, "compact_validation", _VALIDATION, validation),
        "compact_estimates": as_query(store, "compact_estimates", _ESTIMATES, estimates),
    }


def _scale(store: Store, reference: str, asked: Row) -> list[Row]:
    """As it was stored, or else fitted from the population, if all of that is still here."""
    if stored := earlier(store, "compact", reference, "compact_scale"):
        query = f"FROM {stored} WHERE chosen_at = ?::TIMESTAMP ORDER BY item_id"
        if found := rows(store.con, query, asked["chosen_at"]):
            return found
    matrix = _population(_full_runs(store, reference), asked["split"])
    if [result.object for result in matrix.results] != asked["population"]:
        return []
    scale = compact.scale_of(matrix.responses)
    figures = np.column_stack([matrix.weights, scale.slope, scale.intercept]).tolist()
    return [
        dict(zip(_SCALE, (item, *row, asked["chosen_at"]), strict=True))
        for item, row in zip(matrix.items, figures, strict=True)
    ]


def _estimates(store: Store, run: Result, asked: Row, scale: list[Row]) -> list[Row]:
    def declined(reason: str) -> list[Row]:
        return [{"method": m, "note": f"No estimate: {reason}."} for m in compact.METHODS]

    if not scale:
        return declined("what the set was chosen from has changed. Run `fourcounts compact` again")
    source = plan.entrants(store.manifest)[run.model]
    if source != run.model:
        return declined("a compact set cannot tune a threshold. Give labels, or a fixed threshold")
    pair = plan.pair_of(store.manifest, run.model, source, run.revision, run.reference)
    job = Job(pair, run.compact_batches, run.threshold, run.abstain_below)
    answers = _answers(store, run, job).on(asked["items"])
    size, n_answered = answers.size, int((~np.isnan(answers)).sum())
    if n_answered < _LEAST_ANSWERED * size:
        return declined(f"it answered {n_answered:,} of the current set's {size:,} items")
    if asked["split"] == "test":
        results.note_look(store, job)
    chosen = _compact_set(asked, scale)
    note = f"An estimate from {n_answered:,} of {len(scale):,} items, not a score."
    if n_answered < size:
        note += f" It lacks {size - n_answered:,} of the set's, which the interval leaves out."
    if chosen.scale.only(chosen.items).place(answers).misfits[0]:
        note += " The model does not fit the scale, so the interval may be too narrow."
    found = []
    for method, (value,) in chosen.estimates(answers).items():
        row = {"method": method, "n_items": n_answered, "estimate": float(value), "note": note}
        trials = [t for t in asked["validation"] if t["method"] == method and "margin" in t]
        if margin := max((trial["margin"] for trial in trials), default=None):
            row |= {"ci_low": max(value - margin, 0.0), "ci_high": min(value + margin, 1.0)}
        found.append(row)
    return found


def _answers(store: Store, run: Result, job: Job) -> Matrix:
    engine.judge_items(store, [job])
    outcomes = "SELECT pair::VARCHAR AS object, * FROM pair_outcomes"
    return irt_responses.load(store, [run], ["0"], outcomes, reads=["pair_outcomes"])


def _compact_set(asked: Row, scale: list[Row]) -> CompactSet:
    position = {row["item_id"]: j for j, row in enumerate(scale)}
    shares, slope, intercept = (
        np.array([row[name] for row in scale], dtype=float)
        for name in ("share", "slope", "intercept")
    )
    items = np.array([position[item] for item in asked["items"]])
    weights = np.array(asked["weights"])
    return CompactSet(items, weights, shares, Scale(slope, intercept), asked["blend"])
