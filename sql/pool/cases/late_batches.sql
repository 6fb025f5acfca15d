-- The newest batches of a pool, where labelling has not reached them: a random sample would have had
-- five labels there or more, and they have none.
-- Grain: split, batch.
WITH batches AS (
    SELECT
        split,
        batch,
        position,
        count(*) AS n_rows,
        count(*) FILTER (is_labelled) AS n_labelled
    FROM {{ ref('pool_rows') }}
    GROUP BY split, batch, position
),

marked AS (
    SELECT
        *,
        position > max(position) FILTER (n_labelled > 0) OVER (PARTITION BY split) AS is_late,
        sum(n_labelled) OVER (PARTITION BY split) / sum(n_rows) OVER (PARTITION BY split) AS rate
    FROM batches
)

SELECT
    split,
    batch
FROM marked
WHERE is_late
QUALIFY rate * sum(n_rows) OVER (PARTITION BY split) >= 5
