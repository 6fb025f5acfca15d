-- The labels whose scores reach their thresholds. An item with none has no row.
-- Grain: pair, item_id, trial.
{{ config(materialized='table') }}
WITH flagged AS (
    SELECT
        pair,
        item_id,
        trial,
        list_sort(list(code)) AS labels
    FROM {{ ref('label_chances') }}
    INNER JOIN {{ source('pair_thresholds') }} USING (pair, code)
    WHERE chance >= threshold
    GROUP BY pair, item_id, trial
)

SELECT
    *,
    set_code(labels, []) AS code
FROM flagged
