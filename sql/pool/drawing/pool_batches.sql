-- The size and digest of each batch of a pool, as `pool_prefixes` knows them again.
-- Grain: batch.
SELECT
    count(*) AS n_rows,
    sum(md5_number_lower(item_id)) AS digest,
    count(*) - count(unit) AS n_without_unit
FROM {{ ref('pool_rows') }}
WHERE split = {{ split | literal }}
GROUP BY batch, position
ORDER BY position
