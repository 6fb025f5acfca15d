-- The newer version's batches that hold an item of the older one.
-- Grain: batch.
SELECT DISTINCT batch
FROM {{ source('later_rows') }}
SEMI JOIN {{ source('earlier_rows') }} USING (item_id)
ORDER BY batch
