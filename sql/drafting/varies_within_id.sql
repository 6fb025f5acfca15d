-- Whether rows that share an id differ in a column.
-- Grain: one row.
SELECT count(*) > count(DISTINCT item_id) AS varies
FROM (
    SELECT DISTINCT
        {{ key | identifier }} AS item_id,
        {{ column | identifier }} AS cell
    FROM {{ source('surveyed_rows') }}
)
