-- How much a comparison rests on.
-- Grain: one row.
SELECT
    whole(fsum(if(is_excluded, 0, share))) AS n_items,
    count(DISTINCT unit) FILTER (NOT is_excluded) AS n_units,
    whole(fsum(if(is_excluded, share, 0))) AS n_excluded
FROM {{ ref('compared_items') }}
