-- The references' labels for the sampled rows of another file.
-- Grain: item_id.
WITH given AS (
    SELECT regexp_replace(cell, '\.0$', '') AS item_id FROM {{ source('sampled_ids') }}
),

known AS (
    SELECT
        regexp_replace({{ key | identifier }}, '\.0$', '') AS item_id,
        {{ column | identifier }} AS right_answer
    FROM {{ source('surveyed_references') }}
)

SELECT
    item_id,
    min(right_answer) AS label
FROM known
SEMI JOIN given USING (item_id)
GROUP BY item_id
