-- Each sampling unit's tries `x` and hits `y` in a group, over all models.
-- Grain: grouped_by, name, unit.
{{ config(materialized='table') }}
SELECT
    grouped_by,
    name,
    position,
    unit,
    count(DISTINCT item_id) AS n_items,
    fsum(share) AS x,
    fsum(hit) AS y
FROM {{ ref('group_hits') }}
GROUP BY grouped_by, name, position, unit
