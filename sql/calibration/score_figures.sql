-- The four figures of a score or a confidence.
-- Grain: cell, side.
{{ config(materialized='table') }}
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
    FROM {{ ref('score_gaps') }}
    GROUP BY cell, side
),

ranked AS (
    SELECT
        cell,
        side,
        fsum(hits * duds_above) AS inversions,
        fsum(hits * precision_here) AS precisions
    FROM {{ ref('score_ranks') }}
    GROUP BY cell, side
)

SELECT
    binned.*,
    clamp(1 - ratio(inversions, all_hits * all_duds), 0, 1) AS roc_auc,
    clamp(ratio(precisions, all_hits), 0, 1) AS average_precision
FROM binned
INNER JOIN ranked USING (cell, side)
