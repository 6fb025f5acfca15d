-- The references' labels for the sampled rows of another file.
-- Grain: item_id.
WITH given AS (
    SELECT regexp_replace({{ keys[1] | identifier }}, '\.0$', '') AS item_id FROM {{ relation }}_sample
),

known AS (
    SELECT
        regexp_replace({{ keys[0] | identifier }}, '\.0$', '') AS item_id,
        {{ column | identifier }} AS right_answer
    FROM {{ references }}
)

SELECT
    item_id,
    min(right_answer) AS label
FROM known
SEMI JOIN given USING (item_id)
GROUP BY item_id
