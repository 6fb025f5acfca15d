-- How many labelled items a version has in test.
-- Grain: one row.
SELECT coalesce(sum(n_rows), 0) AS n_test_items
FROM {{ ref('reference_kinds') }}
WHERE split = 'test' AND is_labelled
