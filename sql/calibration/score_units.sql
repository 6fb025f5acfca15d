-- How each sampling unit moves the figures.
-- A metric's column is the unit's influence: its weight times the figure's slope in that weight.
-- Grain: cell, side, unit.
{{ config(materialized='table') }}
SELECT
    items.cell,
    items.side,
    items.unit,
    fsum(if(hit, w, 0)) AS hits,
    fsum(if(hit, 0, w)) AS duds,
    fsum(if(hit, w * w / share, 0)) AS hits2,
    fsum(if(hit, 0, w * w / share)) AS duds2,
    fsum(w * if(
        hit,
        ratio(1 - ratio(duds_above, all_duds) - figures.roc_auc, all_hits),
        ratio(ratio(hits_above, all_hits) - figures.roc_auc, all_duds)
    )) AS roc_auc,
    fsum(w * ratio(if(hit, precision_here - figures.average_precision + lift, -drag), all_hits)) AS average_precision,
    fsum(w * ((hit::INTEGER - probability) ** 2 - figures.brier_score) / weight) AS brier_score,
    fsum(w * (direction * (hit::INTEGER - probability) - figures.calibration_error) / weight) AS calibration_error
FROM {{ ref('forecasts') }} AS items
INNER JOIN (SELECT * EXCLUDE (hits) FROM {{ ref('score_ranks') }}) AS ranks USING (cell, side, stated)
INNER JOIN (SELECT * EXCLUDE (hits, duds) FROM {{ ref('score_gaps') }}) AS gaps USING (cell, side, bin)
INNER JOIN {{ ref('score_figures') }} AS figures USING (cell, side)
GROUP BY items.cell, items.side, items.unit
