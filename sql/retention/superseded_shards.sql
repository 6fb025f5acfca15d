-- Deleted shards of which the present files repeat every row, or more than half of the answers.
-- Another trial of an item repeats nothing, and a failed call does not stand in for an answer.
-- Grain: object.
WITH present AS (
    SELECT
        item_id,
        list(DISTINCT trial) FILTER (NOT is_failed) AS answered,
        list(DISTINCT trial) AS tried
    FROM {{ source('present_rows') }}
    GROUP BY item_id
),

marked AS (
    SELECT
        gone.object,
        gone.is_failed,
        if(gone.is_failed, present.tried, present.answered) AS trials,
        trials IS NOT NULL AND (
            gone.trial IS NULL OR list_contains(trials, gone.trial) OR list_count(trials) < len(trials)
        ) AS is_repeated
    FROM {{ source('deleted_rows') }} AS gone
    LEFT JOIN present ON gone.item_id = present.item_id
)

SELECT object
FROM marked
GROUP BY object
HAVING bool_and(is_repeated) OR 2 * count_if(is_repeated AND NOT is_failed) > count_if(NOT is_failed)
