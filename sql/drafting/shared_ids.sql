-- How many of the references' ids occur in a column of another file.
-- Grain: one row.
WITH known AS (
    SELECT regexp_replace({{ key | identifier }}, '\.0$', '') AS item_id FROM {{ source('surveyed_references') }}
),

given AS (
    SELECT regexp_replace({{ column | identifier }}, '\.0$', '') AS item_id FROM {{ source('surveyed_rows') }}
)

SELECT count(DISTINCT item_id) AS n_shared
FROM given
SEMI JOIN known USING (item_id)
