-- Deleted shards that share a batch of references with a shard whose answers changed. Shards that
-- match no reference yet are taken to share one.
-- Grain: object.
WITH batches AS (
    {% if references %}
        SELECT
            object AS batch,
            plain_id(item_id) AS item
        FROM {{ references }}
    {% else %}
        SELECT
            '' AS batch,
            '' AS item
        WHERE FALSE
    {% endif %}
),

changed_shards AS (
    SELECT DISTINCT
        owner,
        position
    FROM revised_rows
    WHERE owner != 'kept' AND item_id IN ({{ query }})
),

changed_batches AS (
    SELECT DISTINCT batches.batch
    FROM revised_rows
    INNER JOIN changed_shards
        ON revised_rows.owner = changed_shards.owner AND revised_rows.position = changed_shards.position
    LEFT JOIN batches ON plain_id(revised_rows.item_id) = batches.item
)

SELECT gone.object
FROM {{ gone }} AS gone
LEFT JOIN batches ON plain_id(gone.item_id) = batches.item
LEFT JOIN changed_batches ON batches.batch = changed_batches.batch
GROUP BY gone.object
HAVING
    count(changed_batches.batch) > 0
    OR (count(batches.batch) = 0 AND (SELECT count(*) > count(touched.batch) FROM changed_batches AS touched))
