-- Deleted batches of references whose items are all in files that are present, with most of their labels.
-- One that brought first labels to blank rows is still needed.
-- Grain: object.
WITH present AS (
    SELECT
        item_id,
        bool_or(label_key IS NOT NULL OR is_flagged) AS has_label
    FROM {{ source('present_rows') }}
    GROUP BY item_id
)

SELECT gone.object
FROM {{ source('deleted_rows') }} AS gone
LEFT JOIN present ON gone.item_id = present.item_id
GROUP BY gone.object
HAVING
    count(present.item_id) = count(*)
    AND 2 * count(gone.label_key) FILTER (present.has_label) >= count(gone.label_key)
