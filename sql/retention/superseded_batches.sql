-- Deleted batches of references whose items are all in files that are present.
-- Grain: object.
WITH present AS (
    SELECT DISTINCT item_id FROM {{ source('present_rows') }}
)

SELECT gone.object
FROM {{ source('deleted_rows') }} AS gone
LEFT JOIN present ON gone.item_id = present.item_id
GROUP BY gone.object
HAVING count(present.item_id) = count(*)
