-- The weight of each comparison's items, and whether every mistake among them has a cost.
-- Grain: pair.
SELECT
    pair,
    fsum(w) AS weight,
    NOT bool_or(cost_a + cost_b IS NULL) AS is_priced
FROM {{ ref('compared_items') }}
WHERE NOT is_excluded
GROUP BY pair
