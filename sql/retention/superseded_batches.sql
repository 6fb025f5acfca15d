-- Deleted batches of references whose items are all in files that are present.
-- Grain: object.
WITH present AS (
    SELECT DISTINCT item_id FROM {{ arrived }}
)

SELECT gone.object
FROM {{ gone }} AS gone
LEFT JOIN present ON gone.item_id = present.item_id
GROUP BY gone.object
HAVING count(present.item_id) = count(*)
