-- The models that a file holds.
-- Grain: owner.
SELECT
    col_model AS owner,
    count(*) AS n_rows,
    min(line) AS first_line
FROM {{ source('raw') }}
GROUP BY owner
ORDER BY first_line
