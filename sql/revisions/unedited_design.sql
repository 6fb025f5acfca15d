-- A draw's rows as they were before some edits: a label that was since taken away counts again.
-- Grain: item_id.
WITH marked AS (
    SELECT
        drawn.* EXCLUDE (object),
        drawn.is_drawn AND (drawn.weight IS NOT NULL OR undone.item_id IS NOT NULL) AS was_back
    FROM {{ source(rows) }} AS drawn
    LEFT JOIN {{ source('undone_labels') }} AS undone ON drawn.item_id = undone.item_id
)

SELECT
    * EXCLUDE (was_back) REPLACE (
        if(was_back, count(*) OVER stratum / count(*) FILTER (was_back) OVER stratum, NULL) AS weight
    )
FROM marked
WINDOW stratum AS (PARTITION BY marked.stratum)
