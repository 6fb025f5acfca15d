-- How many of the references' ids occur in a column of another file.
-- Grain: one row.
SELECT count(*) AS n_shared
FROM (
    SELECT regexp_replace({{ key | identifier }}, '\.0$', '') FROM {{ references }}
    INTERSECT
    SELECT regexp_replace({{ column | identifier }}, '\.0$', '') FROM {{ relation }}
)
