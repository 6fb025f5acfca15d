-- The scored items, numbered in the order of their ids.
-- Grain: item_id.
{{ config(materialized='table') }}
SELECT
    item_id,
    min(split) AS split,
    coalesce(max(weight), 0) AS weight,
    (row_number() OVER (ORDER BY item_id) - 1)::INTEGER AS position
FROM {{ source('respondent_outcomes') }}
GROUP BY item_id
