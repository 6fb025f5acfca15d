-- Evidence that a column names sampling units: the size of its groups, and how alike their labels are.
-- Grain: one row.
WITH sized AS (
    SELECT
        count(*) AS n,
        count(DISTINCT lower({{ key | identifier }})) AS n_labels,
        count(DISTINCT {{ split | identifier }}) AS n_splits
    FROM {{ source('surveyed_rows') }}
    GROUP BY {{ column | identifier }}
)

SELECT
    max(n) AS largest,
    count(*) FILTER (n > 1) AS n_groups,
    count(*) FILTER (n > 1 AND n_labels = 1) AS n_uniform,
    count(*) FILTER (n_splits > 1) AS n_across_splits
FROM sized
