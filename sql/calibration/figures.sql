-- The four figures, and how each sampling unit moves them.

-- `gap` is the weight of a bin's hits, less the weight that was stated. Its absolute value is too
-- large on average: by 0.8 of its `noise` where the true gap is 0, and by less as the gap stands out.
-- Grain: cell, side, bin.
CREATE OR REPLACE TEMP TABLE score_gaps AS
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
    FROM forecasts
    GROUP BY cell, side, bin, unit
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
GROUP BY cell, side, bin;

-- Grain: cell, side.
CREATE OR REPLACE TEMP TABLE score_figures AS
WITH binned AS (
    SELECT
        cell,
        side,
        fsum(hits) AS all_hits,
        fsum(duds) AS all_duds,
        all_hits + all_duds AS weight,
        fsum(squares) / weight AS brier_score,
        fsum(abs(gap)) / weight AS calibration_error,
        fsum(excess) / weight AS bias
    FROM score_gaps
    GROUP BY cell, side
),

ranked AS (
    SELECT
        cell,
        side,
        fsum(hits * duds_above) AS inversions,
        fsum(hits * precision_here) AS precisions
    FROM score_ranks
    GROUP BY cell, side
)

SELECT
    binned.*,
    clamp(1 - ratio(inversions, all_hits * all_duds), 0, 1) AS roc_auc,
    clamp(ratio(precisions, all_hits), 0, 1) AS average_precision
FROM binned
INNER JOIN ranked USING (cell, side);

-- A metric's column is the unit's influence: its weight times the figure's slope in that weight.
-- Grain: cell, side, unit.
CREATE OR REPLACE TEMP TABLE score_units AS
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
FROM forecasts AS items
INNER JOIN (SELECT * EXCLUDE (hits) FROM score_ranks) AS ranks USING (cell, side, stated)
INNER JOIN (SELECT * EXCLUDE (hits, duds) FROM score_gaps) AS gaps USING (cell, side, bin)
INNER JOIN score_figures AS figures USING (cell, side)
GROUP BY items.cell, items.side, items.unit;
