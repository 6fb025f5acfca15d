-- Each panel's whole confusion matrix. With trials, `n_items` is rounded, so sums of cells take `unrounded`.
-- That is the weight under `none`, unless a draw gives even that weighting weights.
-- Grain: card, reference, predicted.
{{ config(materialized='table') }}
SELECT
    panels.card,
    confusion.reference,
    confusion.predicted,
    confusion.outcome,
    greatest(1, confusion.n_items) AS n_items,
    coalesce(if(pools.has_draw, NULL, nullif(plain.weight, 0)), confusion.n_items) AS unrounded,
    confusion.weight,
    confusion.cost,
    confusion.outcome NOT IN ('correct', 'correct_abstention') AS is_wrong
FROM {{ source('confusion') }}
INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split, weighting)
LEFT JOIN {{ source('confusion') }} AS plain
    ON
        confusion.model_version = plain.model_version AND confusion.reference_version = plain.reference_version
        AND confusion.split = plain.split AND plain.weighting = 'none' AND plain.slice = '(all)'
        AND confusion.reference = plain.reference AND confusion.predicted = plain.predicted
LEFT JOIN {{ source('pools') }}
    ON confusion.reference_version = pools.reference_version AND confusion.split = pools.split
WHERE confusion.slice = '(all)'
