-- How many rows a file has, and how many differ.
-- Grain: one row.
SELECT
    count(*) AS n_rows,
    count(DISTINCT hash(*COLUMNS('^col_'))) AS n_different_rows
FROM {{ source('surveyed_rows') }}
