-- The newer version's batches that hold an item of the older one.
-- Grain: batch.
SELECT DISTINCT batch
FROM later_rows
SEMI JOIN earlier_rows USING (item_id)
ORDER BY batch
