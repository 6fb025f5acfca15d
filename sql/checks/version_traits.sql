-- What decides which checks must look at a version's single rows.
-- Grain: one row.
SELECT
    coalesce(bool_or(NOT is_labelled), FALSE) AS has_unlabelled,
    coalesce(bool_or(is_labelled AND n_with_unit < n_rows), FALSE) AS lacks_units,
    coalesce(bool_or(split = 'test') AND bool_or(split != 'test'), FALSE) AS has_test_and_more
FROM {{ ref('reference_kinds') }}
