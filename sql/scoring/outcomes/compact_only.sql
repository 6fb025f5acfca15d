-- The models that answered half or more of a compact set, and no item outside it.
-- Grain: owner, compact_set.
WITH answered AS (
    SELECT DISTINCT
        owner,
        item_id
    FROM {{ ref('prediction_rows') }}
    SEMI JOIN {{ ref('reference_rows') }} USING (item_id)
),

totals AS (
    SELECT
        owner,
        count(*) AS n_items
    FROM answered
    GROUP BY owner
)

SELECT
    answered.owner,
    totals.n_items
FROM answered
INNER JOIN totals ON answered.owner = totals.owner
INNER JOIN {{ source('compact_sets') }} ON answered.item_id = compact_sets.item_id
GROUP BY answered.owner, compact_sets.compact_set, compact_sets.n_items, totals.n_items
HAVING count(*) = totals.n_items AND 2 * count(*) >= compact_sets.n_items
