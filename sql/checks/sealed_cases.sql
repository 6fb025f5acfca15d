-- How many of a batch's test rows belong to a behavioural test.
-- Grain: one row.
SELECT count(ref_test_type) AS n_rows
FROM {{ source('sealed_batch') }}
WHERE split = 'test'
