-- Every row of the pool with its stratum, and whether the new round draws it.
-- Grain: item_id.
SELECT
    pool.item_id,
    pool.is_labelled,
    allotted.stratum,
    allotted.is_chosen,
    allotted.is_chosen OR coalesce(earlier.is_drawn, FALSE) AS is_drawn
FROM {{ ref('pool_rows') }} AS pool
LEFT JOIN {{ source('earlier_strata') }} AS earlier ON pool.item_id = earlier.item_id
INNER JOIN {{ source('allotted_units') }} AS allotted
    ON
        hash(coalesce(pool.unit, pool.item_id)) = allotted.unit_code
        AND coalesce(earlier.stratum, 0) = allotted.earlier_stratum
WHERE pool.split = {{ split | literal }}
ORDER BY pool.item_id
