-- The models that make a costly trade of high severity on the most held-out split.
-- Grain: model_version.
WITH held_out AS (
    SELECT *
    FROM {{ source('stored_comparisons') }}
    WHERE weighting = {{ weighting | literal }} AND metric = 'strict_accuracy'
    QUALIFY row_number() OVER (
        PARTITION BY model_version ORDER BY list_position(['test', 'validation', 'dev'], split)
    ) = 1
)

SELECT
    model_version,
    revision,
    baseline_version
FROM held_out
WHERE trade_severity = 'high'
ORDER BY model_version
