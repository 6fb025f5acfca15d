-- Deleted files of annotations, where the same annotators judge half of the same items, or more, in
-- files that are present.
-- Grain: object.
WITH present AS (
    SELECT DISTINCT
        item_id,
        ref_annotator
    FROM {{ source('present_rows') }}
)

SELECT gone.object
FROM {{ source('deleted_rows') }} AS gone
LEFT JOIN present ON gone.item_id = present.item_id AND gone.ref_annotator = present.ref_annotator
GROUP BY gone.object
HAVING 2 * count(present.item_id) >= count(*)
