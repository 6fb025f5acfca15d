-- `gap` is the weight of a bin's hits, less the weight that was stated. Its absolute value is too
-- large on average: by 0.8 of its `noise` where the true gap is 0, and by less as the gap stands out.
-- With one label an item, a label has only its ROC AUC, which does without the noise.
-- Grain: cell, side, bin.
{{ config(materialized='table') }}
WITH units AS (
    SELECT
        cell,
        side,
        bin,
        fsum(w * (hit::INTEGER - probability)) AS unit_gap,
        fsum(w * w / share * probability * (1 - probability)) AS variance_if_calibrated,
        fsum(w * (hit::INTEGER - probability) ** 2) AS unit_squares,
        fsum(if(hit, w, 0)) AS unit_hits,
        fsum(if(hit, 0, w)) AS unit_duds
    FROM {{ ref('forecasts') }}
    GROUP BY cell, side, bin{% if multi_label or not by_label %}, unit{% endif %}
)

SELECT
    cell,
    side,
    bin,
    fsum(unit_hits) AS hits,
    fsum(unit_duds) AS duds,
    fsum(unit_squares) AS squares,
    fsum(unit_gap) AS gap,
    if(gap < -1e-12 * (hits + duds), -1, 1) AS direction,
    sqrt(greatest(fsum(unit_gap ** 2), fsum(variance_if_calibrated))) AS noise,
    if(noise > 0, sqrt(2 / pi()) * noise * exp(-((gap / noise) ** 2) / 8), 0) AS excess
FROM units
GROUP BY cell, side, bin
