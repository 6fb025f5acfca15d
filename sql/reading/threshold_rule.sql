-- The thresholds of the selected model, if it has any.
-- Grain: one row, or none.
SELECT *
FROM {{ source('thresholds') }}
WHERE model_version = {{ model | literal }} AND reference_version = {{ reference | literal }}
