-- How much a comparison rests on.
-- Grain: one row.
SELECT
    count(*) FILTER (NOT is_excluded) AS n_items,
    count(DISTINCT unit) FILTER (NOT is_excluded) AS n_units,
    count(*) FILTER (is_excluded) AS n_excluded
FROM compared
