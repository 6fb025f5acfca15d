-- How often each model gave each answer to each reference label.
-- Grain: model, reference, label.
{{ config(materialized='table') }}
SELECT
    model,
    reference,
    label,
    fsum(share) AS n
FROM {{ ref('model_answers') }}
GROUP BY model, reference, label
