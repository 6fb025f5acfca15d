-- Each panel's whole confusion matrix.
-- Grain: card, reference, predicted.
{{ config(materialized='table') }}
SELECT
    panels.card,
    confusion.reference,
    confusion.predicted,
    confusion.outcome,
    confusion.n_items,
    confusion.weight,
    confusion.cost,
    confusion.outcome NOT IN ('correct', 'correct_abstention') AS is_wrong
FROM {{ source('confusion') }}
INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split, weighting)
WHERE confusion.slice = '(all)'
