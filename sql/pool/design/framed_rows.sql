-- The rows that a draw was made from, numbered in the order of their ids. A pool that is the same as a
-- whole is known again however it is divided into batches.
-- Grain: item_id.
{{ config(materialized='table') }}
WITH known AS (
    SELECT
        batch,
        max(n_rows) AS n_known
    FROM {{ ref('pool_prefixes') }}
    SEMI JOIN {{ source('drawn_batches') }} USING (n_rows, digest)
    GROUP BY batch
),

whole AS (
    SELECT sum(last_digest) = (SELECT sum(digest) FROM {{ source('drawn_batches') }}) AS is_same
    FROM (
        SELECT arg_max(digest, n_rows) AS last_digest FROM {{ ref('pool_prefixes') }}
        GROUP BY batch
    ) AS batches
)

SELECT
    item_id,
    is_labelled,
    row_number() OVER (ORDER BY item_id) AS place
FROM {{ ref('pool_prefixes') }}
CROSS JOIN whole
LEFT JOIN known USING (batch)
WHERE whole.is_same OR n_rows <= known.n_known
