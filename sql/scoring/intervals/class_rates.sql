-- The value of each class's rates. F1 is derived from Jaccard's index, tp / (tp + fp + fn), which is a share.
-- Grain: cell, class, formula; where some item counts.
{{ config(materialized='table') }}
WITH rates AS (
    SELECT
        cell,
        class,
        slot,
        unnest(['precision', 'recall', 'f1', 'false_positive_rate']) AS formula,
        unnest([tp, tp, tp, fp]) AS total,
        unnest([tp + fp, tp + fn, tp + fp + fn, fp + tn]) AS weight,
        unnest([tp2 + fp2, tp2 + fn2, tp2 + fp2 + fn2, outsiders2]) AS weight2,
        unnest([n_tp + n_fp, n_tp + n_fn, n_tp + n_fp + n_fn, n_outsiders]) AS n_items
    FROM {{ ref('class_totals') }}
    WHERE class >= 0
)

SELECT
    * EXCLUDE (total),
    total / weight AS mean,
    mean AS mean_square
FROM rates
WHERE n_items > 0
