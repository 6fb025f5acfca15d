-- How many labelled items a version has in test.
-- Grain: one row.
SELECT count({% if has_duplicates %}DISTINCT {% endif %}item_id) AS n_test_items
FROM reference_rows
WHERE split = 'test' AND is_labelled
