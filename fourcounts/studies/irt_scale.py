"""Fits a scale once, and places every model on it."""

import numpy as np

from fourcounts.base.database import Row, rows
from fourcounts.irt import Fit, fit
from fourcounts.irt.compact import FEWEST_FOR_2PL, FEWEST_MODELS
from fourcounts.irt.estimation import varies
from fourcounts.irt.scale import Scale
from fourcounts.scoring import plan
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import now
from fourcounts.store.store import Store
from fourcounts.studies.irt_responses import (
    Matrix,
    as_query,
    basis,
    distinct_models,
    earlier,
    full_runs,
    typed,
)

_FEWEST_ITEMS = 10

_FIT = typed(
    VARCHAR="kind note basis",
    TIMESTAMP="fitted_at",
    BIGINT="n_models n_items n_constant n_misfitting",
    DOUBLE="lowest_ability highest_ability log_likelihood held_out_log_loss baseline_log_loss "
    "second_dimension",
    BOOLEAN="converged beats_baseline is_one_dimension",
) | {"population": "VARCHAR[]"}
_ITEMS = typed(
    VARCHAR="item_id split",
    BIGINT="n_models",
    DOUBLE="share_right difficulty difficulty_se discrimination discrimination_se fit_p_value",
    BOOLEAN="is_constant",
)
_MODELS = typed(
    VARCHAR="model_version note",
    INTEGER="revision",
    BIGINT="n_items",
    DOUBLE="ability ability_se surprise",
    BOOLEAN="in_population fits_scale",
)


def tables(store: Store, reference: str) -> dict[str, str]:
    manifest = store.manifest
    request = manifest.study_requests["irt"][reference]
    matrix = full_runs(store, reference)
    key = fingerprint(request, basis(manifest, reference, request["batches"]))
    population = distinct_models(manifest, matrix)
    summary, items = _kept(store, reference, key) or _fitted(population, request["kind"])
    remembered = {
        f"{name}{form}@{revision.number}"
        for name, model in manifest.models.items()
        for revision in model.revisions
        for form in ("", plan.TUNED)
    }
    summary |= {"basis": key, "population": [m for m in summary["population"] if m in remembered]}
    return {
        "irt_fit": as_query(store, "irt_fit", _FIT, [summary]),
        "irt_items": as_query(store, "irt_items", _ITEMS, items),
        "irt_models": as_query(store, "irt_models", _MODELS, _placed(matrix, summary, items)),
    }


def _kept(store: Store, reference: str, key: str) -> tuple[Row, list[Row]] | None:
    fits, items = (earlier(store, "irt", reference, table) for table in ("irt_fit", "irt_items"))
    found = rows(store.con, f"FROM {fits} WHERE basis = ? AND kind != 'none'", key) if fits else []
    return (found[0], rows(store.con, f"FROM {items}")) if found and items else None


def _fitted(matrix: Matrix, asked: str | None) -> tuple[Row, list[Row]]:
    responses, n_models = matrix.responses, len(matrix.results)
    varying, n_answers = varies(responses), (~np.isnan(responses)).sum(axis=0)
    summary: Row = {
        "fitted_at": now().removesuffix("+00:00"),
        "population": [f"{result.model}@{result.revision}" for result in matrix.results],
        "n_models": n_models,
        "n_items": int((n_answers > 0).sum()),
        "n_constant": int((~varying & (n_answers > 0)).sum()),
    }
    depth = int(np.median(n_answers[varying])) if varying.any() else n_models
    if depth < FEWEST_MODELS or varying.sum() < _FEWEST_ITEMS:
        note = (
            f"No scale was fitted. It takes {_FEWEST_ITEMS} items on which models differ, each "
            f"answered by {FEWEST_MODELS} models; there are {varying.sum():,}, typically answered "
            f"by {depth:,}. Add predictions of more models."
        )
        return summary | {"kind": "none", "note": note}, []
    is_thin = depth < FEWEST_FOR_2PL
    found = fit(responses, asked or ("1pl" if is_thin else "2pl"))
    notes = _doubts(found)
    if is_thin and asked != "1pl":
        effect = "they are unreliable" if asked else "the fit is 1PL"
        notes.insert(0, f"Discriminations take {FEWEST_FOR_2PL} models, not {depth}, so {effect}.")
    summary |= {
        "kind": found.kind,
        "note": " ".join(notes) or None,
        "n_misfitting": int((found.item_fit < 0.01).sum()),
        "lowest_ability": float(np.nanmin(found.ability)),
        "highest_ability": float(np.nanmax(found.ability)),
        "log_likelihood": found.log_likelihood,
        "converged": found.converged,
        "held_out_log_loss": found.held_out.log_loss,
        "baseline_log_loss": found.held_out.baseline_log_loss,
        "beats_baseline": found.held_out.beats_baseline,
        "second_dimension": found.dimensions.ratio,
        "is_one_dimension": found.dimensions.is_one,
    }
    columns = {
        "item_id": matrix.items,
        "split": matrix.splits,
        "n_models": n_answers.tolist(),
        "share_right": (np.nansum(responses, axis=0) / np.maximum(n_answers, 1)).tolist(),
        "difficulty": found.difficulty.tolist(),
        "difficulty_se": found.difficulty_se.tolist(),
        "discrimination": found.discrimination.tolist(),
        "discrimination_se": found.discrimination_se.tolist(),
        "fit_p_value": found.item_fit.tolist(),
        "is_constant": (~varying).tolist(),
    }
    items = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return summary, [item for item in items if item["n_models"]]


def _doubts(found: Fit) -> list[str]:
    doubts = {
        "The fit did not converge.": found.converged,
        "The scale does not beat the baseline on held-out responses, so do not rely on it.": (
            found.held_out.beats_baseline
        ),
        "The models differ in more than one ability, which one scale blurs.": (
            found.dimensions.is_one
        ),
    }
    return [doubt for doubt, is_dispelled in doubts.items() if not is_dispelled]


def _placed(matrix: Matrix, summary: Row, items: list[Row]) -> list[Row]:
    items = [item for item in items if not item["is_constant"]]
    if not items:
        return []
    slope, difficulty = (
        np.array([item[name] for item in items], dtype=float)
        for name in ("discrimination", "difficulty")
    )
    responses = matrix.on([item["item_id"] for item in items])
    placed = Scale(slope, -slope * difficulty).place(responses)
    models = []
    for i, result in enumerate(matrix.results):
        ability, error = float(placed.ability[i]), float(placed.ability_se[i])
        beyond = max(summary["lowest_ability"] - ability, ability - summary["highest_ability"])
        note = None
        if np.isnan(ability):
            note = "It answered none of the scale's items."
        elif placed.misfits[i]:
            note = "It does not fit the scale: it finds other items hard than the population does."
        elif beyond > 2 * error:
            note = "It lies beyond the population, so its ability is extrapolated."
        models.append(
            {
                "model_version": result.model,
                "revision": result.revision,
                "n_items": int((~np.isnan(responses[i])).sum()),
                "ability": ability,
                "ability_se": error,
                "surprise": float(placed.surprise[i]),
                "in_population": f"{result.model}@{result.revision}" in summary["population"],
                "fits_scale": None if np.isnan(ability) else not placed.misfits[i],
                "note": note,
            }
        )
    return models
