-- The `p_<label>` columns, with a row for each cell that has a number.
-- Grain: pair, item_id, trial, code.
WITH entries AS (
    SELECT
        pairs.pair,
        stored.item_id,
        stored.trial,
        unnest(map_keys(stored.probabilities)) AS column_key,
        unnest(map_values(stored.probabilities)) AS chance
    FROM {{ ref('prediction_rows') }} AS stored
    INNER JOIN {{ source('pairs') }} ON stored.owner = pairs.owner
)

SELECT
    entries.* EXCLUDE (column_key),
    labels.code
FROM entries
INNER JOIN {{ source('labels') }} ON entries.column_key = labels.column_key
WHERE entries.chance IS NOT NULL AND labels.code < getvariable('n_labels')
