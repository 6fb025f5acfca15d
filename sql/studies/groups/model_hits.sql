-- Each model's strict accuracy in each group.
-- Grain: grouped_by, name, model.
{{ config(materialized='table') }}
SELECT
    grouped_by,
    name,
    model,
    round(fsum(hit) / fsum(share), 12) AS accuracy
FROM {{ ref('group_hits') }}
GROUP BY grouped_by, name, model
