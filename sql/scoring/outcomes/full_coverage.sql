-- `batch_coverage` of the models that have one row for each reference and no other. Sums of hashes
-- tell that without a join.
-- Grain: owner, batch.
WITH batches AS (
    SELECT
        batch,
        count(*) AS n_rows,
        sum(sum(hash(item_id))) OVER () AS digest
    FROM {{ ref('reference_rows') }}
    GROUP BY batch
),

models AS (
    SELECT
        owner,
        sum(hash(item_id)) AS digest
    FROM {{ ref('prediction_rows') }}
    GROUP BY owner
)

SELECT
    models.owner,
    batches.batch,
    batches.n_rows,
    NULL AS unmatched_ids
FROM models
INNER JOIN batches ON models.digest = batches.digest
