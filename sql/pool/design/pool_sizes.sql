-- How large each split's pool is, and how much of it is labelled.
-- Grain: split.
SELECT
    split,
    sum(n_rows)::BIGINT AS n_rows,
    sum(if(is_labelled, n_rows, 0))::BIGINT AS n_labelled
FROM {{ ref('reference_kinds') }}
WHERE is_labelled IS NOT NULL AND split IS NOT NULL
GROUP BY split
