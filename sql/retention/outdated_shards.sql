-- Deleted shards that share a batch of references with a shard whose answers changed, in every
-- version that has items of both: one that is a single file does not make all nights one. Shards
-- that match no reference yet are taken to share a batch.
-- Grain: object.
WITH batches AS (
    {% if has_references %}
        SELECT
            live_batches.version,
            stored.object AS batch,
            plain_id(stored.item_id) AS item
        FROM {{ source('live_references') }} AS stored
        INNER JOIN {{ source('live_batches') }} ON stored.object = live_batches.object
    {% else %}
        SELECT
            '' AS version,
            '' AS batch,
            '' AS item
        WHERE FALSE
    {% endif %}
),

changed_shards AS (
    SELECT DISTINCT
        owner,
        position
    FROM {{ source('revised_rows') }}
    WHERE owner != 'kept' AND item_id IN (SELECT revised.item_id FROM {{ ref('revised_items') }} AS revised)
),

changed_batches AS (
    SELECT DISTINCT
        batches.version,
        batches.batch
    FROM {{ source('revised_rows') }}
    INNER JOIN changed_shards
        ON revised_rows.owner = changed_shards.owner AND revised_rows.position = changed_shards.position
    LEFT JOIN batches ON plain_id(revised_rows.item_id) = batches.item
),

by_version AS (
    SELECT
        gone.object,
        batches.version,
        count(changed_batches.batch) > 0 AS shares_batch
    FROM {{ source('deleted_rows') }} AS gone
    LEFT JOIN batches ON plain_id(gone.item_id) = batches.item
    LEFT JOIN changed_batches ON batches.version = changed_batches.version AND batches.batch = changed_batches.batch
    GROUP BY gone.object, batches.version
)

SELECT object
FROM by_version
GROUP BY object
HAVING
    bool_and(shares_batch) FILTER (version IN (SELECT touched.version FROM changed_batches AS touched))
    OR (count(version) = 0 AND (SELECT count(*) > count(touched.batch) FROM changed_batches AS touched))
